#pragma once
// What only CUDA's driver can do. It is reached through the runtime, so that Kiln starts on machines without one.

#include <cuda.h>

#include <memory>

namespace kiln::lab {

CUcontext current_context();

/// Null if the device grants no compression.
std::shared_ptr<void> allocate_compressible_memory(std::size_t bytes);

} // namespace kiln::lab
