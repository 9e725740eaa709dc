#include "sampling/pairing.hpp"

#include "sampling/interpreter.hpp"
#include "sampling/kernel/pair.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace kiln {
namespace {

/// The rows of a choice table at which pairs swap, and how often an orbit is at one.
struct SwapRows {
    u32 bits = ~0U;
    double min_share = 1; ///< Of its steps, for the orbit that is there least.
};

/// Lanes stay together under xaos only if they swap at rows that are all alike, so this takes the most visited such
/// set.
SwapRows find_swap_rows(const SamplePlan& plan) {
    const KernelStructure& structure = plan.structure;
    if (!structure.has_xaos) return {};
    const u32* const table = plan.time_samples[0].choices.data();
    const u32 rows = structure.xform_count + 1, columns = 1U << structure.column_bits;

    // Rows that are 32 apart share a bit, which a set of rows may use only if it holds them all.
    std::map<std::vector<u32>, u32> bits_of_set;
    u32 taken = 0, contested = 0;
    for (u32 row = 0; row < rows; ++row) {
        const u32 bit = 1U << (31 - row % 32);
        u32& bits = bits_of_set[{table + std::size_t(row) * columns, table + std::size_t(row + 1) * columns}];
        contested |= bit & taken & ~bits;
        taken |= bit;
        bits |= bit;
    }

    constexpr u32 chains = 16, steps = 256;
    std::vector<std::array<u32, 32>> visits(chains);
    Stream<u32> stream = make_stream(scramble(1));
    for (std::array<u32, 32>& by_bit : visits)
        for (u32 step = 0, row = 0; step < steps; ++step) {
            row = 1 + choose_xform(table, structure.column_bits, row, stream.next());
            ++by_bit[31 - row % 32];
        }

    SwapRows best{0, 0};
    for (const auto& [entries, all_bits] : bits_of_set) {
        SwapRows set{all_bits & ~contested};
        for (const std::array<u32, 32>& by_bit : visits) {
            u32 there = 0;
            for (u32 bit = 0; bit < 32; ++bit) there += (set.bits >> bit & 1) * by_bit[bit];
            set.min_share = std::min(set.min_share, double(there) / steps);
        }
        if (set.min_share > best.min_share) best = set;
    }
    return best;
}

/// The column and row of the pixel that a lane reached, and the step at which it did.
using Hit = std::array<u32, 3>;

/// Runs some lanes of one group until enough of their samples are in the frame, and returns those, sorted.
std::vector<Hit> run_trial(const SamplePlan& plan, u32 lanes) {
    // The lanes leave the warm-up together and take some steps to part. That is rare in a render, so it is left out.
    constexpr u32 parting_steps = 32;
    constexpr u32 enough_hits = 4096, max_steps = 1024, max_warm_up = 64;
    const TimeSample& still = plan.time_samples[0];
    const Interpreter<double> evaluator{plan.tables_at(still)};
    StepSettings<double> settings = still.settings;
    settings.swap_rows = find_swap_rows(plan).bits;
    settings.load_rounds = 0;
    const Orbits orbits{.key = scramble(1), .warm_up = 2 * std::min(plan.orbits.warm_up, max_warm_up)};
    const auto supersample = u32(plan.format.grid.supersample);

    std::vector<Pair<double>> pairs;
    for (u32 lane = 0; lane < lanes; ++lane) pairs.push_back(start_pair(settings, orbits.stream_of(lane)));
    std::vector<Hit> hits;
    for (u32 number = 0; number < orbits.warm_up + max_steps && hits.size() < enough_hits; ++number) {
        const bool warming_up = number < orbits.warm_up;
        const u32 draw = GroupDraws::of(orbits, 0).at(number);
        for (Pair<double>& pair : pairs) {
            StepCounter counter;
            step(evaluator, settings, pair, counter, evaluator.choose(pair.active.row, draw),
                 SwapRule::make(settings.swap_rows, warming_up), [&](const Sample& sample) {
                     const u32 row = sample.cell / settings.columns, column = sample.cell % settings.columns;
                     if (number >= orbits.warm_up + parting_steps)
                         hits.push_back({column / supersample, row / supersample, number});
                 });
        }
    }
    std::ranges::sort(hits);
    return hits;
}

/// Whether the trial came back to this hit's pixel, so much later that no walker had merely stayed there.
bool is_revisited(const std::vector<Hit>& hits, const Hit& hit) {
    constexpr u32 min_steps_between = 64;
    const Hit& first = *std::ranges::lower_bound(hits, Hit{hit[0], hit[1], 0});
    const Hit& last = *std::prev(std::ranges::upper_bound(hits, Hit{hit[0], hit[1], ~0U}));
    return last[2] - first[2] >= min_steps_between;
}

bool pairs_are_harmless(const SamplePlan& plan) {
    // A small picture is quick anyway, and has so few groups that the xforms' shares of it would visibly vary.
    constexpr double min_pixels = 100'000;
    // The walkers of a pair take only about equal numbers of steps, which shows if orbits are short.
    constexpr u32 min_length = 2000;
    constexpr double min_swap_share = 0.02, max_added_variance = 0.08;
    const Grid& grid = plan.format.grid;
    return double(grid.width) * grid.height >= min_pixels && plan.orbits.length >= min_length &&
           find_swap_rows(plan).min_share >= min_swap_share && added_variance(plan) <= max_added_variance;
}

} // namespace

double added_variance(const SamplePlan& plan) {
    constexpr u32 lanes = 16;
    const std::vector<Hit> hits = run_trial(plan, lanes);
    if (hits.empty()) return 0;

    // So short a trial can judge a pixel's brightness only by how often it visits the surrounding block, unless
    // the pixel is so bright that the trial comes back to it.
    constexpr double blocks = 256;
    const Grid& grid = plan.format.grid;
    const auto side = u32(std::sqrt(double(grid.width) * grid.height / blocks)) + 1;
    const auto block_of = [side](const Hit& hit) { return std::pair(hit[0] / side, hit[1] / side); };
    std::map<std::pair<u32, u32>, u32> visits;
    for (auto hit = hits.begin(); hit != hits.end(); hit = std::upper_bound(hit, hits.end(), *hit))
        ++visits[block_of(*hit)];

    // A sample adds as much variance as the number of others that land with it. After the logarithm, that variance
    // counts in inverse proportion to the square of the density.
    double weights = 0, companions = 0;
    for (const Hit& hit : hits) {
        const double density = visits[block_of(hit)] + 2.0 + (is_revisited(hits, hit) ? double(side) * side : 0);
        const double weight = std::pow(density, -2);
        weights += weight;
        companions += weight * double(std::ranges::upper_bound(hits, hit) - std::ranges::lower_bound(hits, hit) - 1);
    }
    return companions / weights * (pairs_per_group - 1) / (lanes - 1);
}

void choose_pairing(SamplePlan& plan, Pairing pairing) {
    if (pairing == Pairing::never) return;
    // Steps are counted in an int.
    if (u64(plan.orbits.warm_up) + plan.orbits.length > std::numeric_limits<int>::max() / walkers_per_pair) return;
    if (pairing == Pairing::automatic && !pairs_are_harmless(plan)) return;
    plan.time_samples[0].settings.swap_rows = find_swap_rows(plan).bits;
    plan.structure.is_paired = true;
    // With a key of their own, pairs repeat none of the samples that a checkpoint may hold from single walkers.
    plan.orbits.key = derive_key(plan.orbits.key, ~0ULL - 1);
    plan.orbits.length *= walkers_per_pair;
    plan.orbits.warm_up *= walkers_per_pair;
}

} // namespace kiln
