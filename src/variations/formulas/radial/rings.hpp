#pragma once
// Variations that ripple with the distance from the origin.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

template <class Real> struct Rippled {
    KILN_VARIATION("rippled", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * scaled(p, Vec2<Real>{tanh(norm(p)), cos(norm(p))}); }
};

template <class Real> struct Tancos {
    KILN_VARIATION("tancos", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return 2 * weight * scaled(unit_inversion(p), Vec2<Real>{tanh(norm(p)), cos(norm(p))});
    }
};

/// The factor that sends the points beside the axes far out in the rays variations.
template <class Real> Vec2<Real> axis_rays(Vec2<Real> p) { return {norm(p) / nonzero(p.x), norm(p) / nonzero(p.y)}; }

template <class Real> struct Rays1 {
    KILN_VARIATION("rays1", from::both);
    KILN_TRAITS(trait::weights_z | trait::flat | trait::overwrites_x | trait::overwrites_y);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * (1 / nonzero(tan(length(p))) + 4 / (pi * pi) * weight) * axis_rays(p);
    }
};

template <class Real> struct Rays2 {
    KILN_VARIATION("rays2", from::both);
    KILN_TRAITS(trait::weights_z | trait::flat | trait::overwrites_x | trait::overwrites_y);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight / nonzero(10 * cos(norm(p) * tan(1 / nonzero(norm(p))))) * axis_rays(p);
    }
};

template <class Real> struct Rays3 {
    KILN_VARIATION("rays3", from::both);
    KILN_TRAITS(trait::weights_z | trait::flat | trait::overwrites_x | trait::overwrites_y);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real squared = norm(p), quartic = clamp(square(squared), tiny, huge);
        const Real gain = weight / (10 * sqrt(cos(sin(quartic) * sin(1 / quartic))));
        return gain * scaled(axis_rays(p), Vec2<Real>{cos(squared), tan(squared)});
    }
};

/// Draws waves around a centre. Their crests are hyperbolas, or with `fixed_dist_calc` circles.
template <class Real> struct Ripple {
    KILN_VARIATION("ripple", from::both, (frequency, 2), (velocity, 1), (amplitude, 0.5), (centerx, 0), (centery, 0),
                   (phase, 0), (scale, 1),
                   (fixed_dist_calc, 0, .limits = integers(0, 1), .jwildfire = {.is_extra = true}));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Real zoom = nonzero(scale), time = pi * (2 * phase - 1), height = amplitude / 100 * time * (1 + pi - 2 * time);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> centre{centerx, -centery}, offset = zoom * state.input_of(stage).xy - centre;
        const Real distance = max(fixed_dist_calc == 1 ? length(offset) : abs(offset.x * offset.y), 0x1p-52);
        const Real wave = height * cos(5 * frequency * distance - velocity * time);
        write_over_in_jwildfire(context, stage, state, weight / zoom * (centre + (1 + wave / distance) * offset));
    }
};

} // namespace kiln::variations
