#include "apps/viewer/rendering/breeding_grid.hpp"

#include "flame/io/write.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

breeding::Offspring breed(const BreedRequest& request, std::size_t place) {
    if (place == BreedingGrid::parent_index) return {*request.parent};
    const breeding::Options options{.plugins = request.plugins, .look = request.look, .turn_parent = true};
    if (request.method == BreedRequest::Method::random) return breeding::random_flame(request.seed + place, options);

    // Each generation varies in new ways, and an undo brings the last one's grid back.
    const u64 seed = request.seed + place + std::hash<std::string>()(to_xml(*request.parent));
    if (request.method == BreedRequest::Method::mutation)
        return breeding::mutate(*request.parent, seed, request.mutation, request.amount, options);
    const Flame partner = request.partner
                              ? *request.partner
                              : breeding::random_flame(seed, {.plugins = request.plugins, .tries = 6}).flame;
    return breeding::cross(*request.parent, partner, seed, request.crossing, options);
}

} // namespace

void BreedingGrid::request(const BreedRequest& request) {
    if (request_ == request) return;
    request_ = request;
    ready_ = {};
    stop_.request_stop();
    stop_ = {};
    while (workers_.size() < std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, ready_.size()))
        workers_.emplace_back(wake_);

    const std::stop_token stop = stop_.get_token();
    auto worker = workers_.begin();
    for (std::size_t place = 0; place < (request.parent ? ready_.size() : children); ++place) {
        const auto keep = [=, this](Child child) {
            if (!stop.stop_requested()) ready_.at(place) = std::make_shared<const Child>(std::move(child));
        };
        const auto job = [=, this] {
            Child child;
            if (!stop.stop_requested()) {
                child.offspring = breed(request, place);
                child.thumbnail = draw(child.offspring.flame, request, stop);
            }
            return [keep, made = std::move(child)] { keep(made); };
        };
        worker->run(job, [keep](const std::string& error) { keep({.error = error}); });
        if (++worker == workers_.end()) worker = workers_.begin();
    }
}

Image BreedingGrid::draw(const Flame& flame, const BreedRequest& request, const std::stop_token& stop) {
    constexpr int widest_on_cpu = 360;
    constexpr double gpu_quality = 400, cpu_quality = 40;
    const int cpu_width = std::min(request.width, widest_on_cpu);
    const Size on_cpu{cpu_width, std::max(request.height * cpu_width / request.width, 1)};
    return renderer_.render(flame, request.look, {{request.width, request.height}, gpu_quality}, {on_cpu, cpu_quality},
                            stop);
}

void BreedingGrid::deliver() {
    for (Worker& worker : workers_) worker.deliver();
}

bool BreedingGrid::busy() const { return std::ranges::any_of(workers_, &Worker::busy); }

} // namespace kiln::viewer
