#pragma once
// Maps of the plane that are products of circular and hyperbolic functions of x and y.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

template <class Real> struct Spiralwing {
    KILN_VARIATION("spiralwing", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return from_polar(norm(p) == 0 ? weight : weight * sin(square(p.y)) / norm(p), square(p.x));
    }
};

/// Folds the plane into one petal.
template <class Real> struct Petal {
    KILN_VARIATION("petal", from::both);
    KILN_TRAITS(trait::flat);

    static Real cube(Real t) { return t * t * t; }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * cos(p.x) * cube(cos(p.y)) * Vec2<Real>{cube(cos(p.x)), cube(sin(p.x))};
    }
};

/// Maps horizontal lines to nested pairs of lobes. `pad` is added to their size.
template <class Real> Vec2<Real> crescent_lobes(Vec2<Real> p, Same<Real> pad) {
    return (cosh(p.y) + pad) * square(sin(p.x)) * swapped(cis(p.x));
}

template <class Real> struct Crescents {
    KILN_VARIATION("crescents", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * crescent_lobes(p, 1); }
};

template <class Real> struct Mask {
    KILN_VARIATION("mask", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight / nonzero(norm(p)) * crescent_lobes(p, 1); }
};

template <class Real> struct MaskJw {
    KILN_VARIATION("mask", from::jwildfire, (xshift, 0), (yshift, 0), (ushift, 1), (xscale, 1), (yscale, 1));
    KILN_TRAITS(trait::flat | trait::hides);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy, moved{xscale * p.x + xshift, yscale * p.y + yshift};
        state.hide(norm(p) == 0);
        if (!state.is_hidden()) state.write(stage, weight / norm(p) * crescent_lobes(moved, ushift));
    }
};

template <class Real> struct Funnel {
    KILN_VARIATION("funnel", from::both, (effect, 8, .limits = integers()));
    KILN_TRAITS(trait::flat);
    Context<Real> context;

    Real flare(Real t) const { return weight * (1 / nonzero(cos(t)) + pi * effect); }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return {flare(context.jwildfire() ? p.x : p.y) * tanh(p.x), flare(p.y) * tanh(p.y)};
    }
};

/// Squeezes the plane into a vertical strip.
template <class Real> struct Cylinder2 {
    KILN_VARIATION("cylinder2", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{p.x * rsqrt(square(p.x) + 1), p.y}; }
};

/// Squeezes y, x or both into the range from -1 to 1.
template <class Real> struct Atan {
    KILN_VARIATION("atan", from::jwildfire, (mode, 0, .name = "Mode", .kind = Kind::mode, .limits = integers(0, 2)),
                   (stretch, 1, .name = "Stretch"));
    KILN_TRAITS(trait::flat);

    Real squeezed(Real t) const { return 2 / pi * atan(stretch * t); }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{mode == 0 ? p.x : squeezed(p.x), mode == 1 ? p.y : squeezed(p.y)};
    }
};

template <class Real> struct Bisplit {
    KILN_VARIATION("bisplit", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight / (10 * sin(p.x)) * Vec2<Real>{cos(p.x) * cos(p.y), -p.y};
    }
};

/// JWildfire's bisplit, with a shift. It hides the points on its poles at 0 and pi.
template <class Real> struct Bsplit {
    KILN_VARIATION("bsplit", from::jwildfire, (x, 0), (y, 0));
    KILN_TRAITS(trait::hides);
    Context<Real> context;
    Real z_weight = context.preserves_z() ? weight : 0;

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage);
        const Real angle = p.xy.x + x;
        state.hide(angle == 0 || angle == pi);
        if (state.is_hidden()) return;
        state.write(stage, Vec3<Real>{weight / sin(angle) * Vec2<Real>{cos(angle) * cos(p.xy.y + y), y - p.xy.y},
                                      z_weight * p.z});
    }
};

template <class Real> struct Squirrel {
    KILN_VARIATION("squirrel", from::both, (a, 1), (b, 1));
    KILN_TRAITS(trait::flat);
    Context<Real> context;

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Real squared = a * square(p.x) + b * square(p.y);
        const Real angle = sqrt(context.jwildfire() ? squared : max(squared, 0));
        write_over_in_jwildfire(context, stage, state,
                                scaled(from_polar(weight, angle), Vec2<Real>{tan(p.x), tan(p.y)}));
    }
};

template <class Real> struct Sintrange {
    KILN_VARIATION("sintrange", from::both, (w, 1));
    KILN_TRAITS(trait::flat);
    Context<Real> context;

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Real dome = w * (1 - norm(p));
        write_over_in_jwildfire(context, stage, state,
                                weight * Vec2<Real>{(square(p.x) + dome) * sin(p.x), (square(p.y) + dome) * sin(p.y)});
    }
};

} // namespace kiln::variations
