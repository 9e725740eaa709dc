#pragma once
// Blends all of a flame but its xforms and palette.

#include "flame/animation/weights.hpp"
#include "flame/look.hpp"

#include <span>

namespace kiln {

/// Gives the keys' curves the same numbers of points, keeping their effect.
void align_curves(std::span<Flame> keys);

/// A setting that cannot be blended is taken from the first key if flam3 has it, and otherwise from the nearest key.
/// A value that would leave the range that can be rendered is clamped.
Flame blend_settings(std::span<const Flame> keys, const BlendWeights& weights, Look look);

} // namespace kiln
