#pragma once
// Files of many palettes.

#include "flame/flame.hpp"

#include <filesystem>
#include <string_view>

namespace kiln {

struct NamedPalette {
    std::string name;
    Palette palette;
};

using PalettePack = std::vector<NamedPalette>;

/// Takes Ultra Fractal's gradients (.ugr, and Apophysis's .gradient) or flam3's XML. `name` is for messages.
/// Throws InputError, with the line, unless it holds at least one palette and no fault.
PalettePack parse_palette_pack(std::string_view bytes, const std::string& name);
PalettePack read_palette_pack(const std::filesystem::path& path);

/// Those that come with Kiln.
const PalettePack& own_palettes();

} // namespace kiln
