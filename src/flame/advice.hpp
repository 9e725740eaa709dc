#pragma once

#include "flame/flame.hpp"

#include <string>
#include <vector>

namespace kiln {

/// Settings that the user gave in place of the file's, and so needs no advice on.
struct Chosen {
    bool size = false, quality = false;
};

/// Warnings, with file and line, about a flame that will render as saved but probably not as hoped:
/// a preview's size or quality, or no palette.
std::vector<std::string> advice(const Flame& flame, Chosen chosen = {});

} // namespace kiln
