#pragma once

#include "flame/animation/alignment.hpp"
#include "flame/animation/blend.hpp"

namespace kiln {

/// The blend from one key to the next. All that does not depend on the time is worked out once.
class Segment {
public:
    /// Two keys blend linearly, and four smoothly from the second to the third.
    /// They must have the same number of layers. With a `motion_phase`, their <motion> elements are applied first.
    explicit Segment(std::span<const Key* const> keys, std::optional<double> motion_phase = {});

    /// `x` runs from 0 to 1. Two keys may stagger their xforms, and spin them by `spin` turns before blending.
    Flame at(double x, double stagger, std::optional<double> spin = {}) const;

private:
    struct LayerBlend {
        std::vector<Layer> keys;
        AlignedXforms xforms;
        PaletteBlender palettes;
    };

    Layer blend_layer(const LayerBlend& blend, const BlendWeights& weights, double x, double stagger,
                      std::optional<double> spin) const;
    Xform blend_xform(const AlignedXform& aligned, const BlendWeights& weights, std::optional<double> spin,
                      bool is_final) const;

    BlendRules rules_;
    Look look_;
    std::vector<Flame> settings_; ///< The keys' flames, with their layers moved to `layers_`.
    std::vector<LayerBlend> layers_;
};

} // namespace kiln
