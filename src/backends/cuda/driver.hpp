#pragma once
// Calls into NVIDIA's driver. It is opened by name, so that Kiln starts on machines without one.

#include "backends/cuda/faults.hpp"

#include <cuda.h>

namespace kiln::cuda {

bool driver_is_installed();

/// Throws DeviceError if there is no driver, or if it lacks the function.
void* driver_function(const char* name);

/// The driver and the runtime give their errors the same numbers.
inline void check(CUresult status, std::string_view doing) { check(cudaError_t(status), doing); }

} // namespace kiln::cuda

// cuda.h renames some functions to their latest versions, so a name must be expanded before it is quoted.
#define KILN_QUOTED(name) #name
#define KILN_DRIVER(name) reinterpret_cast<decltype(&(name))>(kiln::cuda::driver_function(KILN_QUOTED(name)))
