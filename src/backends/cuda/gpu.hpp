#pragma once
// Opening a GPU. Needs no CUDA header, and also exists in builds without CUDA, where it finds no GPU.

#include "backends/device.hpp"

#include <filesystem>
#include <limits>

namespace kiln::cuda {

/// Every card that Kiln runs on has at least this much shared memory in a multiprocessor.
inline constexpr std::size_t min_shared_bytes = 64 << 10;

/// Caps on what a GPU is allowed to use, so that the paths of smaller cards can run on a large one.
struct Limits {
    std::size_t shared_bytes = std::numeric_limits<std::size_t>::max(); ///< Per multiprocessor.
    std::size_t memory_bytes = std::numeric_limits<std::size_t>::max(); ///< For one HistogramBuilder.
    bool vector_atomics = true;
    int architecture = 0; ///< Compiles kernels for this one, such as 90 for sm_90, in place of the card's own.
};

/// Why the driver offers no such GPU that Kiln runs on, and what to do about it; empty if it offers one.
std::string why_no_gpu(int index = 0);

/// The number of GPUs, which is 0 without a working driver.
int gpu_count();

/// Throws DeviceError if the GPU is absent, full, taken or broken. A process uses one GPU, so opening one and then
/// another is an Error.
std::unique_ptr<Device> open_gpu(const Limits& limits = {}, int index = 0);

} // namespace kiln::cuda
