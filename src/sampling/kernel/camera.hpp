#pragma once
// From a point of the flame to a position on the histogram, in cells.

#include "sampling/kernel/random.hpp"
#include "sampling/kernel/xform.hpp"

namespace kiln {

/// Apophysis's and Fractorium's 3D view.
template <class Real> struct DepthCamera {
    Real yaw_cos = 1, yaw_sin = 0, pitch_cos = 1, pitch_sin = 0;
    Real height = 0, perspective = 0;
    Real blur = 0;                     ///< Depth of field: the blur's radius per unit of depth, at the origin.
    Real blur_by_x = 0, blur_by_y = 0; ///< How that radius grows with the squares of the coordinates.

    KILN_HD Vec2<Real> operator()(const Point<Real>& point, Random<Real>& random, bool blurs) const {
        const auto [x, y] = point.position;
        const Real ahead = fma(y, yaw_cos, -x * yaw_sin), up = point.z - height;
        const Real depth = fma(ahead, pitch_sin, up * pitch_cos);
        Vec2<Real> seen{fma(x, yaw_cos, y * yaw_sin), fma(ahead, pitch_cos, -up * pitch_sin)};
        if (blurs) {
            const Real radius = depth * fma(blur_by_x * seen.x, seen.x, fma(blur_by_y * seen.y, seen.y, blur));
            const Real distance = radius * random.uniform();
            seen = seen + from_polar(distance, Real(tau) * random.uniform());
        }
        return reciprocal(fma(-perspective, depth, Real(1))) * seen;
    }
};

/// Adds the splat's Box-Muller offset, and the rounds that serve as arithmetic load. Both fork the walker's stream,
/// so neither changes its orbit.
template <class Real>
KILN_HD Vec2<Real> jittered(Vec2<Real> position, const Random<Real>& walker, Real jitter, u32 rounds, Real zero) {
    Random<Real> offset{walker.stream.fork(0x2545f491U), true}, load{walker.stream.fork(0x4f6cdd1dU), true};
    Vec2<Real> sum{Real(0), Real(0)};
    for (u32 round = 0; round < rounds; ++round) sum = sum + load.normals();
    // The compiler cannot know that `zero` is, so it has to make every draw.
    return position + jitter * offset.normals() + zero * sum;
}

} // namespace kiln
