#pragma once

#include "flame/io/read.hpp"

#include <vector>

namespace kiln::flam3 {

/// The file that `in` names, or else standard input.
FlameFile open_input();

/// Makes any program's flame one of flam3's, with its look and its 256 colours.
Flame as_flam3(Flame flame);

/// All of them, adopted, with `rotate` moved as flam3 moves it on loading.
std::vector<Flame> flames_of(const FlameFile& file);

} // namespace kiln::flam3
