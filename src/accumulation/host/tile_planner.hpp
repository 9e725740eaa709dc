#pragma once
// Sizes the tiled mode's tiles, runs and tasks. A poor estimate costs only speed: a sample whose run is full goes
// straight to the totals.

#include "accumulation/tiled.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace kiln {

/// The fewest tiles of at most `max_tile_cells` that cover `cells`, which must be below 2^31. There are two levels if
/// that makes more than `max_runs`. `classes` is the number of weight classes, or 0 for plain bins.
Tiling make_tiling(std::size_t cells, u32 max_tile_cells, u32 max_runs, u32 classes);

/// The most cells that a record can tell apart, and so that a tile or a group of tiles can have.
u32 max_group_cells(u32 classes);

/// How a block's batch is divided among the tiles.
struct BatchLayout {
    u32 steps = 0;               ///< The steps that each thread takes to fill the batch.
    u32 quads = 0;               ///< The batch's size.
    std::vector<RunCursor> runs; ///< One for each tile.
};

/// The layout that takes the most steps within `max_quads`, which must be at least the number of tiles. `demand`
/// is each tile's expected records per step of the whole block.
BatchLayout plan_batch(std::span<const double> demand, u32 max_quads, u32 max_steps);

/// Covers every run of `batches` batches once, in tasks that shrink towards the end so that `processors` finish
/// together.
std::vector<TileTask> plan_tasks(const BatchLayout& layout, const Tiling& tiling, u32 batches, u32 processors);

} // namespace kiln
