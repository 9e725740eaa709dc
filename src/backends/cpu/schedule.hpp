#pragma once

#include "sampling/plan_part.hpp"

#include <vector>

namespace kiln::cpu {

/// A range of orbits that one WalkerBatch works through, `width` at a time.
struct OrbitRange {
    u64 first_orbit, orbit_count;
    u32 width;
    u32 length; ///< The plotted steps of each orbit.
    u32 lead;   ///< The unplotted steps before them: the warm-up, and any that belong to an earlier range.

    u64 orbit_steps() const { return u64(lead) + length; }
    u64 steps() const { return divide_up(orbit_count, u64(width)) * orbit_steps(); }
    /// The orbits that are under way at this step of the range.
    u64 first_at(u64 step) const { return first_orbit + step / orbit_steps() * width; }
    u32 count_at(u64 step) const;
};

/// Cuts orbits into ranges of nearly equal size. `max_walkers` limits the sum of their widths, unless 0.
std::vector<OrbitRange> make_orbit_ranges(const Orbits& orbits, int threads, u64 max_walkers);

/// Cuts a part's orbits likewise, so that no range reaches from one time sample into the next.
std::vector<OrbitRange> make_orbit_ranges(const PlanPart& part, int threads, u64 max_walkers);

/// How many ranges may be under way at once. Each needs a batch, with its own copy of a time sample's tables.
std::size_t max_running_ranges(const SamplePlan& plan, int threads);

} // namespace kiln::cpu
