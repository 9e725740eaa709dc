#pragma once
// Gives a few keys the same xforms and variations, so that their numbers can be blended one by one.

#include "flame/animation/key.hpp"

#include <span>

namespace kiln {

/// The xform at one position, in each key.
struct AlignedXform {
    std::vector<Xform> keys; ///< These list the same variations in the same order, and have xaos rows of one length.
    std::vector<bool> is_padding; ///< For each key, whether it lacks this xform, so that one of weight 0 stands in.

    /// For each variation, whether its weight and then each parameter is a switch, which takes the nearest key's value.
    std::vector<std::vector<bool>> switches;
};

struct AlignedXforms {
    std::vector<AlignedXform> xforms, final_xforms;
};

/// `layers` are the keys' own, after any motion. A `legacy` blend leaves parameters and padding xforms as they are.
AlignedXforms align_xforms(std::span<const Key* const> keys, std::span<const Layer> layers, bool legacy);

} // namespace kiln
