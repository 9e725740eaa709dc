#include "apps/viewer/live/nursery.hpp"

#include "flame/io/write.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

breeding::Offspring breed(const Brood& brood, std::size_t place) {
    if (place == Nursery::parent_place) return {*brood.parent};
    const breeding::Options options{.plugins = brood.plugins, .look = brood.look, .turn_parent = true};
    if (brood.source == Brood::Source::chance) return breeding::random_flame(brood.seed + place, options);

    // Each generation varies in new ways, and an undo brings the last one's grid back.
    const u64 seed = brood.seed + place + std::hash<std::string>()(to_xml(*brood.parent));
    if (brood.source == Brood::Source::mutation)
        return breeding::mutate(*brood.parent, seed, brood.mutation, brood.amount, options);
    const Flame partner =
        brood.partner ? *brood.partner : breeding::random_flame(seed, {.plugins = brood.plugins, .tries = 6}).flame;
    return breeding::cross(*brood.parent, partner, seed, brood.crossing, options);
}

} // namespace

void Nursery::request(const Brood& brood) {
    if (brood_ == brood) return;
    brood_ = brood;
    ready_ = {};
    stop_.request_stop();
    stop_ = {};
    while (workers_.size() < std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, ready_.size()))
        workers_.emplace_back(wake_);

    const std::stop_token stop = stop_.get_token();
    auto worker = workers_.begin();
    for (std::size_t place = 0; place < (brood.parent ? ready_.size() : children); ++place) {
        const auto keep = [=, this](Child child) {
            if (!stop.stop_requested()) ready_.at(place) = std::make_shared<const Child>(std::move(child));
        };
        const auto job = [=, this] {
            Child child;
            if (!stop.stop_requested()) {
                child.offspring = breed(brood, place);
                child.thumbnail = draw(child.offspring.flame, brood, stop);
            }
            return [keep, made = std::move(child)] { keep(made); };
        };
        worker->run(job, [keep](const std::string& error) { keep({.error = error}); });
        if (++worker == workers_.end()) worker = workers_.begin();
    }
}

Image Nursery::draw(const Flame& flame, const Brood& brood, const std::stop_token& stop) {
    constexpr int widest_on_cpu = 360;
    constexpr double gpu_quality = 400, cpu_quality = 40;
    const int cpu_width = std::min(brood.width, widest_on_cpu);
    const Size on_cpu{cpu_width, std::max(brood.height * cpu_width / brood.width, 1)};
    return renderer_.render(flame, brood.look, {{brood.width, brood.height}, gpu_quality}, {on_cpu, cpu_quality}, stop);
}

void Nursery::deliver() {
    for (Worker& worker : workers_) worker.deliver();
}

bool Nursery::busy() const { return std::ranges::any_of(workers_, &Worker::busy); }

} // namespace kiln::viewer
