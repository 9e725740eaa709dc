#pragma once

#include "render/device_bytes.hpp"
#include "render/devices.hpp"

#include <atomic>
#include <mutex>

namespace kiln {

/// A renderer's device, which stays open for as long as any of its results is in the device's memory.
class SharedDevice : public std::enable_shared_from_this<SharedDevice> {
public:
    explicit SharedDevice(const DeviceOptions& options);
    /// Uses a device that outlives this object and all results.
    explicit SharedDevice(Device& borrowed) : device_(borrowed) {}

    Device& device() const { return device_; }
    const std::string& notice() const { return opened_.notice; }
    std::optional<int> gpu() const;
    /// The warnings that the device has given since the last call.
    std::vector<std::string> take_warnings();

    /// Memory for a result. It counts among kept_bytes() until it is freed.
    std::shared_ptr<void> allocate(std::size_t bytes, std::string_view purpose);
    std::size_t kept_bytes() const { return *kept_bytes_; }
    /// A copy of bytes from the host's memory or the device's.
    DeviceBytes copy_of(const void* from, std::size_t bytes, std::string_view purpose);

private:
    /// Declared before the device, whose threads may add warnings until it is destroyed.
    std::mutex mutex_;
    std::vector<std::string> warnings_;
    OpenedDevice opened_; ///< Empty if the device is borrowed.
    Device& device_;
    int gpu_ = 0;
    std::shared_ptr<std::atomic<std::size_t>> kept_bytes_ = std::make_shared<std::atomic<std::size_t>>();
};

} // namespace kiln
