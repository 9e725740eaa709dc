#pragma once
// CUDA's errors as messages that say what to do.

#include "util/error.hpp"

#include <cuda_runtime_api.h>

#include <string_view>

namespace kiln::cuda {

/// CUDA's own words and number for an error, followed by the remedy if one is known.
std::string describe_fault(cudaError_t status);

/// Throws DeviceError unless the call succeeded. `doing` completes "the GPU failed while ...".
void check(cudaError_t status, std::string_view doing);

} // namespace kiln::cuda
