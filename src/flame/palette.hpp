#pragma once

#include "flame/flame.hpp"

#include <string_view>

namespace kiln {

/// The hue is in turns.
struct Hsv {
    double hue, saturation, value;
};

Hsv to_hsv(const Rgba& colour);
/// Any hue will do. The result is opaque.
Rgba to_rgb(const Hsv& colour);

/// FLAM3H's correction: adds to each hue, and multiplies each saturation and value. Saturation stops at 1.
void correct_colours(Palette& palette, const Hsv& correction);

enum class HexLayout { rgb, rgba, padded_rgb };

/// Colours from groups of hex digits, with any white space, or padded with spaces as flam3 writes them.
/// Throws InputError at `where`.
Palette parse_hex_palette(std::string_view text, HexLayout layout, const Location& where);

/// The file that $flam3_palettes names, or else where flam3 installs its palettes. It need not exist.
std::string flam3_palette_file();

/// One of flam3's palettes with its hue turned.
/// Throws InputError at `where` if the file or the number is missing.
Palette numbered_palette(int number, double hue, const Location& where);

/// Whether every entry is transparent black, as in a flame whose file gives no palette.
bool is_absent(const Palette& palette);

} // namespace kiln
