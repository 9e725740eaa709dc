#pragma once
// Rational maps, and changes to bipolar and elliptic coordinates.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

template <class Real> struct Curl {
    KILN_VARIATION("curl", 39, (c1, 1, .typical = reals(-0.7, 0.7), .neutral = 0, .jwildfire = {0.1}),
                   (c2, 0, .typical = reals(-0.3, 0.3), .neutral = 0));
    KILN_FACTS(.apophysis_order = {.post = 4}, .padding = PaddingShape::neutral);
    Context<Real> context;
    // In Apophysis the weight of post_curl scales the parameters instead of the result.
    Real inner = context.apophysis() && context.is(Stage::post) ? weight : 1, outer = weight / nonzero(inner);
    Real linear = c1 * inner, quadratic = c2 * inner, guard = context.guard();
    Real z_gain = context.apophysis() ? outer : context.neutral_z_gain();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> denominator = times_add(p, {fma(quadratic, p.x, linear), quadratic * p.y}, {Real(1), Real(0)});
        return over(outer * p, denominator, guard);
    }
};

template <class Real> struct Bipolar {
    KILN_VARIATION("bipolar", 55, (shift, 0, .typical = reals(-0.5, 0.5)));
    KILN_TRAITS(trait::weights_z);
    Context<Real> context;
    Real gain = weight / pi, log_gain = gain / 2, turn = pi * (shift - 2 * rint(shift / 2)), guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real left = p.x + Real(1), right = p.x - Real(1), yy = p.y * p.y;
        const Real to_left = fma(left, left, yy), to_right = fma(right, right, yy);
        const Real angle = atan2(p.y + p.y, fma(left, right, yy)) - turn;
        const Vec2<Real> value{log_gain * log(to_left * reciprocal(to_right)),
                               gain * select(abs(angle) > Real(pi), angle - copysign(Real(tau), angle), angle)};
        return choose(min(to_left, to_right) < guard, origin<Real>(), value);
    }
};

template <class Real> struct Edisc {
    KILN_VARIATION("edisc", 61);
    Real gain = weight / 11.57034632;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto ellipse = ellipse_through(p);
        const auto [sinh, cosh] = sinh_cosh(atan2(ellipse.height, p.x));
        const Vec2<Real> turn = from_polar(gain, log(ellipse.major + sqrt(ellipse.excess)));
        return {cosh * turn.x, select(p.y > Real(0), sinh, -sinh) * turn.y};
    }
};

template <class Real> struct Elliptic {
    KILN_VARIATION("elliptic", 62);
    Context<Real> context;
    Real gain = 2 * weight / pi, z_gain = context.apophysis() ? weight : context.neutral_z_gain();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto ellipse = ellipse_through(p);
        return {gain * atan2(p.x, ellipse.height),
                select(p.y > Real(0), gain, -gain) * log(ellipse.major + sqrt(ellipse.excess))};
    }
};

template <class Real> struct Escher {
    KILN_VARIATION("escher", 63,
                   (beta, 0, .kind = Kind::angle, .fractorium_default = 3, .typical = reals(-1, 1),
                    .jwildfire = {0.3}));
    KILN_TRAITS(trait::weights_z);
    Vec2<Real> exponent{(1 + cos(beta)) / 2, sin(beta) / 2};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return scaled_exp(weight, times(exponent, complex_log(p))); }
};

template <class Real> struct Flux {
    KILN_VARIATION("flux", 97, (spread, 0, .typical = reals(-0.5, 0.5), .jwildfire = {0.3}));
    Real gain = weight * (2 + spread), z_gain = 1;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        // With w the weight, the value is the principal root of (p - w) conj(p + w), divided by |p - w|.
        const Real left = p.x + weight, right = p.x - weight, yy = p.y * p.y;
        const Real to_right = fma(right, right, yy), inverse = rsqrt(to_right);
        const Vec2<Real> product{fma(left, right, yy), (weight + weight) * p.y};
        return gain * inverse * principal_root(product, sqrt(fma(left, left, yy)) * (to_right * inverse));
    }
};

template <class Real> struct Mobius {
    KILN_VARIATION("mobius", 98,
                   (re_a, 0, .fractorium_default = 1, .apophysis_name = "Re_A", .typical = reals(-1, 1),
                    .jwildfire = {0.1}),
                   (im_a, 0, .apophysis_name = "Im_A", .typical = reals(-1, 1), .jwildfire = {0.2}),
                   (re_b, 0, .apophysis_name = "Re_B", .typical = reals(-1, 1), .jwildfire = {0.2}),
                   (im_b, 0, .apophysis_name = "Im_B", .typical = reals(-1, 1), .jwildfire = {-0.12}),
                   (re_c, 0, .apophysis_name = "Re_C", .typical = reals(-1, 1), .jwildfire = {-0.15}),
                   (im_c, 0, .apophysis_name = "Im_C", .typical = reals(-1, 1), .jwildfire = {-0.15}),
                   (re_d, 0, .fractorium_default = 1, .apophysis_name = "Re_D", .typical = reals(-1, 1),
                    .jwildfire = {0.21}),
                   (im_d, 0, .apophysis_name = "Im_D", .typical = reals(-1, 1), .jwildfire = {0.1}));
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.other_prefixes = {""});
    Context<Real> context;
    Vec2<Real> a{weight * re_a, weight*im_a}, b{weight * re_b, weight*im_b};
    Real guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return over(times_add(a, p, b), times_add({re_c, im_c}, p, {re_d, im_d}), guard);
    }
};

} // namespace kiln::variations
