#pragma once
// Gives a few keys the same xforms and variations, so that their numbers can be blended one by one.

#include "flame/animation/key.hpp"

#include <span>

namespace kiln {

/// The xform at one position, in each key.
struct AlignedXform {
    std::vector<Xform> keys;      ///< All list the same variations in the same order, and xaos rows of one length.
    std::vector<bool> is_padding; ///< For each key: it has no xform here, and one stands in that draws nothing.

    /// For each variation, whether its weight and then each parameter is a switch, which takes the nearest key's value.
    std::vector<std::vector<bool>> switches;
};

struct AlignedXforms {
    std::vector<AlignedXform> xforms;
    std::optional<AlignedXform> final_xform;
};

/// `flames` are the keys' own, or those after motion. A `legacy` blend leaves parameters and pads as they are.
AlignedXforms align_xforms(std::span<const Key* const> keys, std::span<const Flame> flames, bool legacy);

} // namespace kiln
