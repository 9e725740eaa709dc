#pragma once
// Gives a few keys the same xforms and variations, so that their numbers can be blended one by one.

#include "flame/animation/key.hpp"

#include <span>

namespace kiln {

/// The xform at one position, in each key.
struct AlignedXform {
    std::vector<Xform> keys; ///< These list the same variations in the same order, and have xaos rows of one length.
    std::vector<bool> is_padding; ///< For each key, whether it lacks this xform, so that one of weight 0 stands in.

    /// For each variation and key, whether the key lacks the variation.
    std::vector<std::vector<bool>> is_absent;
    /// For each variation, whether its weight and then each parameter is a switch, which takes the nearest key's value.
    std::vector<std::vector<bool>> switches;
};

struct AlignedXforms {
    std::vector<AlignedXform> xforms, final_xforms;
};

/// Whether a variation of weight 0 still acts, so that it differs from one that is absent.
inline bool runs_weightless_variations(Look look) { return values_of(look).app == SourceApp::jwildfire; }

/// One layer of each of a few keys.
struct KeyLayers {
    std::span<const Key* const> keys;
    std::size_t index;             ///< The layer's index in each key.
    std::span<const Layer> layers; ///< Each key's layer, after any motion.
};

/// A `legacy` blend leaves parameters and padding xforms as they are.
AlignedXforms align_xforms(const KeyLayers& source, bool legacy);

} // namespace kiln
