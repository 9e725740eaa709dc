#pragma once
// Blends all of a flame but its xforms and palette.

#include "flame/animation/weights.hpp"
#include "flame/flame.hpp"

#include <span>

namespace kiln {

/// Gives the keys' curves the same numbers of points, keeping their effect.
void align_curves(std::span<Flame> keys);

/// What cannot be blended is the first key's where flam3 has the setting, and the nearest key's otherwise.
/// A value that would overshoot what can be rendered stops short of that.
Flame blend_settings(std::span<const Flame> keys, const BlendWeights& weights);

} // namespace kiln
