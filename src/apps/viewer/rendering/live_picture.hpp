#pragma once

#include "apps/viewer/rendering/view_spec.hpp"
#include "backends/device.hpp"

namespace kiln::viewer {

/// An array in a device's memory, which only ever grows.
template <class T> class DeviceArray {
public:
    /// The contents are lost if the array has to grow.
    T* reserve(Device& device, std::size_t count) {
        if (count <= capacity_) return data();
        *this = {};
        memory_ = device.allocate(count * sizeof(T), "the viewer's picture");
        capacity_ = count;
        return data();
    }
    T* data() const { return static_cast<T*>(memory_.get()); }

private:
    std::shared_ptr<void> memory_;
    std::size_t capacity_ = 0;
};

/// RGBA pixels, top row first.
struct PixelBuffer {
    DeviceArray<u32> on_device;
    std::vector<u32> host_copy;  ///< Filled only if the window cannot reach a GPU's memory.
    const u32* pixels = nullptr; ///< Points into the host's memory or the GPU's, as LivePicture::on_host() says.
};

/// Indices into LivePicture::buffers: the chosen mode's picture, the rival's, and the loss map.
namespace buffer {
enum : std::size_t { chosen, rival, loss, count };
}

/// The counts of a square of the picture's pixels, row by row. Those outside the picture are 0.
struct CountsPatch {
    static constexpr int side = 5;
    std::array<PixelCounts, std::size_t(side) * side> pixels;

    const PixelCounts& centre() const { return pixels[pixels.size() / 2]; }
};

/// A tone-mapped picture on its way from the render thread to the window.
struct LivePicture {
    const Device* device = nullptr; ///< The device that owns the buffers' memory.
    ViewSpec spec;
    int width = 0, height = 0; ///< A draft is smaller than the window.
    ViewCamera camera;         ///< Maps the plane to this picture's pixels.
    std::array<PixelBuffer, buffer::count> buffers;
    std::array<Statistics, 2> statistics; ///< The figures of the chosen mode and of its rival.
    bool draft = false, finished = false;

    bool on_host() const { return spec.through_host || !device->traits().has_own_memory; }
    std::size_t buffers_used() const { return spec.rival ? buffers.size() : 1; }
};

} // namespace kiln::viewer
