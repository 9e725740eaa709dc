#pragma once

#include "flame/flame.hpp"

#include <vector>

namespace kiln {

/// Settings that the user gave in place of the file's, and so needs no advice on.
struct Chosen {
    bool size = false, quality = false;
};

/// Warnings about a flame that will render as saved but probably not as hoped:
/// a preview's size or quality, or no palette.
std::vector<Warning> advice(const Flame& flame, Chosen chosen = {});

} // namespace kiln
