#include "render/range_steps.hpp"

#include "render/checkpoint/manifest.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

constexpr double usual_seconds = 0.4, long_seconds = 2 * usual_seconds;

/// Long orbits start with a step that a single walker makes in an instant. With ordinary orbits GPUs start higher,
/// because they would run a small step in another mode and compile a second kernel for it.
u64 max_first_size(std::span<const DeviceTraits> devices, u64 orbit_length) {
    constexpr u64 ordinary_orbit = 1 << 15, smallest = 1 << 17, for_long_orbits = 1 << 14;
    const u64 cautious = std::ranges::min(devices, {}, &DeviceTraits::cautious_iterations).cautious_iterations;
    return orbit_length <= ordinary_orbit ? std::max(cautious / 2, smallest) : for_long_orbits;
}

u64 filling_size(std::span<const DeviceTraits> devices, u64 orbit_length) {
    u64 orbits = 0;
    for (const DeviceTraits& device : devices) orbits += device.orbits_to_fill;
    return orbits * orbit_length;
}

} // namespace

RangeSteps::RangeSteps(std::span<const DeviceTraits> devices, u64 orbit_length)
    : orbit_length_(orbit_length), filling_size_(filling_size(devices, orbit_length)),
      sizer_(std::min(filling_size_, max_first_size(devices, orbit_length))) {}

u64 RangeSteps::next(double seconds_left) const {
    if (sizer_.last_seconds() == 0) return sizer_.size(usual_seconds);
    if (seconds_left <= std::max(orbit_seconds_ - usual_seconds, 0.0)) return 0;
    // Orbits run side by side, so a step of few takes no less time than one that fills the devices.
    const u64 worthwhile = std::min(filling_size_, sizer_.size(StepSizer::max_growth * orbit_seconds_));
    return std::min(std::max(sizer_.size(usual_seconds), worthwhile), sizer_.size(seconds_left));
}

bool RangeSteps::is_long(u64 samples) const {
    return std::max(sizer_.seconds_for(samples), sizer_.last_seconds()) > long_seconds;
}

void RangeSteps::record(u64 samples, double seconds) {
    sizer_.record(samples, seconds);
    orbit_seconds_ =
        has_run_an_orbit_ ? std::min(orbit_seconds_, samples >= orbit_length_ ? seconds : HUGE_VAL) : seconds;
    has_run_an_orbit_ = has_run_an_orbit_ || samples >= orbit_length_;
}

SampleRange part_of(const SampleRange& range, int rank, int ranks, std::span<const double> speeds, u64 orbit_length) {
    const u64 size = range.end - range.first;
    const auto cut_before = [&](int later) {
        if (later == ranks) return range.end;
        const auto sum = [&](int count) { return std::accumulate(speeds.begin(), speeds.begin() + count, 0.0); };
        const u64 at = speeds.empty() ? range_of({u32(later), u32(ranks)}, size).first
                                      : std::min(u64(double(size) * (sum(later) / sum(ranks))), size);
        return std::max((range.first + at) / orbit_length * orbit_length, range.first);
    };
    return {cut_before(rank), cut_before(rank + 1)};
}

} // namespace kiln
