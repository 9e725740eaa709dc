#pragma once

#include "engine/renderer.hpp"

#include <string>

namespace kiln::cuda {

inline constexpr const char* specialised_kernel_name = "iterate_flame";

/// An iteration kernel for one flame structure: which variations each xform has, and whether there are post affines,
/// a final xform, xaos, depth or weights. None of the flame's numbers appear in it.
struct KernelSource {
    std::string text;
    std::size_t table_bytes = 0; ///< Of shared memory, which the kernel takes before its sink's.
};

/// `mode` must not be automatic. Tables that would take more than `most_table_bytes` stay in global memory.
KernelSource specialise(const SamplePlan& plan, Mode mode, std::size_t most_table_bytes);

} // namespace kiln::cuda
