#include "render/shared_device.hpp"

#include <utility>

namespace kiln {

SharedDevice::SharedDevice(const DeviceOptions& options)
    : opened_(open_device(options)), device_(*opened_.device), gpu_(options.gpu) {
    device_.on_warning([this](const Warning& warning) {
        const std::scoped_lock lock(mutex_);
        warnings_.push_back(warning.text());
    });
}

std::optional<int> SharedDevice::gpu() const {
    return device_.traits().has_own_memory ? std::optional(gpu_) : std::nullopt;
}

std::vector<std::string> SharedDevice::take_warnings() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(warnings_, {});
}

std::shared_ptr<void> SharedDevice::allocate(std::size_t bytes, std::string_view purpose) {
    std::shared_ptr<void> memory = device_.allocate(bytes, purpose);
    void* const address = memory.get();
    *kept_bytes_ += bytes;
    return {address, [owner = std::move(memory), kept = kept_bytes_, bytes](void*) { *kept -= bytes; }};
}

DeviceBytes SharedDevice::copy_of(const void* from, std::size_t bytes, std::string_view purpose) {
    DeviceBytes copy(shared_from_this(), allocate(bytes, purpose), bytes);
    device_.copy(copy.data(), from, bytes);
    return copy;
}

} // namespace kiln
