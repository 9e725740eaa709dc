#pragma once

#include "apps/viewer/live/device_tools.hpp"
#include "apps/viewer/model/scene.hpp"

#include <vector>

namespace kiln::viewer {

/// RGBA, top row first.
struct FrameLayer {
    DeviceArray<u32> on_device;
    std::vector<u32> copy;       ///< Of a GPU's pixels, for a window that cannot reach them.
    const u32* pixels = nullptr; ///< On the host or on the GPU, as the frame's `on_host` says.
};

namespace layer {
enum : std::size_t { chosen, rival, loss, count };
}

/// A developed picture, on its way from the render thread to the window.
struct Frame {
    const Device* device = nullptr; ///< The device whose memory the layers hold.
    Scene scene;
    int width = 0, height = 0;
    ViewCamera camera; ///< For these pixels, which may be coarser than the window's.
    std::array<FrameLayer, layer::count> layers;
    std::array<Statistics, 2> statistics; ///< Of the chosen mode and its rival.
    bool draft = false;
    bool finished = false;

    bool on_host() const { return scene.through_host || device->backend() == Backend::cpu; }
    std::size_t layers_used() const { return scene.rival ? layers.size() : 1; }
};

/// Which of a scene's two modes the loss map is of.
inline int mapped_side(const Scene& scene) { return scene.rival == Mode::racy && scene.mode != Mode::racy ? 1 : 0; }

} // namespace kiln::viewer
