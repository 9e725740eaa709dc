#pragma once

#include "flame/animation/weights.hpp"
#include "flame/flame.hpp"

namespace kiln {

using Affines = std::array<Affine<double>, max_blended_keys>;

/// For each axis, the angle at which a turn begins that neither of two keys' angles may leave.
using TurnStarts = std::array<double, 2>;

/// Both axes turned, and the offset as it was.
Affine<double> spun(const Affine<double>& affine, double turns);

/// Which parts of an xform's affine a loop turns. Only Fractorium's flames turn offsets, or a final xform.
struct SpunParts {
    SpunParts(const Xform& xform, bool is_final, SourceApp app);
    Affine<double> applied_to(Affine<double> affine, double turns) const;

    bool axes, offset;
};

void spin_xforms(Flame& flame, double turns);

/// Keeps the blend of two xforms from jumping as the one that spins passes the one that does not.
TurnStarts turn_starts(const Affines& before_spinning, std::size_t spinning);

/// `log` blends each axis by its angle and the logarithm of its length, the short way round unless there are `starts`.
Affine<double> blend_affines(const Affines& affines, const BlendWeights& weights, AffineBlend rule,
                             const std::optional<TurnStarts>& starts = {});

} // namespace kiln
