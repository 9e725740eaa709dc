#pragma once
// What the experiments need and only CUDA's driver, not its runtime, can do.

#include <cuda.h>

#include <memory>

namespace kiln::lab {

CUcontext current_context();

/// Null if the device grants no compression.
std::shared_ptr<void> allocate_compressible_memory(std::size_t bytes);

} // namespace kiln::lab
