#pragma once
// Opening a GPU. Needs no CUDA header, and also exists in builds without CUDA, where it finds no GPU.

#include "picture/device.hpp"

#include <filesystem>
#include <limits>

namespace kiln::cuda {

/// Caps on what a GPU is allowed to use, so that the paths of smaller cards can run on a large one.
struct Limits {
    std::size_t shared_bytes = std::numeric_limits<std::size_t>::max(); ///< Per multiprocessor.
    std::size_t memory_bytes = std::numeric_limits<std::size_t>::max(); ///< For one renderer.
    bool vector_atomics = true;
};

/// Why no GPU can be used, as a clause such as "no GPU was found"; empty if one can.
std::string why_no_gpu(int index = 0);

/// 0 without a driver.
int gpu_count();

/// Throws Error if there is none. A process uses one GPU, so it is also an error to open one and then another.
std::unique_ptr<Device> open_gpu(const Limits& limits = {}, int index = 0);

} // namespace kiln::cuda
