#pragma once
// What the rest of the program sees of the SIMD code, which is compiled once for each instruction set.
//
// The linker keeps one copy of an inline function, and might keep the one with AVX-512 in it. So that code is handed
// plain pointers, uses no containers, and keeps all that it defines in its set's own namespace.

#include "backends/cpu/samples.hpp"
#include "sampling/kernel/pair.hpp"

namespace kiln::cpu {

/// A batch of pairs is widened to whole vectors at both ends.
inline constexpr u32 batch_stride = batch_capacity + 2 * vector_slack;

/// One word for each walker. A float is kept as its bits.
struct alignas(64) WalkerWords {
    u32 of[batch_stride];
};

/// A Point of each walker, and the xform that brought it there.
struct PointWords : Point<WalkerWords> {
    WalkerWords xform;
};

/// The position, z and colour of one walker.
struct alignas(16) Quad {
    float of[4];
};

/// For each xform, a list of the walkers that it is to move.
struct XformLists {
    u16* entries; ///< Room for batch_stride of them for each xform.
    u16** ends;
};

/// The walkers of a WalkerBatch. Each stays at its index, and only lists of indices are sorted by xform.
struct BatchState {
    PointWords active, resting;
    /// Unpaired walkers are picked out one by one, which is twice as fast from here as from four of `active`'s arrays.
    Quad quads[batch_stride];
    WalkerWords memories[max_memory_size], resting_memories[max_memory_size];
    WalkerWords states, increments;
    WalkerWords rows, noises, dithers; ///< Of the latest choice; see StepBits.
    u32 count;
    u32 first_plotted, end_plotted; ///< The other walkers only fill their vectors.
    u32 step;                       ///< Counted from the start of the warm-up.
    u32 first_lane;                 ///< The place of walker 0 in its group of pairs.
    GroupDraws groups[batch_stride / pairs_per_group + 1];
    XformLists singles, vectors; ///< A vector whose lanes all chose alike is listed by its first walker.
};

/// A plan in the form that a kernel reads.
struct LaneTables {
    /// Each value fills a whole vector, aligned as one. The integer tables are followed by `vector_slack` entries.
    EvaluatorTables<float> evaluator;
    const StepSettings<double>* settings;
    const double* exact_values; ///< The xforms' records, for the variations that run in double precision.
    u32 warm_up;
    bool is_paired;
    bool is_basic; ///< Whether the features are their own basic().
};

struct Kernel {
    u32 lanes;
    /// Draws the walkers' starting points from their streams.
    void (*start)(const LaneTables& tables, BatchState& walkers);
    /// Does the work of WalkerBatch::run().
    u64 (*run)(const LaneTables& tables, BatchState& walkers, u32 steps, ThreadAccumulator* accumulator);
};

namespace portable {
extern const Kernel kernel;
}
namespace avx2 {
extern const Kernel kernel;
}
namespace avx512 {
extern const Kernel kernel;
}

} // namespace kiln::cpu
