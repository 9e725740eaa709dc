#pragma once

#include "flame/flame.hpp"

namespace kiln {

/// Changes the picture's size and keeps its horizontal field of view.
inline void resize(Flame& flame, int width, int height) {
    if (flame.width > 0) flame.scale *= double(width) / flame.width;
    flame.width = width;
    flame.height = height;
}

} // namespace kiln
