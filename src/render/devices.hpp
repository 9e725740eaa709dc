#pragma once

#include "backends/device.hpp"
#include "render/interface/options.hpp"

namespace kiln {

struct OpenedDevice {
    std::unique_ptr<Device> device;
    std::string notice; ///< Why the CPU renders although the back end was automatic; otherwise empty.
};

/// Throws Error if CUDA is asked for and the GPU cannot be used, or if there are GPUs and none has the given number.
OpenedDevice open_device(const DeviceOptions& options = {});

} // namespace kiln
