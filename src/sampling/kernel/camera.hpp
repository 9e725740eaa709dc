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

/// A position that falls in no cell.
template <class Real> KILN_HD Real nowhere() { return Real(__builtin_bit_cast(float, ~0U)); }

/// JWildfire's 3D view.
template <class Real> struct SpaceCamera {
    SpaceAffine<Real> view;
    Real perspective, distance; ///< A point is divided by `distance - perspective * z`.
    Real blur;                  ///< Depth of field: the blur's radius for each unit of defocus().
    Real inverse_fade;          ///< One over the chance that a sample lands inside its circle of blur.
    Real sharp_depth;           ///< Without a focus, only what is beyond this depth is blurred.
    Vec3<Real> focus;
    Real focus_exponent, focus_ramp;

    KILN_HD Real defocus(Vec3<Real> seen, bool has_focus) const {
        if (!has_focus) return max(sharp_depth - seen.z, Real(0));
        const Real away = pow(dot(seen - focus, seen - focus), focus_exponent);
        const Real t = variations::clamp(fma(away, focus_ramp, Real(-1.25)), Real(0), Real(1));
        return away * t * t * t * fma(fma(t, Real(6), Real(-15)), t, Real(10));
    }

    /// The point on the screen, and its depth. A point behind the camera is nowhere().
    KILN_HD Vec3<Real> operator()(const Point<Real>& point, Random<Real>& random, bool blurs, bool has_focus) const {
        Vec3<Real> seen = view({point.position, point.z});
        if (blurs) {
            const Real radius = blur * defocus(seen, has_focus) * min(random.uniform() * inverse_fade, Real(1));
            seen.xy = seen.xy + from_polar(radius, Real(tau) * random.uniform());
        }
        const Real divisor = fma(-perspective, seen.z, distance);
        return {select(divisor >= Real(1e-8), reciprocal(divisor), nowhere<Real>()) * seen.xy, seen.z};
    }
};

/// JWildfire's post symmetry. Where JWildfire plots every copy of a sample, a step plots one at random, and the flame
/// gets that many times the steps. A cell's count then has the same mean and the same noise.
template <class Real> struct Symmetry {
    Vec2<Real> centre, origin; ///< Copies are turned about `origin`, which is then moved to `centre`.
    Real copies, first_turn, turn;
    Vec2<Real> mirror; ///< -2 for a coordinate that the second copy negates, and otherwise 0.

    KILN_HD Vec2<Real> operator()(Vec2<Real> position, Real uniform) const {
        const Real copy = floor(uniform * copies);
        const auto [x, y] = variations::times(position - origin, from_polar(Real(1), fma(copy, turn, first_turn)));
        return {fma(x, fma(copy, mirror.x, Real(1)), centre.x), fma(y, fma(copy, mirror.y, Real(1)), centre.y)};
    }
};

/// JWildfire's antialiasing, which drops the samples outside its histogram and moves some of the others at random.
template <class Real> struct Antialiaser {
    Vec2<Real> middle, half_size; ///< Of JWildfire's histogram, in cells.
    Real inverse_chance, radius;

    KILN_HD Vec2<Real> operator()(Vec2<Real> position, Random<Real>& random) const {
        // One draw serves for all. A variate that exceeds the chance gives a distance of 0, and one below it is uniform
        // again once it has been divided by the chance.
        const auto bits = random.stream.next();
        const Real variate = (Real(2) - Lanes<Real>::one_to_two(bits)) * inverse_chance;
        const Real distance = exp(radius * sqrt(max(-log(variate), Real(0)))) - Real(1);
        const Real angle = Real(tau) * Lanes<Real>::one_to_two(bits << 16);
        return {moved(position.x, middle.x, half_size.x, distance, rough_cos(angle)),
                moved(position.y, middle.y, half_size.y, distance, rough_sin(angle))};
    }

    static KILN_HD Real moved(Real coordinate, Real centre, Real reach, Real distance, Real direction) {
        return select(abs(coordinate - centre) <= reach, fma(distance, direction, coordinate), nowhere<Real>());
    }
};

/// JWildfire's post blur, which adds some samples to every cell of a square. As in Symmetry, a step takes one of them.
template <class Real> struct Spreader {
    Real chance, radius;
    Real decay; ///< The colour is multiplied by e to the power of this times the distance.

    /// In whole cells.
    KILN_HD Vec2<Real> offset(Random<Real>& random) const {
        const Real reach = select(random.uniform() < chance, radius, Real(0)), side = fma(reach, Real(2), Real(1));
        const Real across = floor(random.uniform() * side) - reach;
        return {across, floor(random.uniform() * side) - reach};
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
