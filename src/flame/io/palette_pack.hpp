#pragma once
// Reads files that hold many palettes.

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
/// Throws InputError, with the line, if the file has a fault or no palette.
PalettePack parse_palette_pack(std::string_view bytes, const std::string& name);
PalettePack read_palette_pack(const std::filesystem::path& path);

/// The palettes that come with Kiln.
const PalettePack& own_palettes();

} // namespace kiln
