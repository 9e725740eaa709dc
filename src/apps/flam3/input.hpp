#pragma once

#include "flame/io/read.hpp"

#include <vector>

namespace kiln::flam3 {

/// Opens the file that the variable `in` names, or else standard input.
FlameFile open_input();

/// Converts any program's flame to one of flam3's, with flam3's look and a palette of 256 colours.
Flame as_flam3(Flame flame);

/// Reads all of a file's flames through as_flam3(). Like flam3, it shifts each `rotate` to within 180° of the last.
std::vector<Flame> flames_of(const FlameFile& file);

} // namespace kiln::flam3
