#pragma once
// What the rest of the program sees of the SIMD code, which is compiled once for each instruction set.
//
// The linker keeps one copy of an inline function, and might keep the one with AVX-512 in it. So that code is handed
// plain pointers, uses no containers, and keeps all that it defines in its set's own namespace.

#include "backends/cpu/samples.hpp"
#include "sampling/kernel/walker.hpp"

namespace kiln::cpu {

inline constexpr u32 batch_stride = batch_capacity + vector_slack;

/// Four numbers that one instruction moves.
struct alignas(16) Quad {
    float of[4];
};

/// The walkers of a WalkerBatch. Each stays at its index, and only lists of indices are sorted by xform.
struct BatchState {
    alignas(64) Quad points[batch_stride]; ///< x, y, z and colour.
    /// The bits of the floats Point::hidden and Walker::memory.
    alignas(64) u32 hidden[batch_stride], memories[max_memory_size][batch_stride];
    alignas(64) u32 states[batch_stride], increments[batch_stride];
    alignas(64) u32 rows[batch_stride], draws[batch_stride], xforms[batch_stride]; ///< Of the latest choice.
    u32 count;
    u16* lists;      ///< Room for batch_stride indices for each xform.
    u16** list_ends; ///< Where each xform's list ends.
};

/// A plan in the form that a kernel reads.
struct LaneTables {
    /// Each value fills a whole vector, aligned as one. The integer tables are followed by `vector_slack` entries.
    EvaluatorTables<float> evaluator;
    const StepSettings<double>* settings;
    const double* exact_values; ///< The xforms' records, for the variations that run in double precision.
    u32 memory_size;
    bool hides;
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
