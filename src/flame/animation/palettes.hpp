#pragma once

#include "flame/animation/weights.hpp"
#include "flame/look.hpp"
#include "flame/palette.hpp"

#include <span>

namespace kiln {

/// The palettes of a few keys, converted once so that each blend of them is quick.
class PaletteBlender {
public:
    /// Shorter palettes are stretched to the longest.
    PaletteBlender(std::span<const Layer> keys, const BlendRules& rules, Look look);

    Palette blend(const BlendWeights& weights) const;

private:
    BlendRules rules_;
    std::vector<Palette> palettes_; ///< One palette for each key, or just one if they are all the same.
    std::vector<std::vector<Hsv>> hsv_;
};

} // namespace kiln
