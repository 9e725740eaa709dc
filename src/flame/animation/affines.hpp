#pragma once

#include "flame/animation/weights.hpp"
#include "flame/flame.hpp"

namespace kiln {

using Affines = std::array<Affine<double>, max_blended_keys>;

/// For each axis, the start of the range of one whole turn in which both keys' angles are taken.
using TurnStarts = std::array<double, 2>;

/// Which parts of an xform's affine a loop turns. Only Fractorium's flames turn offsets, or a final xform.
struct SpunParts {
    SpunParts(const Xform& xform, bool is_final, SourceApp app);
    Affine<double> applied_to(const Affine<double>& affine, double turns) const;

    bool axes, offset;
};

void spin_xforms(Flame& flame, double turns);

/// The ranges of angles that keep the blend of two xforms from jumping as the one that spins passes the one that does
/// not. `spinning` is the index of the key that spins.
TurnStarts turn_starts(const Affines& before_spinning, std::size_t spinning);

/// `log` blends each axis by its angle and the logarithm of its length, the short way round unless there are `starts`.
Affine<double> blend_affines(const Affines& affines, const BlendWeights& weights, AffineBlend rule,
                             const std::optional<TurnStarts>& starts = {});

} // namespace kiln
