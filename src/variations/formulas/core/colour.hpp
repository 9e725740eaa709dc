#pragma once
// Variations that set or read the colour coordinate, which other programs call direct colour.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

template <class Real> KILN_HD Real inverse_colour_scale(Real scale) { return 1 / (scale == 0 ? 1e-5 : scale); }

/// Runs through the palette again and again along one direction.
template <class Real> struct ColourRamp {
    Real offset, angle, scale;
    Vec2<Real> slope = from_polar(inverse_colour_scale(scale) / 2, angle);
    Real start = (offset * inverse_colour_scale(scale) + 1) / 2;

    KILN_HD Real operator()(Vec2<Real> p) const { return fraction(abs(dot(p, slope) + start)); }
};

template <class Real> struct DcLinear {
    KILN_VARIATION("dc_linear", from::both, (offset, 0), (angle, 0, .kind = Kind::angle, .jwildfire = {0.3}),
                   (scale, 1, .jwildfire = {0.8}));
    KILN_TRAITS(trait::writes_colour | trait::flat);
    ColourRamp<Real> ramp{offset, angle, scale};

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> value = weight * state.input_of(stage);
        state.colour = ramp(state.output_of(stage).xy + value.xy);
        state.write(stage, value);
    }
};

template <class Real> struct DcBubble {
    KILN_VARIATION("dc_bubble", from::plugins, (centerx, 0), (centery, 0), (scale, 1));
    KILN_TRAITS(trait::writes_colour);
    Real gain = 4 * weight, inverse = abs(inverse_colour_scale(scale));

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Real padded = norm_plus(p, Real(4));
        const Vec2<Real> value = gain * reciprocal(padded) * p;
        state.colour = fraction(inverse * norm(state.output_of(stage).xy + value + Vec2<Real>{centerx, centery}));
        state.write(stage, Vec3<Real>{value, fma(Real(0.5), padded, -weight)});
    }
};

template <class Real> struct DcCylinder {
    KILN_VARIATION("dc_cylinder", from::both, (offset, 0), (angle, 0, .kind = Kind::angle), (scale, 0.5),
                   (x, 0.125, .apophysis_name = "cyl_x"), (y, 0.125, .apophysis_name = "cyl_y"),
                   (blur, 1, .apophysis_name = "cyl_blur"));
    KILN_TRAITS(trait::writes_colour);
    KILN_FACTS(.other_prefixes = {"dc_cyl_", "cyl_"});
    ColourRamp<Real> ramp{offset, angle, scale};

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Real spread = blur * random.bell();
        const Vec2<Real> shake = from_polar(spread, Real(tau) * random.uniform()),
                         value{weight * x * sin(p.x + shake.y), fma(y, p.y, spread)};
        state.colour = ramp(state.output_of(stage).xy + value);
        state.write(stage, Vec3<Real>{value, weight * cos(p.x + shake.x)});
    }
};

/// The step from a point's unit square to the next one around the origin.
template <class Real> KILN_HD Vec2<Real> gridout_step(Vec2<Real> p) {
    const Real column = round(p.x), row = round(p.y);
    const auto lower = row <= Real(0), right = column > Real(0);
    const auto sideways =
        (lower && -row >= abs(column)) || (!lower && right && row >= column) || (!lower && !right && row > -column);
    return choose(sideways, Vec2<Real>{select(lower, Real(1), Real(-1)), Real(0)},
                  Vec2<Real>{Real(0), select(right, Real(1), Real(-1))});
}

template <class Real> struct DcGridout {
    KILN_VARIATION("dc_gridout", from::plugins);
    KILN_TRAITS(trait::writes_colour);

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Vec2<Real> step = gridout_step(p);
        state.colour = remainder(state.colour + select(step.x != Real(0), Real(0.25), Real(0.75)), Real(1), Real(1));
        state.write(stage, weight * (p + step));
    }
};

/// Sets z from the colour coordinate.
template <class Real> struct DcZtransl {
    KILN_VARIATION("dc_ztransl", from::both, (x0, 0, .jwildfire = {{}, reals(0, 1)}),
                   (x1, 1, .jwildfire = {{}, reals(0, 1)}), (factor, 1),
                   (overwrite, 1, .kind = Kind::toggle, .jwildfire = {{}, integers(0, 1)}),
                   (clamps, 0, .name = "clamp", .kind = Kind::toggle, .jwildfire = {{}, integers(0, 1)}));
    KILN_FACTS(.other_names = {"dcztransl"}, .jwildfire_names = {"dc_ztransl", "pre_dcztransl", "post_dcztransl"});
    Real start = limited(min(x0, x1), 0, 1), rate = factor / nonzero(limited(max(x0, x1), 0, 1) - start);

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage);
        const Real level = rate * (state.colour - start),
                   height = select(clamps >= Real(0.5), clamp(level, Real(0), Real(1)), level);
        state.write(stage, weight * Vec3<Real>{p.xy, height * select(overwrite >= Real(0.5), Real(1), p.z)});
    }
};

} // namespace kiln::variations
