#pragma once

#include <memory>
#include <optional>

namespace kiln {

class SharedDevice;

/// Bytes in the memory of the device that rendered them. Copies share the bytes, and may outlive the Renderer.
class DeviceBytes {
public:
    /// An address for CUDA's calls and kernels if there is a gpu(), and otherwise an ordinary one. No work is pending.
    void* data() const { return memory_.get(); }
    std::size_t size() const { return size_; }
    /// The number of the GPU; empty for the host's memory.
    std::optional<int> gpu() const;
    /// Copies size() bytes to the host.
    void copy_to(void* on_host) const;

    /// For Kiln's own code. `memory` is of `device`.
    DeviceBytes(std::shared_ptr<SharedDevice> device, std::shared_ptr<void> memory, std::size_t size);

private:
    std::shared_ptr<SharedDevice> gpu_; ///< Null for the host's memory.
    std::shared_ptr<void> memory_;
    std::size_t size_;
};

} // namespace kiln
