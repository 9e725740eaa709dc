#pragma once

#include "flame/flame.hpp"

namespace kiln {

/// Changes the picture's size and keeps its horizontal field of view.
inline void resize(Flame& flame, int width, int height) {
    if (flame.camera.width > 0) flame.camera.scale *= double(width) / flame.camera.width;
    flame.camera.width = width;
    flame.camera.height = height;
}

} // namespace kiln
