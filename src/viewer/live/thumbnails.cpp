#include "viewer/live/thumbnails.hpp"

#include "viewer/model/scene.hpp"

namespace kiln::viewer {
namespace {

constexpr std::size_t most_kept = 256;
constexpr double gpu_quality = 500, cpu_quality = 60;

} // namespace

Flame thumbnail_flame(const Flame& flame, Look look, int width, int height, double quality) {
    Flame small = fitted_flame(flame, look, width, height, quality);
    small.supersample = small.passes = 1;
    small.estimator_radius = small.estimator_minimum = 0;
    return small;
}

void Thumbnails::clear() {
    ready_.clear();
    stop_.request_stop();
    stop_ = {};
}

std::shared_ptr<const Thumbnail> Thumbnails::get(const Document& document, std::size_t index, int width, int height,
                                                 bool follow_edits) {
    const auto found = ready_.find(index);
    auto at_hand = found == ready_.end() ? nullptr : found->second;
    const auto edited = document.edited(index);
    if (busy() || (at_hand && (!follow_edits || at_hand->edited == edited))) return at_hand;

    const std::stop_token stop = stop_.get_token();
    const auto render = [=, this] {
        const Flame saved = document.read(index);
        const Look look = document.look_of_flame(saved);
        const Flame flame =
            thumbnail_flame(saved, look, width, height, device_.backend() == Backend::cuda ? gpu_quality : cpu_quality);
        if (!studio_) studio_ = std::make_unique<Studio>(device_);
        auto picture =
            studio_->render(flame, {.look = look, .accumulation = {.specialise = Specialise::never}}, {}, stop);
        return [this, index, stop, edited, picture = std::move(picture)] {
            if (picture && !stop.stop_requested()) keep(index, {picture->image, {}, edited});
        };
    };
    worker_.run(render, [this, index, stop, edited](const std::string& error) {
        if (!stop.stop_requested()) keep(index, {{}, error, edited});
    });
    return at_hand;
}

void Thumbnails::keep(std::size_t index, Thumbnail thumbnail) {
    ready_[index] = std::make_shared<const Thumbnail>(std::move(thumbnail));
    if (ready_.size() <= most_kept) return;
    const std::size_t first = ready_.begin()->first, last = ready_.rbegin()->first;
    ready_.erase(index - first > last - index ? first : last);
}

} // namespace kiln::viewer
