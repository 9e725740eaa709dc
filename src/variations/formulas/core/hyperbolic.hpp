#pragma once
// Motions of the Poincare disc and ball, which make hyperbolic tilings.

#include "variations/formulas/core/roots.hpp"

namespace kiln::variations {

/// The step between neighbouring tiles where q p-gons meet at each corner, or 1 if they make no hyperbolic tiling.
template <class Real> KILN_HD Real tile_step(Real p, Real q, double min_t) {
    const Real cosine = cos(tau / nonzero(p)), t = 1 + (1 - cosine) / nonzero(cosine + cos(tau / nonzero(q)));
    return t > min_t ? rsqrt(t) : 1;
}

/// The motion of the disc that takes the origin to `to`.
template <class Real> KILN_HD Vec2<Real> disc_shift(Vec2<Real> p, Vec2<Real> to) {
    return over(p + to, times_add(conjugate(to), p, {Real(1), Real(0)}), Real(tiny));
}

/// The motion of the ball that takes the origin to `to`. `to_squared` is the squared length of `to`.
template <class Real> KILN_HD Vec3<Real> ball_shift(Vec3<Real> p, Vec3<Real> to, Real to_squared, Real weight) {
    const Real squared = dot(p, p), shared = fma(Real(2), dot(p, to), Real(1));
    return weight * reciprocal(fma(to_squared, squared, shared) + Real(tiny)) *
           ((Real(1) - to_squared) * p + (squared + shared) * to);
}

template <class Real> struct Hypertile {
    KILN_VARIATION("hypertile", from::both,
                   (sides, 3, .name = "p", .kind = Kind::integer, .jwildfire = {{}, integers(3)}),
                   (meeting, 7, .name = "q", .kind = Kind::integer, .jwildfire = {{}, integers(3)}),
                   (n, 0, .kind = Kind::integer, .jwildfire = {1, integers(0)}));
    KILN_TRAITS(trait::flat);
    Vec2<Real> to = from_polar(tile_step(sides, meeting, 0), -tau* n / nonzero(sides));

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * disc_shift(p, to); }
};

template <class Real> struct Hypertile1 {
    KILN_VARIATION("hypertile1", from::both,
                   (sides, 3, .name = "p", .kind = Kind::integer, .typical = integers(4, 7),
                    .jwildfire = {{}, integers(3)}),
                   (meeting, 7, .name = "q", .kind = Kind::integer, .typical = integers(5, 7),
                    .jwildfire = {{}, integers(3)}));
    KILN_TRAITS(trait::flat);
    Real step = tile_step(sides, meeting, 0);
    RandomResidue<Real> side{sides};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * disc_shift(p, from_polar(step, -side.angle(random)));
    }
};

template <class Real> struct Hypertile2 {
    KILN_VARIATION("hypertile2", from::both,
                   (sides, 3, .name = "p", .kind = Kind::integer, .jwildfire = {{}, integers(3)}),
                   (meeting, 7, .name = "q", .kind = Kind::integer, .jwildfire = {{}, integers(3)}));
    KILN_TRAITS(trait::flat);
    Real step = tile_step(sides, meeting, 0);
    RandomResidue<Real> side{sides};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return times(disc_shift(p, {step, Real(0)}), from_polar(weight, -side.angle(random)));
    }
};

template <class Real> struct Hypertile3D1 {
    KILN_VARIATION("hypertile3D1", from::both,
                   (sides, 3, .name = "p", .kind = Kind::integer, .jwildfire = {{}, integers(3)}),
                   (meeting, 7, .name = "q", .kind = Kind::integer, .jwildfire = {{}, integers(3)}));
    KILN_TRAITS(trait::reads_z);
    RandomResidue<Real> side{limited(whole(sides), 3)};
    Real step = tile_step(side.period, limited(whole(meeting), 3), 1);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        return ball_shift(p, {from_polar(step, -side.angle(random)), Real(0)}, step * step, weight);
    }
};

template <class Real> struct Hypertile3D2 {
    KILN_VARIATION("hypertile3D2", from::both,
                   (sides, 3, .name = "p", .kind = Kind::integer, .jwildfire = {{}, integers(3)}),
                   (meeting, 7, .name = "q", .kind = Kind::integer, .jwildfire = {{}, integers(3)}));
    KILN_TRAITS(trait::reads_z);
    RandomResidue<Real> side{limited(whole(sides), 3)};
    Real step = tile_step(side.period, limited(whole(meeting), 3), 1);

    KILN_HD Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Vec3<Real> shifted = ball_shift(p, {{step, Real(0)}, Real(0)}, step * step, weight);
        return {times(shifted.xy, cis(-side.angle(random))), shifted.z};
    }
};

template <class Real> struct Poincare3D {
    KILN_VARIATION("poincare3D", from::both, (r, 0), (a, 0), (b, 0));
    KILN_TRAITS(trait::reads_z);
    Vec3<Real> to = r * Vec3<Real>{from_polar(cos(pi * b / 2), -pi* a / 2), sin(pi* b / 2)};

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const { return ball_shift(p, to, r * r, weight); }
};

template <class Real> struct Hypershift {
    KILN_VARIATION("hypershift", from::plugins, (shift, 0.01));
    KILN_TRAITS(trait::overwrites_all);
    Real gain = weight * (1 - square(shift));

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> inverted = scale_add(reciprocal(norm_plus(p, Real(tiny))), p, {shift, Real(0)});
        return scale_add(gain * reciprocal(norm_plus(inverted, Real(tiny))), inverted, {shift, Real(0)});
    }
};

} // namespace kiln::variations
