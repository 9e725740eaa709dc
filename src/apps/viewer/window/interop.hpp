#pragma once

#include "apps/viewer/window/texture.hpp"

#include <memory>
#include <span>

namespace kiln::viewer {

/// Copies pictures from CUDA's memory into GL textures without leaving the GPU. Used on the window's thread.
class Interop {
public:
    struct Copy {
        const void* pixels;
        const Texture* texture;
    };

    virtual ~Interop() = default;

    /// Queues the copies, which later GL commands wait for and the host does not. Throws Error.
    virtual void copy(std::span<const Copy> copies) = 0;
    /// Returns once the pixels of the last copies may be changed.
    virtual void finish() = 0;
    /// Call this before deleting any texture that was copied into.
    virtual void release_textures() = 0;
};

/// Throws Error, saying why, unless the current GL context is on the GPU that renders.
std::unique_ptr<Interop> make_interop();

} // namespace kiln::viewer
