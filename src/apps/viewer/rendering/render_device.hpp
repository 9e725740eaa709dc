#pragma once

#include "backends/device.hpp"
#include "util/error.hpp"

#include <atomic>
#include <mutex>
#include <vector>

namespace kiln::viewer {

/// The device that the viewer renders on: the one that it started with until that is lost, and from then on the CPU.
/// Any thread may call it.
class RenderDevice {
public:
    /// `first` must outlive this. `wake` is called, from any thread, when take_warnings() has something new.
    RenderDevice(Device& first, int cpu_threads, std::function<void()> wake);

    Device& current() const { return *current_; }

    /// Returns `work(current())`. If the device is lost meanwhile, the work is done again on the CPU.
    template <class Work> auto run(const Work& work) {
        Device& device = current();
        try {
            return work(device);
        } catch (const DeviceError& error) {
            if (&device == replacement()) throw;
            replace(error.what());
        }
        return work(current());
    }

    /// The messages for the user that have come since the last call.
    std::vector<std::string> take_warnings();

private:
    /// The first device keeps a share of this, because it may warn until it is closed.
    struct Warnings {
        void add(const std::string& message);

        std::function<void()> wake;
        std::mutex mutex;
        std::vector<std::string> messages;
    };

    /// Null until the first device is lost.
    const Device* replacement() const;
    void replace(const std::string& reason);

    int cpu_threads_;
    std::shared_ptr<Warnings> warnings_ = std::make_shared<Warnings>();
    mutable std::mutex mutex_;
    std::unique_ptr<Device> replacement_;
    std::atomic<Device*> current_;
};

} // namespace kiln::viewer
