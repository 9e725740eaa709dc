#pragma once

#include "backends/cuda/strategy.hpp"

#include <string>

namespace kiln::cuda {

inline constexpr const char* specialised_kernel_name = "iterate_flame";

/// An iteration kernel for one flame structure: which variations each xform has, and whether there are post affines,
/// a final xform, xaos, depth, weights, motion or doubles. None of the flame's numbers appear in it.
struct KernelSource {
    std::string text;
    std::size_t table_bytes = 0; ///< Of shared memory, which the kernel takes ahead of a batch.
};

/// Whether the time samples differ in their weights or xaos. If not, they share one choice table.
bool choices_move(const SamplePlan& plan);

/// A block holds its time samples' tables in shared memory, unless they would take more than strategy.table_bytes().
KernelSource specialise(const PlanPart& part, const Strategy& strategy);

} // namespace kiln::cuda
