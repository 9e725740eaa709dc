#pragma once

#include "apps/viewer/rendering/device_tools.hpp"
#include "apps/viewer/rendering/view_spec.hpp"

#include <vector>

namespace kiln::viewer {

/// RGBA, top row first.
struct PixelBuffer {
    DeviceArray<u32> on_device;
    std::vector<u32> copy;       ///< Of a GPU's pixels, for a window that cannot reach them.
    const u32* pixels = nullptr; ///< On the host or on the GPU, as the frame's `on_host` says.
};

namespace layer {
enum : std::size_t { chosen, rival, loss, count };
}

/// A developed picture, on its way from the render thread to the window.
struct LivePicture {
    const Device* device = nullptr; ///< The device whose memory the layers hold.
    ViewSpec spec;
    int width = 0, height = 0;
    ViewCamera camera; ///< For these pixels, which may be coarser than the window's.
    std::array<PixelBuffer, layer::count> layers;
    std::array<Statistics, 2> statistics; ///< Of the chosen mode and its rival.
    bool draft = false;
    bool finished = false;

    bool on_host() const { return spec.through_host || device->backend() == Backend::cpu; }
    std::size_t buffers_used() const { return spec.rival ? layers.size() : 1; }
};

/// Which of a scene's two modes the loss map is of.
inline int mapped_side(const ViewSpec& spec) { return spec.rival == Mode::racy && spec.mode != Mode::racy ? 1 : 0; }

} // namespace kiln::viewer
