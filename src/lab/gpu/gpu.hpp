#pragma once
// The parts of the GPU's KernelRunner that need nvcc, CUDA's driver or CUPTI.

#include "lab/runner.hpp"

#include <functional>

namespace kiln::lab {

/// The __global__ function whose one argument is the struct that `kernel` holds.
const void* entry_point(const Kernel& kernel);

/// A __global__ function that takes an i64, and spins for that many clocks.
const void* waiting_kernel();

/// Returns null if the device grants no compression.
std::shared_ptr<void> allocate_compressible_memory(std::size_t bytes);

/// Returns each metric's value for each of the `kernels` that `launch` starts and waits for. Throws Error if CUPTI is
/// missing or refuses.
std::vector<std::vector<double>> read_counters(std::vector<const char*> metrics, std::size_t kernels,
                                               const std::function<void()>& launch);

} // namespace kiln::lab
