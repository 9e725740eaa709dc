#pragma once
// What the host passes to the kernels.

#include "accumulation/bins.hpp"
#include "accumulation/tiled.hpp"
#include "sampling/kernel/pair.hpp"
#include "sampling/kernel/schedule.hpp"

namespace kiln::cuda {

inline constexpr u32 warp_size = 32;
/// Kernels are compiled to keep this many threads on a multiprocessor, which every card can.
inline constexpr u32 threads_per_processor = 1024;

/// The shared memory that a block of pairs takes for its ChoiceWindows.
inline constexpr u32 choice_window_words = threads_per_processor;

struct Counters {
    u64 iterations, deposits, held;
};

inline constexpr u32 no_cell = ~0U;

/// What the tiled mode does about cells that draw so many samples that threads would queue for them.
enum class HotCells : u8 {
    absent,   ///< Nothing, since a survey has found none.
    surveyed, ///< The hottest that the survey found is summed in registers, and others in a HotCellCache.
    tracked   ///< The same, but each warp goes on to the cell that its overflowing samples point to.
};

/// What the tiled mode needs to sort samples into batches.
struct SortArguments {
    TileMap map;           ///< Of the first sort.
    u32 index_shift;       ///< For RecordFormat.
    const RunCursor* runs; ///< As in an empty batch.
    u32* queue;            ///< Each block's batches, one after another.
    u32* demand;           ///< Receives each tile's claims in the batch numbered `measured_batch` of every block.
    u32 batch_steps, batch_quads, batches_per_block, measured_batch;
    u32 hot_cell; ///< Summed in registers and never queued.
};

/// A thread's hot-cell sums are packed fields, which hold this many samples without a carry.
inline constexpr u32 max_batch_steps = 256;

/// A block that expects hot cells sums this many of the cells that overflow their runs in shared memory.
inline constexpr u32 cached_cells = 256;
/// The cache holds its cells' numbers, then each channel. Weighted sums would outgrow a word, so only plain bins
/// have a cache.
template <class Bin>
inline constexpr u32 cache_words = Bin::channels == PlainBin::channels ? cached_cells*(1 + Bin::channels) : 0;

/// A batch follows its cursors in shared memory.
KILN_HD constexpr u32 cursor_quads(u32 tiles) { return divide_up(tiles, records_per_quad); }

/// A plan's time samples, in its precision. Their tables lie one after another, and IterateArguments::tables has the
/// first.
struct TimeSampleArguments {
    const u64* first_orbits;
    const void* settings;
    u32 count;
    u32 value_count, choice_count; ///< For each time sample. With 0 choices, all share the first's.

    KILN_HD u32 time_sample_of(u64 orbit) const {
        u32 reached = 0;
        for (u32 span = count; span > 1; span -= span / 2)
            reached += orbit >= first_orbits[reached + span / 2] ? span / 2 : 0;
        return reached;
    }
};

/// The first threads of a launch run no orbit, so that each warp holds one group of pairs wherever a range begins.
KILN_HD u32 idle_threads(const Orbits& orbits) { return u32(orbits.first_orbit % pairs_per_group); }

/// As many xform values as fit beside the rest in 4 KB of kernel arguments.
inline constexpr u32 argument_values = 768;

struct IterateArguments {
    StepSettings<float> settings;
    EvaluatorTables<float> tables;
    TimeSampleArguments time_samples;
    u32 block_time_samples; ///< The most time samples that one group of orbits spans.
    bool is_paired;
    u8 general_mode; ///< Which mode and bin format the general kernel runs; see general_mode().
    Orbits orbits;
    Schedule schedule;
    u64 time, end_time;
    void* saved_walkers; ///< Where walkers wait between launches.
    Counters* counters;
    Bins bins;
    SortArguments sort;
    /// The start of tables.values. An instruction takes an operand from here without loading it.
    alignas(16) float values[argument_values];
};

/// A thread of the second sort takes this many quads of a chunk.
inline constexpr u32 chunk_quads_per_thread = 4;

/// The second level's queue. Each task's records are cut into chunks, and each chunk is sorted by tile.
struct ChunkQueue {
    u32* records;
    u32* runs;       ///< For each chunk and each of its tiles: the run's first quad and, in the high half, its end.
    u32 chunk_quads; ///< The most that a chunk takes from the first queue.
    u32 stride;      ///< The quads from one chunk to the next, which allow for rounding each run up to whole quads.
};

/// The colour table in the summing kernel's shared memory. A short one is there several times over, with the copies'
/// entries interleaved, so that a warp's lanes read from different banks.
struct SharedColours {
    u32 black;     ///< The code after the flame's own. Unused places take it, so that they cause no carries.
    u32 copy_bits; ///< The base-2 logarithm of the number of copies.
};

/// For both the kernels that read the queue.
struct SumArguments {
    Tiling tiling;
    const TileTask* tasks;
    const u32* queue;
    ChunkQueue chunks;
    u32 batch_quads, weight_classes;
    SharedColours colours;
    Bins bins;
};

struct AddArguments {
    u64* totals;
    const u64* added;
    u32 count;
};

struct DrainArguments {
    Bins bins;
    TileMap map; ///< For the tiled mode.
    u32 cells;
    float min_count; ///< For the float modes: bins below it are left.
    u64* held;       ///< If not null, receives the sum of the totals' counts.
};

} // namespace kiln::cuda
