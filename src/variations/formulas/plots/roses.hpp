#pragma once
// Rose curves and their like, with modes that spread the points inside and outside the curve.

#include "variations/formulas/common/pick.hpp"

namespace kiln::variations {

/// The greatest common divisor of two whole numbers.
template <class Real> Real common_divisor(Real a, Real b) {
    while (abs(b) > 0) {
        const Real rest = fmod(a, b);
        a = b;
        b = rest;
    }
    return abs(a);
}

/// The turns after which the rose cos(angle * numerator / denominator) closes, or `otherwise` if the two are not whole.
template <class Real> Real rose_turns(Real numerator, Real denominator, bool is_plain, double otherwise) {
    if (fraction(numerator / denominator) == 0) return is_odd(numerator / denominator) && is_plain ? 0.5 : 1;
    if (fraction(numerator) != 0 || fraction(denominator) != 0) return otherwise;
    const Real divisor = common_divisor(numerator, denominator);
    return denominator / divisor / (is_odd(numerator / divisor) && is_odd(denominator / divisor) ? 2 : 1);
}

/// Moves a point of a curve by an amount that depends on the variation's input.
template <class Real> struct CurveSpread {
    Real mode;
    Vec2<Real> amount;

    /// A mode beyond `last_mode` means 0.
    static CurveSpread of(Real mode, double last_mode, Real spread, Real ratio) {
        return {mode >= 0 && mode <= last_mode ? mode : 0, {spread * ratio, spread}};
    }
    Vec2<Real> operator()(Vec2<Real> on_curve, Vec2<Real> input, Real distance) const {
        const Vec2<Real> outward = scaled({sign_or_one(on_curve.x), sign_or_one(on_curve.y)}, fold(input));
        switch (int(mode)) {
        case 0: return on_curve;
        case 1: return on_curve + (distance - 1) * scaled(amount, on_curve);
        case 2: return on_curve + scaled(amount, outward - on_curve);
        case 3: return on_curve + scaled(amount, outward);
        case 4: return distance / 2 * on_curve + scaled(amount, on_curve);
        default: return on_curve + scaled(amount, input);
        }
    }
};

/// Modes 5 and 6 use the rose as a mask. Each hides one side of it and leaves the other as it is.
template <class Real> struct Rhodonea {
    KILN_VARIATION("rhodonea", from::jwildfire, (knumer, 3), (kdenom, 4),
                   (inner_mode, 1, .kind = Kind::mode, .limits = truncated()),
                   (outer_mode, 1, .kind = Kind::mode, .limits = truncated()), (inner_spread, 0), (outer_spread, 0),
                   (inner_spread_ratio, 1), (outer_spread_ratio, 1), (spread_split, 1), (fill, 0), (radial_offset, 0),
                   (cycles, 0), (cycle_offset, 0), (metacycles, 1), (metacycle_expansion, 0));
    KILN_TRAITS(trait::flat | trait::hides);
    Real petals = knumer / kdenom;
    Real closed =
        rose_turns(knumer, kdenom, radial_offset == 0 && inner_spread == 0 && outer_spread == 0 && fill == 0, 16);
    Real turns = cycles == 0 ? closed * metacycles : cycles;
    CurveSpread<Real> inner =
        CurveSpread<Real>::of(inner_mode, 6, inner_mode == 3 ? -inner_spread : inner_spread, inner_spread_ratio);
    CurveSpread<Real> outer = CurveSpread<Real>::of(outer_mode, 6, outer_spread, outer_spread_ratio);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = state.input;
        const Real angle = argument(p), along = turns * (angle + tau * cycle_offset),
                   distance = spread_split * length(p);
        const Real radius = cos(petals * along) + radial_offset + fill * (random.uniform() - 0.5);
        const bool is_outside = abs(distance) > abs(radius);
        const CurveSpread<Real> spread = is_outside ? outer : inner;
        if (spread.mode < 5) {
            const Real size = weight + metacycle_expansion * floor(turns * (angle + pi) / (tau * closed));
            state.write(stage, size * spread(from_polar(radius, along), p, distance));
        } else if (is_outside == (spread.mode == 5)) {
            state.write(stage, p);
        } else {
            state.hide(true);
        }
    }
};

/// Temple Fay's butterfly curve.
template <class Real> struct ButterflyFay {
    KILN_VARIATION("butterfly_fay", from::jwildfire, (offset, 0), (unified_inner_outer, 1, .limits = integers(0, 1)),
                   (outer_mode, 1, .kind = Kind::mode, .limits = truncated()),
                   (inner_mode, 1, .kind = Kind::mode, .limits = truncated()), (outer_spread, 0), (inner_spread, 0),
                   (outer_spread_ratio, 1), (inner_spread_ratio, 1), (spread_split, 1), (cycles, 0), (fill, 0));
    KILN_TRAITS(trait::flat);
    Real turns = cycles == 0 ? pi * pi : cycles;
    CurveSpread<Real> inner =
        CurveSpread<Real>::of(inner_mode, 5, inner_mode == 3 ? -inner_spread : inner_spread, inner_spread_ratio);
    CurveSpread<Real> outer = CurveSpread<Real>::of(outer_mode, 5, outer_spread, outer_spread_ratio);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real t = turns * argument(p), distance = spread_split * length(p);
        const Real radius =
            (exp(cos(t)) - 2 * cos(4 * t) - pow(abs(sin(t / 12)), 5) + offset) / 2 + fill * (random.uniform() - 0.5);
        const CurveSpread<Real> spread = abs(distance) > abs(radius) || unified_inner_outer == 1 ? outer : inner;
        return weight * spread(-times_i(from_polar(radius, t)), p, distance);
    }
};

/// Inverts the point in a circle, an ellipse, a hyperbola, a polygon, a rose, a superellipse or a supershape.
template <class Real> struct CurveInversion {
    KILN_VARIATION("inversion", from::jwildfire, (scale, 1), (rotation, 0),
                   (shape, 0, .kind = Kind::mode, .limits = truncated()),
                   (imode, 0, .kind = Kind::mode, .limits = truncated()),
                   (hide_uninverted, 0, .limits = truncated(0, 1)), (a, 1), (b, 1), (c, 0), (d, 0), (e, 0), (f, 0),
                   (ring_mode, 0, .kind = Kind::mode, .limits = truncated()), (ring_scale, 1), (pnorm_point, 2),
                   (pnorm_shape, 2), (pnorm_pmod, 1), (pnorm_smod, 1), (draw_shape, 0), (shape_thickness, 0),
                   (passthrough, 0), (guides_enabled, 1, .limits = truncated(0, 1)),
                   (color_measure, 0, .kind = Kind::mode, .limits = truncated()),
                   (color_gradient, 1, .kind = Kind::mode, .limits = truncated()), (color_low_threshold, 0),
                   (color_high_threshold, 1));
    KILN_TRAITS(trait::writes_colour | trait::hides);
    Context<Real> context;
    Real turns = shape == 4 ? rose_turns(a, b, c == 0, 1) : 1, z_scale = context.preserves_z() ? 1 : 0;
    Real ring_start = ring_scale <= scale ? ring_scale * scale : scale / ring_scale,
         ring_end = square(scale) / ring_start;
    Interval<Real> colours = Interval<Real>::between(color_low_threshold, color_high_threshold);

    VariationNotes notes() const {
        return {.refusal = turns > 1000 ? "its rose has more than the limit of 1000 turns" : nullptr};
    }

    Real radius_at(Real angle) const {
        const Real t = angle - pi * rotation, half_sector = pi / floor(a);
        switch (to_int(shape)) {
        case 1: return scale * a * b / hypot(b * cos(t), a * sin(t));
        case 2: return scale * abs(a * b) / sqrt(square(b * cos(t)) - square(a * sin(t)));
        case 3: return scale * cos(half_sector) / cos(fmod(abs(fmod(t, tau)), 2 * half_sector) - half_sector);
        case 4: return scale * (cos(a / b * t) + c);
        case 5: return scale * a * b / pow(pow(abs(a * sin(t)), c) + pow(abs(b * cos(t)), c), 1 / c);
        case 6: return scale * pow(pow(abs(cos(c * t / 4) / a), e) + pow(abs(sin(c * t / 4) / b), f), -1 / d);
        default: return scale;
        }
    }

    /// The point of the curve in this direction, and its distance. A rose has several, and the farthest counts.
    Vec2<Real> rim_at(Real angle, Real& radius) const {
        if (shape != 4) return from_polar(radius = radius_at(angle), angle);
        Vec2<Real> rim = origin<Real>();
        radius = -0.0001;
        for (int turn = 0; turn < to_int(turns); ++turn) {
            const Real around = angle + Real(pi) * turn, found = radius_at(around);
            if (!(abs(found) > radius)) continue;
            radius = abs(found);
            rim = from_polar(found, around);
        }
        return rim;
    }

    bool inverts(Real r, Real radius) const {
        if ((imode == 1 && !(r > radius)) || (imode == 2 && !(r < radius))) return false;
        return ring_scale == 1 ||
               pick(to_int(ring_mode), true, r >= ring_start && r <= ring_end, r <= ring_start || r >= ring_end, true);
    }

    /// The square of a p-norm, raised to the power 1 / `modifier`.
    static Real squared_norm(Vec2<Real> u, Real p, Real modifier) {
        return pow(pow(abs(u.x), p) + pow(abs(u.y), p), 2 / (p * modifier));
    }

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = state.input;
        if (random.uniform() < draw_shape) {
            const Real angle = tau * turns * random.uniform();
            const Vec2<Real> shake = shape_thickness / 100 * (random_pair(random) - Vec2<Real>{0.5, 0.5});
            return state.write(stage, from_polar(radius_at(angle), angle) + shake);
        }
        if (random.uniform() < passthrough) return state.write(stage, p);

        Real radius = 0;
        const Vec2<Real> rim = rim_at(argument(p), radius);
        const bool is_inverted = inverts(length(p), radius);
        state.hide(!is_inverted && hide_uninverted == 1);
        if (!is_inverted) return state.write(stage, Vec3<Real>{p, z_scale * state.input_z});

        const Real power =
            pnorm_shape == 2 && pnorm_smod == 1 ? square(radius) : squared_norm(rim, pnorm_shape, pnorm_smod);
        state.write(stage,
                    weight * Vec3<Real>{power / squared_norm(p, pnorm_point, pnorm_pmod) * p, z_scale * state.input_z});
        if (color_measure < 1 || color_measure > 4) return;
        const Real level =
            colours.share_of(pick(int(color_measure) - 1, length(state.sum - rim), length(p - rim),
                                  length(state.sum - p), length(state.sum) * length(p) / abs(weight * square(scale))));
        state.colour = color_gradient == 2 ? fraction(level) : clamp(level, 0, 1);
    }
};

} // namespace kiln::variations
