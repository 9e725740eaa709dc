#pragma once
// Variations that exchange radius and angle, or unroll the plane about the origin.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// JWildfire's parameters shift this disc and mix the point into it.
template <class Real> struct Fdisc {
    KILN_VARIATION("fdisc", from::both, (ashift, 1, .jwildfire = {.is_extra = true}),
                   (rshift, 1, .jwildfire = {.is_extra = true}), (xshift, 0, .jwildfire = {.is_extra = true}),
                   (yshift, 0, .jwildfire = {.is_extra = true}), (term1, 1, .jwildfire = {.is_extra = true}),
                   (term2, 0, .jwildfire = {.is_extra = true}), (term3, 0, .jwildfire = {.is_extra = true}),
                   (term4, 0, .jwildfire = {.is_extra = true}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real radius = weight * (argument(p) / pi + rshift) / 2, angle = tau / (length(p) + ashift);
        const Vec2<Real> disc = radius * Vec2<Real>{cos(angle + xshift), sin(angle + yshift)};
        return term1 * disc + term2 * scaled(p, disc) + (term3 * radius + term4) * p;
    }
};

template <class Real> struct Idisc {
    KILN_VARIATION("idisc", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return from_polar(weight * argument(p) / pi, pi / (length(p) + 1)); }
};

template <class Real> struct Disc3D {
    KILN_VARIATION("disc3d", from::both, (half_turn, pi, .name = "pi"));
    KILN_FACTS(.jwildfire_names = {"disc3d", "pre_disc3d"});
    Real gain = weight / nonzero(half_turn);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return gain * bearing(p.xy) * Vec3<Real>{swapped(cis(half_turn * length(p.xy))), length(p.xy) * cos(p.z)};
    }
};

template <class Real> struct Curvature {
    KILN_VARIATION("curvature", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const { return {weight / nonzero(length(p)), argument(p)}; }
};

/// Unrolls the plane into a rectangle. The post_ form measures the xform's input, and divides by its result.
template <class Real> struct Panorama1 {
    KILN_VARIATION("panorama1", from::both);
    KILN_TRAITS(trait::flat);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Real slant = sqrt(norm(state.input_of(stage).xy) + 1);
        state.write(stage, weight * Vec2<Real>{bearing(state.input) / pi, length(state.input) / slant - 0.5});
    }
};

/// Like panorama1, but it nears the top of the rectangle more slowly.
template <class Real> struct Panorama2 {
    KILN_VARIATION("panorama2", from::both);
    KILN_TRAITS(trait::flat);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Real slant = length(state.input_of(stage).xy) + 1;
        state.write(stage, weight * Vec2<Real>{bearing(state.input) / pi, length(state.input) / slant - 0.5});
    }
};

/// Wraps the plane around the origin, as a picture for a cylindrical mirror is.
template <class Real> struct Anamorphcyl {
    KILN_VARIATION("anamorphcyl", from::jwildfire, (a, 1), (b, 1.3), (k, 3));
    KILN_TRAITS(trait::overwrites_x | trait::overwrites_y);

    Vec2<Real> operator()(Vec2<Real> p) const { return from_polar(weight * a * (p.y + b), k * p.x); }
};

template <class Real> struct Atan2Spirals {
    KILN_VARIATION("atan2_spirals", from::jwildfire, (r_mult, 1.5), (r_add, 1), (xy2_mult, 1.125), (xy2_add, 0.132),
                   (x_mult, 2), (x_add, 0.25), (yx_div, 1), (yx_add, 0), (yy_div, 1.25), (yy_add, 0), (sin_add, 0),
                   (y_mult, 1), (r_power, 0.5), (x2y2_power, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real by_radius =
            atan2(r_mult * pow(norm(p), r_power) + r_add, xy2_mult * pow(norm(p), x2y2_power) + xy2_add);
        const Real by_angle = atan2(p.y / yy_div + yy_add, p.x / yx_div + yx_add);
        return weight *
               Vec2<Real>{sign_or_one(p.x) * (pi - x_add - x_mult * by_radius), y_mult * sin(by_angle + sin_add)};
    }
};

/// Draws copies of the plane at the seeds of a sunflower's head.
template <class Real> struct Vogel {
    KILN_VARIATION("vogel", from::jwildfire, (n, 20, .limits = integers(1)), (scale, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        constexpr double golden_angle = 2.399963229728653;
        const Real seed = trunc(n * random.uniform()) + 1;
        return weight * (length(p) + sqrt(seed)) * (cis(golden_angle * seed) + scale * p);
    }
};

} // namespace kiln::variations
