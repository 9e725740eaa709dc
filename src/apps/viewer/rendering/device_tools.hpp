#pragma once

#include "apps/viewer/rendering/loss.hpp"
#include "backends/device.hpp"

namespace kiln::viewer {

/// What the viewer does itself in the memory of the device that renders. Every call returns when it is done.
class DeviceTools {
public:
    virtual ~DeviceTools() = default;

    virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
    virtual void download(void* host, const void* device, std::size_t bytes) = 0;
    virtual void run(const CountPixels& job) = 0;
    virtual void run(const PaintLoss& job) = 0;
};

std::unique_ptr<DeviceTools> make_device_tools(Backend backend);
std::unique_ptr<DeviceTools> make_gpu_tools();

/// An array in that memory, which only ever grows.
template <class T> class DeviceArray {
public:
    /// If it has to grow, the contents are lost.
    T* reserve(DeviceTools& tools, std::size_t count) {
        if (count > capacity_) {
            *this = {};
            memory_ = tools.allocate(count * sizeof(T));
            capacity_ = count;
        }
        return data();
    }
    T* data() const { return static_cast<T*>(memory_.get()); }

private:
    std::shared_ptr<void> memory_;
    std::size_t capacity_ = 0;
};

} // namespace kiln::viewer
