#include "apps/viewer/rendering/thumbnails.hpp"

#include "apps/viewer/rendering/view_spec.hpp"

namespace kiln::viewer {
namespace {

constexpr std::size_t max_kept = 256;
constexpr double gpu_quality = 500, cpu_quality = 60;

/// Leaves out of a small flame what would only slow it, and returns how to render it.
RenderSettings hurry(Flame& small, Look look, Backend backend) {
    constexpr int gpu_orbit_length = 1000, gpu_warm_up = 60, max_warm_up = 1000;
    small.sampling.supersample = small.sampling.passes = 1;
    small.filter.estimator_radius = small.filter.estimator_minimum = 0;
    // One flame with an endless warm-up would keep every later thumbnail waiting.
    small.sampling.warm_up = std::min(small.sampling.warm_up, max_warm_up);
    RenderSettings settings{.look = look, .accumulation = {.specialise = Specialise::never}};
    if (backend != Backend::cuda) return settings;
    // A few long orbits would hold the GPU for tens of milliseconds. Short ones start more often, so they are given
    // longer to settle.
    small.sampling.orbit_length = std::min(small.sampling.orbit_length, gpu_orbit_length);
    small.sampling.warm_up = std::max(small.sampling.warm_up, gpu_warm_up);
    // The tiled mode's queue takes longer to allocate than these take to render.
    settings.accumulation.mode = Mode::packed;
    return settings;
}

} // namespace

Image ThumbnailRenderer::render(const Flame& flame, Look look, const Detail& on_gpu, const Detail& on_cpu,
                                const std::stop_token& stop) {
    const std::lock_guard lock(mutex_);
    if (stop.stop_requested()) return {};
    return device_.run([&](Device& device) {
        const auto [size, quality] = device.backend() == Backend::cuda ? on_gpu : on_cpu;
        Flame small = fitted_flame(flame, look, size.width, size.height, quality);
        const RenderSettings settings = hurry(small, look, device.backend());
        if (studio_device_ != &device) studio_ = std::make_unique<Studio>(device);
        studio_device_ = &device;
        auto picture = studio_->render(small, settings, {}, stop);
        return picture ? std::move(picture->image) : Image{};
    });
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
        const Size size{width, height};
        Image image =
            renderer_.render(saved, document.look_of_flame(saved), {size, gpu_quality}, {size, cpu_quality}, stop);
        return [this, index, stop, edited, image = std::move(image)] {
            if (!stop.stop_requested()) keep(index, {image, {}, edited});
        };
    };
    worker_.run(render, [this, index, stop, edited](const std::string& error) {
        if (!stop.stop_requested()) keep(index, {{}, error, edited});
    });
    return at_hand;
}

void Thumbnails::keep(std::size_t index, Thumbnail thumbnail) {
    ready_[index] = std::make_shared<const Thumbnail>(std::move(thumbnail));
    if (ready_.size() <= max_kept) return;
    const std::size_t first = ready_.begin()->first, last = ready_.rbegin()->first;
    ready_.erase(index - first > last - index ? first : last);
}

} // namespace kiln::viewer
