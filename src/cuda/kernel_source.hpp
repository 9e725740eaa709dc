#pragma once

#include "engine/renderer.hpp"

#include <string>

namespace kiln::cuda {

inline constexpr const char* specialised_kernel_name = "iterate_flame";

/// An iteration kernel for one flame structure: which variations each xform has, and whether there are post affines,
/// a final xform, xaos, depth, weights, motion or doubles. None of the flame's numbers appear in it.
struct KernelSource {
    std::string text;
    std::size_t moment_bytes = 0; ///< The shared memory, ahead of its sink's, for each moment that a block holds.
};

/// `mode` must not be automatic. Tables that would take more than `most_table_bytes` for one moment stay in global
/// memory.
KernelSource specialise(const SamplePlan& plan, Mode mode, std::size_t most_table_bytes);

} // namespace kiln::cuda
