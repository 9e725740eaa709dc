#pragma once
// Reflections and motions of the Poincare disc.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/core/hyperbolic.hpp"

namespace kiln::variations {

/// A circle that meets the unit circle at right angles, and so is a mirror of the Poincare disc.
template <class Real> struct HyperbolicMirror {
    Real radius, angle;
    Vec2<Real> centre = from_polar(sqrt(1 + square(radius)), fmod(wrapped(angle, -pi, pi), pi));

    Vec2<Real> operator()(Vec2<Real> p) const { return centre + square(radius) * unit_inversion(p - centre); }
};

/// Reflects the point in two mirrors. The size of the weight has no effect.
template <class Real> struct Poincare {
    KILN_VARIATION("poincare", from::plugins, (c1r, 1), (c1a, -1, .kind = Kind::angle), (c2r, 1),
                   (c2a, 1, .kind = Kind::angle));
    HyperbolicMirror<Real> first{c1r, c1a}, second{c2r, c2a};

    Vec2<Real> operator()(Vec2<Real> p) const { return second(first(p)); }
};

/// One step of the tiling in which q p-gons meet at each corner, or none if that tiling is not hyperbolic.
template <class Real> struct Poincare2 {
    KILN_VARIATION("poincare2", from::plugins, (sides, 3, .name = "p"), (meeting, 7, .name = "q"));
    KILN_FACTS(.other_prefixes = {"poincare_"});
    Real step = 1 / nonzero(sides) + 1 / nonzero(meeting) < 0.5 ? tile_step(sides, meeting, 0) : 0;
    Vec2<Real> to = from_polar(-step, tau / nonzero(sides));

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * disc_shift(p, to); }
};

template <class Real> struct Hypertile3D {
    KILN_VARIATION("hypertile3D", from::both, (sides, 3, .name = "p", .limits = integers(3)),
                   (meeting, 7, .name = "q", .limits = integers(3)),
                   (n, 0, .limits = integers(), .jwildfire = {{}, integers(0)}));
    KILN_TRAITS(trait::reads_z);
    Context<Real> context;
    Real step = tile_step(sides, meeting, 1);
    Vec2<Real> to = from_polar(step, -n / sides * tau);

    Vec3<Real> operator()(Vec3<Real> p) const {
        // Fractorium does not square z here.
        const Real squared = norm(p.xy) + (context.jwildfire() ? square(p.z) : p.z), shared = 2 * dot(p.xy, to) + 1;
        return weight / nonzero(square(step) * squared + shared) *
               ((1 - square(step)) * p + Vec3<Real>{(squared + shared) * to, 0});
    }
};

/// Moves the central tile of a hyperbolic tiling across one of its sides, chosen at random.
template <class Real> struct Hypershift2 {
    KILN_VARIATION("hypershift2", from::both,
                   (sides, 3, .name = "p", .limits = reals(2), .jwildfire = {{}, integers()}),
                   (meeting, 7, .name = "q", .limits = reals(2), .jwildfire = {{}, integers()}));
    KILN_TRAITS(trait::overwrites_all);
    Real half_sector = pi / sides, half_corner = pi / meeting;
    Real shift =
        cos(half_sector + half_corner) / nonzero(sqrt(1 - square(sin(half_sector)) - square(sin(half_corner))));
    Real cosh_inradius = cos(half_sector) / sin(half_corner);
    Real inradius = nonzero((cosh_inradius - 1) / nonzero(sqrt(square(cosh_inradius) - 1)));

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Vec2<Real> inverted = unit_inversion(p.xy) / inradius + shift;
        const Real gain = weight * (1 - square(shift)) / nonzero(norm(inverted));
        return {turned_by(gain * inverted + shift, half_sector * (2 * floor(sides * random.uniform()) + 1)),
                gain * p.z};
    }
};

/// Slides points along arcs that meet the unit circle at right angles, by one amount inside it and another outside.
template <class Real> struct Ortho {
    KILN_VARIATION("ortho", from::both, (in, 0), (out, 0));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Real inner_slide = context.jwildfire() ? in : wrapped(in, -pi, pi);
    Real outer_slide = context.jwildfire() ? out : wrapped(out, -pi, pi);

    static Vec2<Real> slid(Vec2<Real> p, Real slide) {
        const Real centre = (norm(p) + 1) / nonzero(2 * abs(p.x));
        const Vec2<Real> offset{centre - abs(p.x), p.y};
        const Real radius = length(offset), half_arc = atan2(Real(1), radius);
        const Real angle = fmod((1 + slide) * half_arc + argument(offset), 2 * half_arc) - half_arc;
        // This is centre - radius cos(angle), in a form that does not cancel for the huge circles beside the y axis.
        const Real across = 1 / (centre + radius) + 2 * radius * square(sin(angle / 2));
        return {sign_or_one(p.x) * across, radius * sin(angle)};
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * (norm(p) < 1 ? slid(p, inner_slide) : unit_inversion(slid(unit_inversion(p), outer_slide)));
    }
};

} // namespace kiln::variations
