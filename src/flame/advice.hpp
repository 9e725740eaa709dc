#pragma once

#include "flame/flame.hpp"

#include <vector>

namespace kiln {

/// Which of the file's settings the user has replaced. Those get no advice.
struct Chosen {
    bool size = false, quality = false;
};

/// Warnings about a flame that will render as saved but probably not as hoped:
/// a preview's size or quality, or no palette.
std::vector<Warning> advice(const Flame& flame, Chosen chosen = {});

/// What the flame's drawn layers hold, such as "5 xforms and a final one in 2 layers".
std::string summary_of_xforms(const Flame& flame);

} // namespace kiln
