#include "render/device_bytes.hpp"

#include "render/shared_device.hpp"

#include <cstring>

namespace kiln {

DeviceBytes::DeviceBytes(std::shared_ptr<SharedDevice> device, std::shared_ptr<void> memory, std::size_t size)
    : gpu_(device->gpu() ? std::move(device) : nullptr), memory_(std::move(memory)), size_(size) {}

std::optional<int> DeviceBytes::gpu() const { return gpu_ ? gpu_->gpu() : std::nullopt; }

void DeviceBytes::copy_to(void* on_host) const {
    if (gpu_)
        gpu_->device().copy(on_host, data(), size_);
    else
        std::memcpy(on_host, data(), size_);
}

} // namespace kiln
