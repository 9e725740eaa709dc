#include "backends/cpu/schedule.hpp"

#include "backends/cpu/samples.hpp"

#include <algorithm>

namespace kiln::cpu {

u32 OrbitRange::count_at(u64 step) const {
    return u32(std::min<u64>(width, first_orbit + orbit_count - first_at(step)));
}

std::vector<OrbitRange> make_orbit_ranges(const Orbits& orbits, int threads, u64 max_walkers) {
    std::vector<OrbitRange> ranges;
    if (orbits.skipped != 0) ranges.push_back({0, 1, 1, orbits.length_of(0), orbits.warm_up + orbits.skipped});
    u64 assigned = ranges.size();
    const u64 end = std::max((orbits.skipped + orbits.samples) / orbits.length, assigned), whole = end - assigned;
    const u64 walkers = max_walkers == 0 ? whole : std::min(whole, max_walkers);
    // Spare ranges let fast threads take over from slow ones, but are not worth narrower batches.
    const u64 count = std::min(walkers, std::clamp<u64>(walkers / batch_capacity, threads, 2 * u64(threads)));

    for (u64 left = count; left > 0; --left) {
        const u64 share = (end - assigned) / left, widest = std::min<u64>(batch_capacity, divide_up(walkers, count));
        ranges.push_back(
            {assigned, share, u32(divide_up(share, divide_up(share, widest))), orbits.length, orbits.warm_up});
        assigned += share;
    }
    if (const u32 rest = orbits.length_of(end)) ranges.push_back({end, 1, 1, rest, orbits.warm_up});
    return ranges;
}

std::vector<OrbitRange> make_orbit_ranges(const PlanPart& part, int threads, u64 max_walkers) {
    const SamplePlan& plan = *part.plan;
    const Orbits& all = part.orbits;
    const u64 time_samples = plan.time_samples.size(), first = all.first_orbit * all.length + all.skipped;
    const Orbits pass{all.key, first + all.samples, all.length, all.warm_up};
    std::vector<OrbitRange> ranges;
    for (std::size_t index = 0; index < time_samples; ++index) {
        const u64 end = index + 1 < time_samples ? plan.time_samples[index + 1].first_orbit * all.length : pass.samples;
        const Orbits following =
            within(pass, {std::max(plan.time_samples[index].first_orbit * all.length, first), end});
        for (OrbitRange range : make_orbit_ranges(following, int(divide_up(u64(threads), time_samples)),
                                                  divide_up(max_walkers, time_samples))) {
            range.first_orbit += following.first_orbit - all.first_orbit;
            ranges.push_back(range);
        }
    }
    return ranges;
}

std::size_t max_running_ranges(const SamplePlan& plan, int threads) {
    const std::size_t of_a_still = 2 * std::size_t(threads) + 2;
    if (plan.time_samples.size() == 1) return of_a_still;
    // A still of few samples has few orbits, and so few batches. Blurring it may take only this much more.
    constexpr std::size_t spare_bytes = std::size_t(16) << 20, usual_orbit = 10'000;
    const std::size_t batch_bytes = plan.time_samples[0].values.size() * vector_slack * sizeof(float) +
                                    std::size_t(plan.structure.xform_count) * 2 * batch_capacity * sizeof(u16);
    return std::min(of_a_still, 1 + std::size_t(plan.pass_samples / usual_orbit) + spare_bytes / batch_bytes);
}

} // namespace kiln::cpu
