#pragma once
// How a plan is run on a given GPU: launch shape, tiles, and what `auto` stands for.

#include "accumulation/tiled.hpp"
#include "backends/cuda/hardware.hpp"
#include "backends/cuda/kernel/arguments.hpp"
#include "backends/histogram_builder.hpp"
#include "sampling/kernel/schedule.hpp"
#include "sampling/survey.hpp"

namespace kiln::cuda {

struct Strategy {
    Mode mode; ///< Never automatic; packed if tiled was asked for and records cannot name the cells or opacities.
    u32 block_threads;
    std::size_t block_shared_bytes;
    Schedule schedule;      ///< The same for every mode.
    u32 block_time_samples; ///< The most time samples that a group of orbits spans.
    Tiling tiling;
    Survey survey;
    u32 hot_cell = no_cell; ///< The survey's hottest cell, if that is to be summed in registers.
    HotCells hot_cells = HotCells::surveyed;

    u64 walkers() const { return u64(schedule.slots) * block_threads; }
    /// The most that a specialised kernel may take for its tables, over all its time samples.
    std::size_t table_bytes() const { return block_shared_bytes / 4; }
};

Strategy choose_strategy(const PlanPart& part, const Accumulation& accumulation, const Hardware& hardware);

/// The most cells of the plan that the tiled mode sorts at a good speed. There is no limit if it cannot sort any.
std::size_t max_tiled_cells(const SamplePlan& plan, const Hardware& hardware);

/// The size of all the mode's small bins together.
std::size_t all_small_bin_bytes(const Strategy& strategy, const HistogramFormat& format);

/// The shared memory that summing a tile takes.
std::size_t sum_shared_bytes(const TileMap& map, const HistogramFormat& format);

} // namespace kiln::cuda
