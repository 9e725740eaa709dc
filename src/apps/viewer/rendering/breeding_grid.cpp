#include "apps/viewer/rendering/breeding_grid.hpp"

#include "flame/io/write.hpp"

namespace kiln::viewer {
namespace {

breeding::Offspring breed(const BreedRequest& request, std::size_t index) {
    if (index == BreedingGrid::parent_index) return {*request.parent};
    const breeding::Options options{.plugins = request.plugins, .look = request.look, .turn_parent = true};
    if (request.method == BreedRequest::Method::random) return breeding::random_flame(request.seed + index, options);

    // The seed depends on the parent, so that each generation varies in new ways and an undo brings its grid back.
    const u64 seed = request.seed + index + std::hash<std::string>()(to_xml(*request.parent));
    if (request.method == BreedRequest::Method::mutation)
        return breeding::mutate(*request.parent, seed, request.mutation, request.amount, options);
    const Flame partner = request.partner
                              ? *request.partner
                              : breeding::random_flame(seed, {.plugins = request.plugins, .tries = 6}).flame;
    return breeding::cross(*request.parent, partner, seed, request.crossing, options);
}

Thumbnail make_child(ThumbnailRenderer& renderer, const BreedRequest& request, std::size_t index,
                     const std::stop_token& stop) {
    constexpr int max_cpu_width = 360;
    constexpr double gpu_quality = 400, cpu_quality = 40;
    if (stop.stop_requested()) return {};
    const breeding::Offspring child = breed(request, index);
    const int cpu_width = std::min(request.width, max_cpu_width);
    const Size on_gpu{request.width, request.height},
        on_cpu{cpu_width, std::max(request.height * cpu_width / request.width, 1)};
    return {.flame = std::make_shared<const Flame>(child.flame),
            .image = renderer.render(child.flame, request.look, {on_gpu, gpu_quality}, {on_cpu, cpu_quality}, stop),
            .caption = child.action};
}

} // namespace

void BreedingGrid::request(const BreedRequest& request) {
    if (request_ == request) return;
    request_ = request;
    ready_ = {};
    stop_.request_stop();
    stop_ = {};
    while (workers_.size() < std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, ready_.size()))
        workers_.emplace_back(queue_);

    const std::stop_token stop = stop_.get_token();
    auto worker = workers_.begin();
    for (std::size_t index = 0; index < (request.parent ? ready_.size() : children); ++index) {
        const auto store = [=, this](const Thumbnail& child) {
            if (!stop.stop_requested()) ready_.at(index) = std::make_shared<const Thumbnail>(child);
        };
        worker->run([=, this] { return std::bind_front(store, make_child(renderer_, request, index, stop)); },
                    [store](const std::string& error) { store({.error = error}); });
        if (++worker == workers_.end()) worker = workers_.begin();
    }
}

} // namespace kiln::viewer
