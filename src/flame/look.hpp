#pragma once

#include "flame/flame.hpp"

namespace kiln {

/// Whose picture to draw. The three programs draw the same file a little differently (docs/rendering.md).
enum class Look { flam3, apophysis, fractorium };

} // namespace kiln
