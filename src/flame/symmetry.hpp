#pragma once

#include "flame/flame.hpp"

#include <cstdint>
#include <vector>

namespace kiln {

/// The xforms that give a flame |kind|-fold rotational symmetry, with a mirror if `kind` is negative.
/// Each has weight 1. There are none for 0 and 1.
std::vector<Xform> symmetry_xforms(int kind);

/// A kind of symmetry, drawn from 32 random bits with flam3's odds.
int random_symmetry(std::uint32_t bits);

} // namespace kiln
