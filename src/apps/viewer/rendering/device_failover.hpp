#pragma once

#include "render/devices.hpp"
#include "util/error.hpp"

#include <atomic>
#include <mutex>

namespace kiln::viewer {

/// Picks between the viewer's two sets of defaults, such as qualities: those for a GPU and those for the CPU.
inline bool is_gpu(const Device& device) { return device.traits().has_own_memory; }

/// Hands out the device that the viewer started with until that fails, and from then on the CPU. Any thread may call
/// it.
class DeviceFailover {
public:
    /// `first` must outlive this object. `on_failure` hears the cause once, on the thread that met the failure.
    DeviceFailover(Device& first, int cpu_threads, std::function<void(const std::string&)> on_failure)
        : first_(first), cpu_threads_(cpu_threads), on_failure_(std::move(on_failure)) {}

    Device& current() const { return *current_; }

    /// Returns `work(current())`. If the first device fails meanwhile, the work is done again on the CPU.
    template <class Work> auto run(const Work& work) {
        Device& device = current();
        try {
            return work(device);
        } catch (const DeviceError& error) {
            if (&device != &first_) throw;
            std::call_once(has_failed_, [&] {
                cpu_ = open_device({Backend::cpu, cpu_threads_}).device;
                current_ = cpu_.get();
                on_failure_(error.what());
            });
        }
        return work(current());
    }

private:
    Device& first_;
    int cpu_threads_;
    std::function<void(const std::string&)> on_failure_;
    std::once_flag has_failed_;
    std::unique_ptr<Device> cpu_;
    std::atomic<Device*> current_ = &first_;
};

} // namespace kiln::viewer
