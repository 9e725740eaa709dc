#pragma once

#include "sampling/plan.hpp"

#include <vector>

namespace kiln::cpu {

/// A range of orbits that one flock works through, `width` at a time.
struct OrbitRange {
    u64 first_orbit, orbit_count;
    u32 width;
    u32 length; ///< The plotted steps of each orbit.
    u32 lead;   ///< The steps before those: the warm-up, and any that belong to an earlier range.

    u64 orbit_steps() const { return u64(lead) + length; }
    u64 steps() const { return divide_up(orbit_count, u64(width)) * orbit_steps(); }
    /// The orbits that are under way at this step of the track.
    u64 first_at(u64 step) const { return first_orbit + step / orbit_steps() * width; }
    u32 count_at(u64 step) const;
};

/// Deals a pass's orbits out to tracks of nearly equal size. `max_walkers` limits the sum of their widths, unless 0.
std::vector<OrbitRange> make_orbit_ranges(const Orbits& orbits, int threads, u64 max_walkers);

/// The same, with no track reaching from one moment into the next.
std::vector<OrbitRange> make_orbit_ranges(const SamplePlan& plan, int threads, u64 max_walkers);

/// How many of those tracks may be under way at once. Each needs a flock, with its own copy of a moment's tables.
std::size_t max_running_ranges(const SamplePlan& plan, int threads);

} // namespace kiln::cpu
