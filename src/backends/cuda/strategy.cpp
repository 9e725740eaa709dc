#include "backends/cuda/strategy.hpp"

#include "accumulation/host/tile_planner.hpp"
#include "backends/cuda/kernels.hpp"

#include <algorithm>

namespace kiln::cuda {
namespace {

u32 classes_in_records(const SamplePlan& plan) {
    return plan.format.weighted() ? u32(std::min<std::size_t>(plan.class_weights.size(), max_tiled_classes)) : 0;
}

Tiling tiling_for(const PlanPart& part, std::size_t shared_bytes) {
    // With shorter runs, batches are so empty that a second sort costs less.
    constexpr u32 min_run = 16;
    const auto fitting = u32((shared_bytes - sum_table_bytes()) / small_bin_bytes(Mode::tiled, part.format));
    return make_tiling(part.format.grid.cells(), fitting - spare_cells, u32(shared_bytes / sizeof(u32) / min_run),
                       classes_in_records(*part.plan));
}

u32 time_samples_in_a_group(const PlanPart& part, u32 threads) {
    const SamplePlan& plan = *part.plan;
    const u64 first_orbit = part.orbits.first_orbit - idle_threads(part.orbits);
    std::size_t max_count = 1;
    for (const TimeSample& time_sample : std::span(plan.time_samples).subspan(1)) {
        const u64 first =
            first_orbit + (std::max(time_sample.first_orbit, first_orbit) - first_orbit) / threads * threads;
        max_count = std::max(max_count, plan.time_sample_of(first + threads - 1) - plan.time_sample_of(first) + 1);
    }
    return u32(max_count);
}

bool can_tile(const PlanPart& part, const Strategy& strategy) {
    // Each run takes a cursor and at least one quad.
    const std::size_t smallest_batch = std::size_t(strategy.tiling.groups.tiles + 1) * (quad_bytes + sizeof(RunCursor));
    return part.format.grid.cells() < 1U << 31 && part.plan->class_weights.size() <= max_tiled_classes &&
           smallest_batch + strategy.table_bytes() + choice_window_words * sizeof(u32) <= strategy.block_shared_bytes;
}

bool tiling_pays(const PlanPart& part, const Strategy& strategy) {
    // Below this share of deposits, global atomics keep up with any flame's arithmetic.
    constexpr double few_deposits = 0.04;
    // Atomics on one address are this many times slower than scattered ones.
    constexpr double crowding_cost = 64;
    const Survey& found = strategy.survey;
    const double load =
        std::max(found.in_frame, found.hot_cells.empty() ? 0 : crowding_cost * found.hot_cells[0].share);
    // Summing visits every cell, so it needs at least a sample for each to repay that.
    return load > few_deposits && load * double(part.orbits.samples) > double(part.format.grid.cells());
}

void choose_hot_cells(Strategy& strategy, const SamplePlan& plan, Specialise specialise) {
    // From this share of the iterations on, threads that queue for one cell cost more than a branch for it does.
    constexpr double hot_share = 0.04;
    const std::vector<Survey::HotCell>& found = strategy.survey.hot_cells;
    if (!found.empty() && found[0].share >= hot_share) strategy.hot_cell = found[0].cell;
    // Under motion blur each warp has a hot cell of its own. In the viewer one may come into view at any moment, which
    // must not call for another kernel.
    if (plan.time_samples.size() > 1)
        strategy.hot_cells = HotCells::tracked;
    else if (strategy.hot_cell == no_cell && specialise != Specialise::in_background)
        strategy.hot_cells = HotCells::absent;
}

} // namespace

Strategy choose_strategy(const PlanPart& part, const Accumulation& accumulation, const Hardware& hardware) {
    Strategy strategy{.mode = accumulation.mode,
                      .block_shared_bytes = hardware.shared_per_block,
                      .tiling = tiling_for(part, hardware.shared_per_block)};

    // One block to a processor has the longest runs. A small render uses smaller blocks, to reach every processor.
    const Orbits& orbits = part.orbits;
    const u64 full = u64(threads_per_processor) * hardware.processors;
    const u64 orbit_count = std::max(orbits.count() + idle_threads(orbits), u64(1));
    const u64 walkers = std::min({orbit_count, full, accumulation.walkers != 0 ? accumulation.walkers : full});
    strategy.block_threads = u32(round_up(divide_up(walkers, u64(hardware.processors)), u64(warp_size)));
    // Full blocks get more out of a processor, if other renders use the processors that they leave.
    if (accumulation.runs_beside_others && accumulation.walkers == 0 && walkers > full / 3)
        strategy.block_threads = threads_per_processor;
    const auto slots = u32(divide_up(walkers, u64(strategy.block_threads)));
    strategy.schedule = Schedule::make(divide_up(orbit_count, u64(strategy.block_threads)),
                                       std::max(orbits.warm_up + orbits.skipped + orbits.length_of(0), 1U), slots);
    strategy.block_time_samples = time_samples_in_a_group(part, strategy.block_threads);

    if (strategy.mode == Mode::tiled || strategy.mode == Mode::automatic) {
        strategy.survey = survey(part);
        choose_hot_cells(strategy, *part.plan, accumulation.specialise);
        const bool wanted = strategy.mode == Mode::tiled || tiling_pays(part, strategy);
        strategy.mode = wanted && can_tile(part, strategy) ? Mode::tiled : Mode::packed;
    }
    return strategy;
}

std::size_t max_tiled_cells(const SamplePlan& plan, const Hardware& hardware) {
    if (plan.class_weights.size() > max_tiled_classes) return ~std::size_t(0);
    constexpr std::size_t shortest_run = 12;
    return hardware.shared_per_block / sizeof(u32) / shortest_run * max_group_cells(classes_in_records(plan));
}

std::size_t all_small_bin_bytes(const Strategy& strategy, const HistogramFormat& format) {
    // The last index of some tiles is past the last cell.
    return (format.grid.cells() + strategy.tiling.tiles.tiles) * small_bin_bytes(strategy.mode, format);
}

std::size_t sum_shared_bytes(const TileMap& map, const HistogramFormat& format) {
    return sum_table_bytes() + (map.tile_cells + spare_cells) * small_bin_bytes(Mode::tiled, format);
}

} // namespace kiln::cuda
