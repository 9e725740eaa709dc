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

RenderSettings hurry_thumbnail(Flame& small, Look look, Backend backend) {
    constexpr int gpu_orbit_length = 1000, gpu_warm_up = 60;
    RenderSettings settings{.look = look, .accumulation = {.specialise = Specialise::never}};
    if (backend != Backend::cuda) return settings;
    // A few long orbits would hold the GPU for tens of milliseconds. Short ones start more often, so they are given
    // longer to settle.
    small.orbit_length = std::min(small.orbit_length, gpu_orbit_length);
    small.warm_up = std::max(small.warm_up, gpu_warm_up);
    // The tiled mode's queue takes longer to allocate than these take to render.
    settings.accumulation.mode = Mode::packed;
    return settings;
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
        Flame flame =
            thumbnail_flame(saved, look, width, height, device_.backend() == Backend::cuda ? gpu_quality : cpu_quality);
        if (!studio_) studio_ = std::make_unique<Studio>(device_);
        const RenderSettings settings = hurry_thumbnail(flame, look, device_.backend());
        auto picture = studio_->render(flame, settings, {}, stop);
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
