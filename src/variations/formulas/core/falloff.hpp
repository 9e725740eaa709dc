#pragma once
// Blurs that grow with the distance from a point.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

/// The part that the three falloffs share: the strength of the blur, and the styles of blur that they choose from.
template <class Real> struct FalloffBlur {
    Vec3<Real> centre, mul;
    Real strength, min_distance, inverted;
    Real lowest = -0.5; ///< The variates are uniform from `lowest` to `lowest` + 1.

    KILN_HD Real distance(Vec3<Real> p) const { return sqrt(norm_plus(p - centre, Real(0))); }
    KILN_HD Real amount(Real far) const {
        return max(Real(0.04) * strength *
                       (select(inverted != Real(0), max(Real(1) - far, Real(0)), far) - min_distance),
                   Real(0));
    }
    KILN_HD Real draw(auto& random) const { return random.uniform() + lowest; }
    KILN_HD Vec3<Real> draw_three(auto& random) const { return {{draw(random), draw(random)}, draw(random)}; }
    KILN_HD Vec3<Real> scaled(Vec3<Real> v) const { return {{mul.xy.x * v.xy.x, mul.xy.y * v.xy.y}, mul.z * v.z}; }

    /// Jitters the spherical coordinates of p, which is `radius` from the origin and `span` from the z axis. If
    /// `unit_height` is set, the new z is that of the direction alone.
    KILN_HD Vec3<Real> radial(Vec3<Real> p, Real radius, Real span, Vec3<Real> jitter, Real unit_height) const {
        const Vec3<Real> shake = scaled(jitter);
        const Vec2<Real> tilt = cis(atan2(p.z, span) + shake.z);
        const Real shaken = radius + shake.xy.x;
        return {from_polar(shaken * tilt.x, argument(p.xy) + shake.xy.y),
                select(unit_height > Real(0), Real(1), shaken) * tilt.y};
    }
    KILN_HD Vec3<Real> radial(Vec3<Real> p, Vec3<Real> jitter, Real unit_height) const {
        return choose(dot(p, p) == Real(0), p, radial(p, sqrt(dot(p, p)), length(p.xy), jitter, unit_height));
    }
    KILN_HD Vec3<Real> ball(Vec3<Real> p, Vec3<Real> jitter) const {
        const Vec2<Real> tilt = from_polar(jitter.xy.x, Real(tau) * jitter.xy.y);
        return p + scaled({from_polar(tilt.x, Real(pi) * jitter.z), tilt.y});
    }
};

template <class Real> KILN_HD Vec3<Real> within_unit_cube(Real x, Real y, Real z) {
    return {{limited(x, 0, 1), limited(y, 0, 1)}, limited(z, 0, 1)};
}

/// Shifts the colour, except that the radial blur (style 1) leaves the origin's colour alone.
template <class Real> KILN_HD void shift_colour(XformState<Real>& state, Real shift, Vec3<Real> p, Real style) {
    state.colour = select(style == Real(1) && dot(p, p) == Real(0), state.colour, fraction(abs(state.colour + shift)));
}

template <class Real> struct Falloff {
    KILN_VARIATION("falloff", from::plugins, (scatter, 1), (mindist, 0.5), (mul_x, 1), (mul_y, 1), (mul_z, 0), (x0, 0),
                   (y0, 0), (z0, 0), (invert, 0, .kind = Kind::toggle), (type, 0, .kind = Kind::mode),
                   (boxpow, 2, .kind = Kind::integer));
    KILN_TRAITS(trait::reads_z);
    FalloffBlur<Real> blur{{{x0, y0}, z0},
                           within_unit_cube(mul_x, mul_y, mul_z),
                           limited(scatter, 0),
                           limited(mindist, 0),
                           limited(whole(invert), 0, 1)};
    Real style = limited(whole(type), 0, 2), power = limited(whole(boxpow), 2, 32);

    KILN_HD Real gridded(Real t, Real reach, Real u, Real step) const {
        const Real inverse = reciprocal(step), bump = negate_if(u < Real(0) && is_odd(power), pow(abs(u), power));
        return fma(weight, fma(reach, fma(step, u, floor(t * inverse)) - t, t), reach * bump * inverse);
    }
    KILN_HD Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real distance = blur.distance(p), amount = blur.amount(distance);
        const Vec3<Real> u = blur.draw_three(random);
        if (any(style == Real(0))) return weight * (p + blur.scaled(amount * u));
        if (any(style == Real(1))) {
            // The radius is measured from the centre but z from the origin, so the elevation may not exist.
            const Real height = select(distance == Real(0), Real(0), p.z),
                       squared = (distance - height) * (distance + height);
            return select(squared < Real(0), not_a_number<Real>(), weight) *
                   blur.radial({p.xy, height}, distance, sqrt(abs(squared)), amount * u, Real(0));
        }
        const Real step = min(amount, Real(0.9)) + Real(0.1);
        const Vec3<Real> reach = amount * blur.mul;
        return {{gridded(p.xy.x, reach.xy.x, u.xy.x, step), gridded(p.xy.y, reach.xy.y, u.xy.y, step)},
                gridded(p.z, reach.z, u.z, step)};
    }
};

template <class Real> struct Falloff2 {
    KILN_VARIATION("falloff2", from::both, (scatter, 1, .jwildfire = {{}, reals(0.000001)}),
                   (mindist, 0.5, .jwildfire = {{}, reals(0)}), (mul_x, 1, .jwildfire = {{}, reals(0, 1)}),
                   (mul_y, 1, .jwildfire = {{}, reals(0, 1)}), (mul_z, 0, .jwildfire = {{}, reals(0, 1)}),
                   (mul_c, 0, .jwildfire = {{}, reals(0, 1)}), (x0, 0), (y0, 0), (z0, 0),
                   (invert, 0, .kind = Kind::toggle, .jwildfire = {{}, integers(0, 1)}),
                   (type, 0, .kind = Kind::mode, .jwildfire = {{}, integers(0, 2)}));
    KILN_TRAITS(trait::reads_z | trait::writes_colour);
    KILN_FACTS(.unflattens = {.pre = true, .regular = true, .post = true}, .apophysis_order = {.pre = 11, .post = 7},
               .jwildfire_names = {"falloff2", "post_falloff2"});
    Context<Real> context;
    FalloffBlur<Real> blur{{{x0, y0}, z0}, {{mul_x, mul_y}, mul_z}, scatter,
                           mindist,        limited(invert, 0, 1),   is_fractoriums() ? -0.5 : 0};
    Real style = trunc(limited(type, 0, 2)), unit_height = is_fractoriums() ? 0 : 1;
    Real adds_point = context.jwildfire() && context.is(Stage::post) ? 1 : 0;

    KILN_HD bool is_fractoriums() const { return !context.apophysis() && !context.jwildfire(); }

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec3<Real> p = state.input_of(stage);
        const Real amount = blur.amount(blur.distance(p));
        const Vec3<Real> jitter = amount * blur.draw_three(random);
        Vec3<Real> value = p + blur.scaled(jitter);
        if (any(style == Real(1))) value = blur.radial(p, jitter, unit_height);
        if (any(style == Real(2))) value = blur.ball(p, jitter);
        state.write(stage, choose(adds_point > Real(0), p + weight * value, weight * value));
        shift_colour(state, mul_c * amount * blur.draw(random), p, style);
    }
};

template <class Real> struct Falloff3 {
    KILN_VARIATION("falloff3", from::both, (blur_type, 0, .kind = Kind::mode, .jwildfire = {{}, integers(0, 2)}),
                   (blur_shape, 0, .kind = Kind::mode, .jwildfire = {{}, integers(0, 1)}),
                   (blur_strength, 1, .jwildfire = {{}, reals(0.000001)}),
                   (min_distance, 0.5, .jwildfire = {{}, reals(0)}),
                   (invert_distance, 0, .kind = Kind::toggle, .jwildfire = {{}, integers(0, 1)}),
                   (mul_x, 1, .jwildfire = {{}, reals(0, 1)}), (mul_y, 1, .jwildfire = {{}, reals(0, 1)}),
                   (mul_z, 0, .jwildfire = {{}, reals(0, 1)}), (mul_c, 0, .jwildfire = {{}, reals(0, 1)}),
                   (center_x, 0), (center_y, 0), (center_z, 0), (alpha, 0));
    KILN_TRAITS(trait::reads_z | trait::writes_colour);
    KILN_FACTS(.jwildfire_names = {"falloff3", "pre_falloff3", "post_falloff3"});
    Context<Real> context;
    static constexpr double e = 2.718281828459045;
    static KILN_HD Real log_scale(Real t) {
        return select(t == Real(0), Real(0), fma(Real(0.25), log(t), Real((e + 1) / 4)));
    }
    static KILN_HD Real log_jitter(Real u) { return signed_as(u, Real(1 / e) * (Real(1) + log(Real(1) + abs(u)))); }

    Real style = limited(whole(blur_type), 0, 3), cubic = whole(blur_shape);
    Vec3<Real> mul = within_unit_cube(mul_x, mul_y, mul_z);
    Vec3<Real> swirl{{0, context.jwildfire() && style == 1 ? 5 * alpha / sqrt(blur_strength) : 0}, 0};
    FalloffBlur<Real> blur{{{center_x, center_y}, center_z},
                           style < 2 ? mul + swirl
                                     : Vec3<Real>{{log_scale(mul.xy.x), log_scale(mul.xy.y)}, log_scale(mul.z)},
                           limited(blur_strength, 0),
                           limited(min_distance, 0),
                           limited(whole(invert_distance), 0, 1)};
    Real colour_gain = style < 2 ? limited(mul_c, 0, 1) : log_scale(limited(mul_c, 0, 1));
    Real leaves_colour = context.jwildfire() && context.is(Stage::pre) ? 1 : 0;

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec3<Real> p = state.input_of(stage), offset = p - blur.centre, u = blur.draw_three(random);
        const Real widest = max(max(abs(offset.xy.x), abs(offset.xy.y)), abs(offset.z));
        Real amount = blur.amount(select(cubic > Real(0), widest, blur.distance(p))), colour_jitter = blur.draw(random);
        Vec3<Real> value = p;
        if (any(style == Real(0))) value = blur.ball(p, amount * u);
        if (any(style == Real(1))) value = blur.radial(p, amount * u, Real(0));
        if (any(style >= Real(2))) {
            amount = fma(alpha, log_scale(amount) - amount, amount);
            value = p + amount * blur.scaled({{log_jitter(u.xy.x), log_jitter(u.xy.y)}, log_jitter(u.z)});
            colour_jitter = log_jitter(colour_jitter);
        }
        state.write(stage, weight * value);
        if (any(leaves_colour == Real(0))) shift_colour(state, colour_gain * amount * colour_jitter, p, style);
    }
};

} // namespace kiln::variations
