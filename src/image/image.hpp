#pragma once

#include "util/kernel/portable.hpp"

#include <vector>

namespace kiln {

/// What a channel of a pixel is.
enum class Depth {
    eight,   ///< A byte, ready for display. Alpha is straight.
    sixteen, ///< Likewise from 0 to 65,535, in the machine's byte order.
    half,    ///< A 16-bit float, linear in the display's light, with white at 1. Alpha is premultiplied.
};

KILN_HD constexpr std::size_t pixel_bytes(Depth depth) { return depth == Depth::eight ? 4 : 8; }

/// RGBA, top row first.
struct Image {
    int width = 0, height = 0;
    std::vector<u8> rgba;
    Depth depth = Depth::eight;

    std::size_t row_bytes() const { return width * pixel_bytes(depth); }
};

Image blank_image(int width, int height, Depth depth);

} // namespace kiln
