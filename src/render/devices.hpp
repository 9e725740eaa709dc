#pragma once

#include "backends/device.hpp"

#include <optional>

namespace kiln {

struct OpenedDevice {
    std::unique_ptr<Device> device;
    std::string notice; ///< For the caller to say once, if a GPU was hoped for and the CPU renders. Otherwise empty.
};

/// Without a back end, the GPU if it can be used and else the CPU. 0 threads means all cores.
/// Throws Error if CUDA is asked for and the GPU cannot be used, or if there are GPUs and none has that number.
OpenedDevice open_device(std::optional<Backend> backend, int threads = 0, int gpu = 0);

} // namespace kiln
