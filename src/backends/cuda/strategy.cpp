#include "backends/cuda/strategy.hpp"

#include "accumulation/host/tile_planner.hpp"
#include "backends/cuda/kernel/arguments.hpp"
#include "backends/cuda/kernels.hpp"

#include <algorithm>

namespace kiln::cuda {
namespace {

std::size_t packed_bytes(bool weighted) {
    return sizeof(u64) * (weighted ? words_in<WeightedBin, u64> : words_in<PlainBin, u64>);
}

TileMap tiles_for(const HistogramFormat& format, const Hardware& hardware) {
    const auto fitting = u32((hardware.shared_per_block - sum_table_bytes()) / packed_bytes(format.weighted()));
    const u32 addressable = format.weighted() ? TileRecord<WeightedBin>::max_cells : TileRecord<PlainBin>::max_cells;
    return make_tile_map(format.grid.cells(), std::min(fitting, addressable) - spare_cells);
}

/// The places in a batch for each tile's run, of which its cursor takes one.
double places_per_tile(std::size_t shared_bytes, const TileMap& map) {
    return double(shared_bytes) / sizeof(u32) / map.tiles;
}

u32 time_samples_in_a_group(const SamplePlan& plan, u32 threads) {
    std::size_t most = 1;
    for (const TimeSample& time_sample : std::span(plan.time_samples).subspan(1)) {
        const u64 begins = time_sample.first_orbit - std::min(time_sample.first_orbit, plan.orbits.first_orbit);
        const u64 first = begins / threads * threads;
        most = std::max(most, plan.time_sample_of(first + threads - 1) - plan.time_sample_of(first) + 1);
    }
    return u32(most);
}

bool can_tile(const SamplePlan& plan, const Strategy& strategy) {
    return plan.format.grid.cells() < 1U << 31 && plan.weights.weights.size() <= max_tiled_classes &&
           places_per_tile(strategy.block_shared_bytes - strategy.table_bytes(), strategy.map) > records_per_quad + 2;
}

bool tiling_pays(const SamplePlan& plan, const Strategy& strategy) {
    // Below this share of deposits, global atomics keep up with any flame's arithmetic.
    constexpr double few_deposits = 0.04;
    // Atomics on one address are this many times slower than scattered ones.
    constexpr double crowding_cost = 64;
    constexpr double short_run = 8;
    const Survey& found = strategy.survey;
    const double load =
        std::max(found.in_frame, found.hot_cells.empty() ? 0 : crowding_cost * found.hot_cells[0].share);
    // Summing visits every cell, so it needs at least a sample for each to repay that.
    return load > few_deposits && load * double(plan.orbits.samples) > double(plan.format.grid.cells()) &&
           places_per_tile(strategy.block_shared_bytes, strategy.map) > short_run;
}

} // namespace

Strategy choose_strategy(const SamplePlan& plan, const Accumulation& accumulation, const Hardware& hardware) {
    Strategy strategy{.mode = accumulation.mode, .map = tiles_for(plan.format, hardware)};

    // One block to a processor has the longest runs. A small render uses smaller blocks, to reach every processor.
    const Orbits& orbits = plan.orbits;
    const u64 full = u64(threads_per_processor) * hardware.processors;
    const u64 orbit_count = std::max(orbits.count(), u64(1));
    const u64 walkers = std::min({orbit_count, full, accumulation.walkers != 0 ? accumulation.walkers : full});
    strategy.block_threads = u32(round_up(divide_up(walkers, u64(hardware.processors)), u64(warp_size)));
    strategy.block_shared_bytes = hardware.shared_per_block;
    const auto slots = u32(divide_up(walkers, u64(strategy.block_threads)));
    strategy.schedule = Schedule::make(divide_up(orbit_count, u64(strategy.block_threads)),
                                       std::max(orbits.warm_up + orbits.skipped + orbits.length_of(0), 1U), slots);
    strategy.block_time_samples = time_samples_in_a_group(plan, strategy.block_threads);

    if (strategy.mode == Mode::tiled || strategy.mode == Mode::automatic) {
        strategy.survey = survey(plan);
        const bool wanted = strategy.mode == Mode::tiled || tiling_pays(plan, strategy);
        strategy.mode = wanted && can_tile(plan, strategy) ? Mode::tiled : Mode::packed;
    }
    return strategy;
}

std::size_t small_bin_bytes(const Strategy& strategy, const HistogramFormat& format) {
    if (has_float_bins(strategy.mode))
        return format.grid.cells() * sizeof(Float4) *
               (format.weighted() ? FloatBins<WeightedBin>::vectors : FloatBins<PlainBin>::vectors);
    // The last index of some tiles is past the last cell.
    return (format.grid.cells() + strategy.map.tiles) * packed_bytes(format.weighted());
}

std::size_t sum_shared_bytes(const TileMap& map, bool weighted) {
    return sum_table_bytes() + (map.tile_cells + spare_cells) * packed_bytes(weighted);
}

} // namespace kiln::cuda
