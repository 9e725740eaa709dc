#include "apps/viewer/rendering/thumbnails.hpp"

#include "render/job.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

RenderJob make_thumbnail_job(const Flame& whole, Look look, const ThumbnailRenderer::Detail& detail, bool on_gpu) {
    constexpr int gpu_orbit_length = 1000, gpu_warm_up = 60, max_warm_up = 1000;
    RenderOptions options{.width = detail.size.width,
                          .height = detail.size.height,
                          .quality = detail.quality,
                          .supersample = 1,
                          .look = look_of(whole, look),
                          .ignore_unknown = true,
                          .fit = Fit::frame,
                          .specialise = Specialise::never};
    Flame flame = without_zoom(whole, options.look);
    flame.sampling.passes = 1;
    flame.filter.estimator_radius = flame.filter.estimator_minimum = 0;
    // One flame with an endless warm-up would keep every later thumbnail waiting.
    flame.sampling.warm_up = std::min(flame.sampling.warm_up, max_warm_up);
    if (on_gpu) {
        // A few long orbits would hold the GPU for tens of milliseconds. Short ones start more often, so they are given
        // longer to settle.
        flame.sampling.orbit_length = std::min(flame.sampling.orbit_length, gpu_orbit_length);
        flame.sampling.warm_up = std::max(flame.sampling.warm_up, gpu_warm_up);
        // The tiled mode's queue takes longer to allocate than a thumbnail takes to render.
        options.mode = Mode::packed;
    }
    return make_job(std::move(flame), options, {.precision = false, .blank = false});
}

} // namespace

Image ThumbnailRenderer::render(const Flame& flame, Look look, const Detail& on_gpu, const Detail& on_cpu,
                                const std::stop_token& stop) {
    const std::lock_guard lock(mutex_);
    if (stop.stop_requested()) return {};
    return devices_.run([&](Device& device) {
        if (!renderer_ || &renderer_->device() != &device) renderer_.emplace(device);
        const RenderJob job = make_thumbnail_job(flame, look, is_gpu(device) ? on_gpu : on_cpu, is_gpu(device));
        const auto picture = renderer_->render(job, {}, stop);
        return picture ? picture->image() : Image{};
    });
}

void ThumbnailCache::clear() {
    ready_.clear();
    stop_.request_stop();
    stop_ = {};
}

std::shared_ptr<const Thumbnail> ThumbnailCache::get(const Document& document, std::size_t index, Size size, Look look,
                                                     bool follow_edits) {
    constexpr std::size_t max_cached = 256;
    constexpr double gpu_quality = 500, cpu_quality = 60;
    const PackFlame flame = document.at(index);
    std::shared_ptr<const Thumbnail> cached;
    if (const auto found = ready_.find(flame.id); found != ready_.end()) {
        cached = found->second.thumbnail;
        found->second.last_use = ++uses_;
    }
    if (busy() || (cached && (!follow_edits || cached->flame == flame.flame))) return cached;

    const std::stop_token stop = stop_.get_token();
    const auto store = [=, this](const Image& image, const std::string& error) {
        if (stop.stop_requested()) return;
        ready_[flame.id] = {std::make_shared<const Thumbnail>(Thumbnail{flame.flame, image, error}), ++uses_};
        if (ready_.size() > max_cached)
            ready_.erase(std::ranges::min_element(ready_, {}, [](const auto& entry) { return entry.second.last_use; }));
    };
    const auto render = [=, this] {
        const Image image = renderer_.render(flame.read(), look, {size, gpu_quality}, {size, cpu_quality}, stop);
        return std::bind_front(store, image, "");
    };
    worker_.run(render, std::bind_front(store, Image{}));
    return cached;
}

} // namespace kiln::viewer
