#include "cuda/strategy.hpp"
#include "engine/tune.hpp"

#include "cuda/arguments.hpp"
#include "cuda/kernels.hpp"
#include "engine/tile_planner.hpp"

#include <algorithm>

namespace kiln::cuda {
namespace {

std::size_t packed_bytes(bool weighted) {
    return sizeof(u64) * (weighted ? words_in<WeightedBin, u64> : words_in<PlainBin, u64>);
}

TileMap tiles_for(const HistogramFormat& format, const Hardware& hardware) {
    const auto fitting = u32((hardware.shared_per_block - sum_table_bytes()) / packed_bytes(format.weighted()));
    const u32 addressable = format.weighted() ? TileRecord<WeightedBin>::most_cells : TileRecord<PlainBin>::most_cells;
    return make_tile_map(format.grid.cells(), std::min({fitting, addressable, u32(tune("T_TILE", 1e9))}) - dummy_cells);
}

std::size_t block_shared_bytes(u32 blocks, const Hardware& hardware) {
    return std::min(hardware.shared_per_block, hardware.shared_per_processor / blocks - hardware.shared_reserved);
}

/// The places in a batch for each tile's run, of which its cursor takes one.
double places_per_tile(std::size_t shared_bytes, const TileMap& map) {
    return double(shared_bytes) / sizeof(u32) / map.tiles;
}

bool can_tile(const SamplePlan& plan, const Strategy& strategy) {
    return plan.format.grid.cells() < 1U << 31 && plan.weights.weights.size() <= most_tiled_classes &&
           places_per_tile(strategy.block_shared_bytes - strategy.table_bytes(), strategy.map) > records_per_quad + 2;
}

bool tiling_pays(const SamplePlan& plan, const Strategy& strategy, const Hardware& hardware) {
    (void)plan;
    (void)strategy;
    (void)hardware;
    return true;
}

} // namespace

Strategy choose_strategy(const SamplePlan& plan, const Accumulation& accumulation, const Hardware& hardware) {
    Strategy strategy{.mode = accumulation.mode, .map = tiles_for(plan.format, hardware)};

    // With two blocks to a processor, one iterates while the other writes its batch. One block has longer runs.
    constexpr double short_run = 16;
    const u32 blocks =
        u32(tune("T_BLOCKS", places_per_tile(block_shared_bytes(2, hardware), strategy.map) < short_run ? 1 : 2));
    strategy.block_threads = u32(tune("T_THREADS", threads_per_processor)) / blocks;
    strategy.block_shared_bytes = block_shared_bytes(blocks, hardware);
    u32 slots = blocks * hardware.processors;
    if (accumulation.walkers != 0) {
        const u64 walkers = round_up(accumulation.walkers, u64(warp_size));
        strategy.block_threads = u32(std::min(u64(strategy.block_threads), walkers));
        slots = u32(std::min(u64(slots), walkers / strategy.block_threads));
    }
    const Orbits& orbits = plan.orbits;
    strategy.schedule = Schedule::make(divide_up(orbits.count(), u64(strategy.block_threads)),
                                       orbits.warm_up + orbits.length_of(0), slots);

    if (strategy.mode == Mode::tiled || strategy.mode == Mode::automatic) {
        strategy.survey = survey(plan);
        const bool wanted = strategy.mode == Mode::tiled || tiling_pays(plan, strategy, hardware);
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
    return sum_table_bytes() + (map.tile_cells + dummy_cells) * packed_bytes(weighted);
}

} // namespace kiln::cuda
