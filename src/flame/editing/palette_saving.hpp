#pragma once

#include "flame/io/palette_pack.hpp"

namespace kiln::editing {

/// Adds palettes to the end of a pack in Ultra Fractal's format, which Apophysis, Fractorium and JWildfire read too.
/// The file is made if there is none. Throws Error, and changes nothing, if it holds anything but such a pack.
void add_to_palette_pack(const std::filesystem::path& path, const PalettePack& palettes);

} // namespace kiln::editing
