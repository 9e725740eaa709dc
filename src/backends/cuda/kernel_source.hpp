#pragma once

#include "backends/histogram_builder.hpp"

#include <string>

namespace kiln::cuda {

inline constexpr const char* specialised_kernel_name = "iterate_flame";

/// An iteration kernel for one flame structure: which variations each xform has, and whether there are post affines,
/// a final xform, xaos, depth, weights, motion or doubles. None of the flame's numbers appear in it.
struct KernelSource {
    std::string text;
    std::size_t table_bytes = 0; ///< Of shared memory, which the kernel takes ahead of a batch.
};

/// Whether the flame has enough kinds of xform to gain from rare_choice.hpp. It decides samples, so it is the same for
/// the general kernel.
bool shares_rare_choices(const SamplePlan& plan);

/// Whether the moments differ in their weights or xaos. If not, they share one choice table.
bool choices_move(const SamplePlan& plan);

/// `mode` must not be automatic. A block holds the tables of `block_time_samples` moments, unless they would take more
/// than `max_table_bytes`; then they stay in global memory.
KernelSource specialise(const SamplePlan& plan, Mode mode, std::size_t max_table_bytes, u32 block_time_samples = 1);

} // namespace kiln::cuda
