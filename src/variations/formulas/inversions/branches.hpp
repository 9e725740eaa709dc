#pragma once
// Relatives of julian, which pick one branch of a complex root at random.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/core/roots.hpp"

namespace kiln::variations {

/// A random root of a complex number. An order of 0 stands for `usual_order`.
template <class Real> struct RandomRoot {
    Real order_given, usual_order;
    Context<Real> context;
    Real order = order_given == 0 ? usual_order : order_given, branches = branch_count(order, context);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return from_polar(pow(length(p), 1 / order), (argument(p) + tau * trunc(branches * random.uniform())) / order);
    }
};

/// Folds the plane onto its right half, then takes a root. Its shift and z are unweighted.
template <class Real> struct JuliaNab {
    KILN_VARIATION("juliaNab", from::plugins, (n, 1), (dist, 1, .name = "a"), (shift, 1, .name = "b"),
                   (separation, 1, .name = "separ"));
    KILN_TRAITS(trait::overwrites_z);
    Real order = nonzero(abs(n));

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real angle = atan2(p.xy.y, pow(abs(p.xy.x), separation)) + tau * floor(order * random.uniform());
        return {Vec2<Real>{shift, shift} + from_polar(weight * pow(length(p.xy), dist / order), angle / order), p.z};
    }
};

/// Applies julian, then waves that may grow with distance.
template <class Real> struct Wavesn {
    KILN_VARIATION("wavesn", from::plugins, (freqx, 2), (freqy, 2), (scalex, 1), (scaley, 1), (incx, 0), (incy, 0),
                   (power, 1));
    Context<Real> context;
    RandomRoot<Real> root{power, 2, context};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> u = weight * root(p, random), amplitude{scalex + incx * abs(u.x), scaley + incy * abs(u.y)};
        return weight * (u + scaled(amplitude, Vec2<Real>{sin(freqx * u.y), sin(freqy * u.x)}) / 2);
    }
};

/// With an odd parity this is julian. With an even one it is julian between two steps of polar2.
template <class Real> struct Npolar {
    KILN_VARIATION("npolar", from::both, (parity, 0, .kind = Kind::mode, .jwildfire = {{}, integers()}),
                   (n, 1, .jwildfire = {{}, integers()}));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    RandomRoot<Real> root{n, 1, context};
    Real parity_remainder = fmod(parity, 2);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        if (parity_remainder != 0) return weight * parity * root(p, random);
        const Vec2<Real> u = weight * root(weight / pi * Vec2<Real>{bearing(p), log(length(p))}, random);
        return weight / pi * Vec2<Real>{log(length(u)), bearing(u)};
    }
};

/// Julia3D with a rational power.
template <class Real> struct Julia3Dq {
    KILN_VARIATION("julia3Dq", from::both, (power, 3, .kind = Kind::integer), (divisor, 2, .kind = Kind::integer));
    KILN_TRAITS(trait::reads_z);
    KILN_FACTS(.jwildfire_names = {"julia3Dq", "post_julia3Dq"});
    RandomResidue<Real> branch{whole_nonzero(power)};
    Real exponent = whole_nonzero(divisor) / branch.period;

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real height = abs(exponent) * p.z, gain = weight * pow(norm(p.xy) + square(height), (exponent - 1) / 2);
        return {from_polar(gain * length(p.xy), exponent * argument(p.xy) + branch.angle(random)), gain * height};
    }
};

/// Julian with the angle measured in a stretched plane.
template <class Real> struct PhoenixJulia {
    KILN_VARIATION("phoenix_julia", from::both, (power, 2), (dist, 1), (x_distort, -0.5), (y_distort, 0));
    KILN_TRAITS(trait::weights_z | trait::flat);
    KILN_FACTS(.other_prefixes = {"phoenix_", "phoenixjulia_"});
    RandomResidue<Real> branch{power};
    Real exponent = dist / nonzero(power);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real angle = argument(scaled(Vec2<Real>{1 + x_distort, 1 + y_distort}, p));
        return from_polar(weight * pow(length(p), exponent), exponent * angle + branch.angle(random));
    }
};

/// Raises the point to a power, applies a Mobius map, and takes the root again.
template <class Real> struct MobiusN {
    KILN_VARIATION("MobiusN", from::both,
                   (re_a, 1, .name = "Re_A", .omits_underscore = true, .jwildfire = {1.1, {}, "re_a"}),
                   (im_a, 0, .name = "Im_A", .omits_underscore = true, .jwildfire = {0.1, {}, "im_a"}),
                   (re_b, 0, .name = "Re_B", .omits_underscore = true, .jwildfire = {0, {}, "re_b"}),
                   (im_b, 0, .name = "Im_B", .omits_underscore = true, .jwildfire = {-0.22, {}, "im_b"}),
                   (re_c, 0, .name = "Re_C", .omits_underscore = true, .jwildfire = {0.2, {}, "re_c"}),
                   (im_c, 0, .name = "Im_C", .omits_underscore = true, .jwildfire = {-0.05, {}, "im_c"}),
                   (re_d, 1, .name = "Re_D", .omits_underscore = true, .jwildfire = {0.9, {}, "re_d"}),
                   (im_d, 0, .name = "Im_D", .omits_underscore = true, .jwildfire = {0.1, {}, "im_d"}),
                   (power, 2, .name = "Power", .jwildfire = {1.8, {}, "power"}),
                   (dist, 1, .name = "Dist", .jwildfire = {1, {}, "dist"}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"mobiusN"});
    Real order = abs(power) < 1 ? 1 : power, exponent = 4 * dist / order;

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        // A large power would overflow, so the top and the bottom of the map are both divided by it.
        const Real size = pow(length(p), exponent), one = min(1 / size, 1);
        const Vec2<Real> u = from_polar(min(size, 1), order * argument(p));
        const Vec2<Real> top = Vec2<Real>{re_a, im_a} * u + one * Vec2<Real>{re_b, im_b};
        const Vec2<Real> bottom = Vec2<Real>{re_c, im_c} * u + one * Vec2<Real>{re_d, im_d};
        const Real angle = (argument(top * conjugate(bottom)) + tau * floor(order * random.uniform())) / floor(order);
        return from_polar(weight * pow(hypot(top.x, top.y) / hypot(bottom.x, bottom.y), 1 / exponent), angle);
    }
};

/// Draws logarithmic spirals, each turn of which is `d` times the size of the last.
template <class Real> struct Cpow3 {
    KILN_VARIATION("cpow3", from::both, (r, 1), (d, 1), (divisor, 1), (spread, 1));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    RandomResidue<Real> arm{context.jwildfire() && divisor == 0 ? 1 : epsilon_if_small(divisor)};
    Real pitch = atan2(r * sign_or_one(d) * log(abs(epsilon_if_small(d))), tau);
    Vec2<Real> exponent = from_polar(r * cos(pitch) / arm.period, pitch);
    Real turn_spread = exponent.y == 0 ? 0 : 0.095 * spread / exponent.y;

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real angle = mod(argument(p), tau);
        Real turns = round(turn_spread * laplace_variate(random));
        // Neighbouring turns fade into each other.
        if (cos(angle / 2) < 2 * random.uniform() - 1) turns -= 1;
        const Real arm_angle =
            context.jwildfire() ? arm.step * floor(arm.period * random.uniform()) : arm.angle(random);
        return weight *
               complex_exp(exponent * Vec2<Real>{log(length(p)), angle + tau * turns} + Vec2<Real>{0, arm_angle});
    }
};

/// A julia whose radius falls with distance.
template <class Real> struct InvertedJulia {
    KILN_VARIATION("inverted_julia", from::jwildfire, (power, 0.25), (y2_mult, 1), (a2x_mult, 1), (a2y_mult, 1),
                   (a2y_add, 0), (cos_mult, 0), (y_mult, 1), (center, 3.14), (x2y2_add, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real distance = pow(square(p.x) + y2_mult * square(p.y), power) + x2y2_add;
        const Real angle = atan2(a2x_mult * p.x, a2y_mult * p.y + a2y_add) / 2;
        return random_sign(random) * weight * cos(cos_mult * distance) / (center * distance) *
               Vec2<Real>{sin(angle), y_mult * cos(angle)};
    }
};

} // namespace kiln::variations
