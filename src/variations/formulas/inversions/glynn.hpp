#pragma once
// Variations that imitate Earl Glynn's fractal, by random inversions or random square roots.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/core/spirals.hpp"

namespace kiln::variations {

/// Replaces a disc by two circles, and inverts the rest at random. The parameter `thickness2` has no effect.
template <class Real> struct GlynnSim3 {
    KILN_VARIATION("GlynnSim3", from::both, (radius, 1), (thickness, 0.1),
                   (thickness2, 0.1, .jwildfire = {.is_absent = true}), (contrast, 0.5, .limits = reals(0, 1)),
                   (power, 1.5, .name = "pow"));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"glynnSim3"});
    Context<Real> context;
    Real outer = radius + thickness, inner = square(radius) / nonzero(outer);
    Real outer_share = outer / nonzero(outer + inner), exponent = context.jwildfire() ? abs(power) : power;

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        if (length(p) >= outer) return weight * randomly_inverted(p, abs(radius), contrast, exponent, random);
        const Real circle = random.uniform() < outer_share ? outer : inner;
        return from_polar(weight * circle, tau * random.uniform());
    }
};

/// Sends a disc to one point, and inverts the rest at random.
template <class Real> struct GlynnSim4 {
    KILN_VARIATION("GlynnSim4", from::plugins, (radius, 1), (contrast, 0.5, .limits = reals(0, 1)),
                   (power, 1.5, .name = "pow"), (x, 0, .name = "X"), (y, 0, .name = "Y"));

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight *
               (length(p) < radius ? Vec2<Real>{x, y} : randomly_inverted(p, abs(radius), contrast, power, random));
    }
};

/// Sends a disc to the origin, and other points at random onto the diagonal.
template <class Real> struct GlynnSim5 {
    KILN_VARIATION("GlynnSim5", from::plugins, (radius, 1), (thickness, 0.1), (contrast, 0.5, .limits = reals(0, 1)),
                   (power, 1.5, .name = "pow"));

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        if (length(p) < radius + thickness) return {};
        const Real ratio = abs(radius) / nonzero(length(p));
        return weight * (random.uniform() > contrast * pow(ratio, power) ? p : square(ratio) * Vec2<Real>{1, 1});
    }
};

/// A square root of p or of its inverse, at random. `side` is -1 to mirror it. Scales of 1 give glynnia's roots.
template <class Real>
Vec2<Real> glynn_root(Vec2<Real> p, Same<Real> side, Same<Real> radius_scale, Same<Real> root_scale, auto& random) {
    const Real radius = radius_scale * length(p);
    // The sum of the radius and x would cancel beside the negative x axis.
    const Real sum =
        p.x < 0 && radius > 0 ? ((square(radius_scale) - 1) * norm(p) + square(p.y)) / (radius - p.x) : radius + p.x;
    if (random.coin()) {
        const Real root = root_scale * sqrt(sum);
        return Vec2<Real>{side * root, -p.y / nonzero(root)} / sqrt(Real(2));
    }
    const Vec2<Real> halfway{side * root_scale * sum, p.y};
    return halfway / nonzero(sqrt(radius * norm(halfway)));
}

template <class Real> struct Glynnia2 {
    KILN_VARIATION("glynnia2", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * glynn_root(p, p.y > 0 ? 1 : -1, 1, 1, random);
    }
};

template <class Real> struct Glynnia3 {
    KILN_VARIATION("glynnia3", from::jwildfire, (rscale, 1), (dscale, 1), (rthresh, 0), (ythresh, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const bool is_beyond = rscale * length(p) > rthresh && p.y > ythresh;
        return weight * glynn_root(p, is_beyond ? 1 : -1, rscale, dscale, random);
    }
};

} // namespace kiln::variations
