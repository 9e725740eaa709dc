#pragma once
// Palettes written as hex digits, in flame files and in flam3's file of numbered palettes.

#include "flame/flame.hpp"

namespace kiln {

/// The channels of one colour. `padded_rgb` has an unused byte before red.
enum class HexLayout { rgb, rgba, padded_rgb };

/// The digits may have any white space among them, or be padded with spaces as flam3 writes them. Throws InputError.
Palette parse_hex_palette(std::string_view text, HexLayout layout, const Location& where);

/// The path that $flam3_palettes names, or else where flam3 installs its palettes. The file need not exist.
std::string flam3_palette_file();

/// One of flam3's palettes, with `hue` turns added to each colour. Throws InputError if there is no such palette.
Palette numbered_palette(int number, double hue, const Location& where);

} // namespace kiln
