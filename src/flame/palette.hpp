#pragma once

#include "flame/flame.hpp"

namespace kiln {

/// A colour as hue, saturation and value. The hue is in turns.
struct Hsv {
    double hue, saturation, value;
};

Hsv to_hsv(const Rgba& colour);
/// The hue may lie outside 0 to 1. The result is opaque.
Rgba to_rgb(const Hsv& colour);

/// FLAM3H's correction: adds to each hue, and multiplies each saturation and value. Saturation stops at 1.
void correct_colours(Palette& palette, const Hsv& correction);

/// Whether every entry is transparent black, as in a flame whose file gives no palette.
bool is_absent(const Palette& palette);

} // namespace kiln
