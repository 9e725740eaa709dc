#pragma once
// The complex powers, roots and exponentials that flam3 lacks.

#include "variations/formulas/core/roots.hpp"

namespace kiln::variations {

/// Returns the complex 1 + gain p^power.
template <class Real> KILN_HD Vec2<Real> one_plus_power(Vec2<Real> p, Real gain, Real power) {
    return scale_add(gain * pow(norm(p), Real(0.5) * power), cis(power * argument(p)), {Real(1), Real(0)});
}

/// Inverts p in the circle of this radius, with a chance that falls with distance.
template <class Real>
KILN_HD Vec2<Real> randomly_inverted(Vec2<Real> p, Real radius, Real contrast, Real exponent, auto& random) {
    const Real ratio = radius * rsqrt(norm_plus(p, Real(tiny)));
    return select(random.uniform() > contrast * pow(ratio, exponent), Real(1), square(ratio)) * p;
}

template <class Real> struct Murl {
    KILN_VARIATION("murl", from::both, (c, 0, .typical = reals(0.05, 0.5), .jwildfire = {0.1}),
                   (power, 2, .typical = integers(2, 5), .jwildfire = {1, truncated()}));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Real order = context.jwildfire() ? power : limited(power, 2), strength = order == 1 ? c : c / (order - 1),
         gain = weight * (1 + strength);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return over(gain * p, one_plus_power(p, strength, order), Real(tiny));
    }
};

template <class Real> struct Murl2 {
    KILN_VARIATION("murl2", from::both, (c, 0, .jwildfire = {0.1}), (power, 1, .jwildfire = {3, truncated()}));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Real strength = context.jwildfire() ? c : limited(c, -1, 1), inverse = 1 / nonzero(power),
         numerator = square(1 + strength);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> u = one_plus_power(p, strength, power);
        return times(p, from_polar(weight * pow(numerator * reciprocal(norm_plus(u, Real(tiny))), inverse),
                                   Real(-2) * inverse * argument(u)));
    }
};

template <class Real> struct Unpolar {
    KILN_VARIATION("unpolar", from::both);
    KILN_TRAITS(trait::flat);
    Real gain = weight / tau;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return swapped(scaled_exp(gain, swapped(p))); }
};

template <class Real> struct Julian2 {
    KILN_VARIATION("julian2", from::both, (a, 1), (b, 0), (c, 0), (d, 1), (e, 0), (f, 0),
                   (power, 2, .kind = Kind::integer, .jwildfire = {{}, integers()}), (dist, 1));
    KILN_TRAITS(trait::flat);
    Real branches = trunc(abs(power)), inverse = 1 / nonzero(power), exponent = dist * inverse / 2;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> u = Affine<Real>{a, b, e, c, d, f}(p);
        return from_polar(weight * pow(norm(u), exponent),
                          fma(Real(tau), trunc(branches * random.uniform()), argument(u)) * inverse);
    }
};

template <class Real> struct Juliaq {
    KILN_VARIATION("juliaq", from::both, (power, 3, .kind = Kind::integer, .jwildfire = {{}, integers()}),
                   (divisor, 2, .kind = Kind::integer, .jwildfire = {{}, integers()}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"juliaq", "post_juliaq"});
    Real ratio = divisor / nonzero(power);
    RandomResidue<Real> branch{power};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return from_polar(weight * pow(norm(p), Real(0.5) * ratio), fma(argument(p), ratio, branch.angle(random)));
    }
};

template <class Real> struct Juliac {
    KILN_VARIATION("Juliac", from::both, (re, 2), (im, 1, .jwildfire = {0.5}), (dist, 1));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"juliac"});
    Vec2<Real> exponent{1 / nonzero(re), im / 100};
    RandomResidue<Real> branch{re};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> logarithm = complex_log(p);
        return scaled_exp(weight, times(exponent, {dist * logarithm.x, fma(Real(tau), branch(random), logarithm.y)}));
    }
};

template <class Real> struct Cpow2 {
    KILN_VARIATION("cpow2", from::plugins, (r, 1), (a, 0), (divisor, 1), (spread, 1));
    Vec2<Real> exponent = from_polar(r / nonzero(divisor), pi* a / 2);
    Real sheets = trunc(spread), half_inverse = 1 / (2 * nonzero(spread)), span = tau * spread;
    RandomResidue<Real> branch{divisor};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> logarithm = complex_log(p);
        const Real wound = fma(
            Real(tau), trunc(sheets * random.uniform()) + select(logarithm.y < Real(0), Real(1), Real(0)), logarithm.y);
        const Real angle =
            select(cos(wound * half_inverse) < fma(Real(2), random.uniform(), Real(-1)), wound - span, wound);
        return scaled_exp(weight, times_add(exponent, {logarithm.x, angle}, {Real(0), branch.angle(random)}));
    }
};

template <class Real> struct PowBlock {
    KILN_VARIATION("pow_block", from::both, (numerator, 3), (denominator, 2), (root, 1), (correctn, 1), (correctd, 1));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_prefixes = {"pow_"});
    Context<Real> context;
    Real ratio = numerator / nonzero(denominator), step = tau * root;
    Real exponent = ratio * (context.jwildfire() ? abs(correctd) : correctd) / (2 * nonzero(correctn));

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return from_polar(weight * pow(norm(p), exponent),
                          ratio * fma(step, floor(denominator * random.uniform()), argument(p)));
    }
};

template <class Real> struct Glynnia {
    KILN_VARIATION("glynnia", from::both);
    KILN_TRAITS(trait::flat);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real r = length(p);
        const Vec2<Real> root = principal_root(p, r), value{negate_if(r <= Real(1), root.x), root.y};
        return weight * choose(random.coin(), conjugate(value), reciprocal(r + Real(tiny)) * value);
    }
};

template <class Real> struct GlynnSim1 {
    KILN_VARIATION("GlynnSim1", from::both, (radius, 1), (radius1, 0.1), (phi1, 0, .jwildfire = {110}),
                   (thickness, 0.1, .jwildfire = {{}, reals(0, 1)}), (contrast, 1.5, .jwildfire = {0.5, reals(0, 1)}),
                   (power, 0.5, .name = "pow", .jwildfire = {1.5}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"glynnSim1"});
    Context<Real> context;
    Vec2<Real> centre = from_polar(radius, pi* phi1 / 180);
    Real hole = limited(thickness, 0, 1), exponent = context.jwildfire() ? abs(power) : limited(power, 0, 1);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> outer = randomly_inverted(p, abs(radius), contrast, exponent, random);
        const Real distance = radius1 * fma(Real(1) - hole, random.uniform(), hole);
        const Vec2<Real> ring = scale_add(distance, cis(Real(tau) * random.uniform()), centre);
        return weight * choose(length(p) < radius || norm(outer - centre) < square(radius1), ring, outer);
    }
};

template <class Real> struct GlynnSim2 {
    KILN_VARIATION("GlynnSim2", from::both, (radius, 1), (thickness, 0.1, .jwildfire = {{}, reals(0, 1)}),
                   (contrast, 0.5, .jwildfire = {{}, reals(0, 1)}), (power, 1.5, .name = "pow"),
                   (phi1, 0, .name = "Phi1", .jwildfire = {110, {}, "phi1"}),
                   (phi2, 360, .name = "Phi2", .jwildfire = {150, {}, "phi2"}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"glynnSim2"});
    Real inner = limited(radius, 0), rim = inner + limited(thickness, 0, 1), band = rim - square(inner) / nonzero(rim);
    Real chance = limited(contrast, 0, 1), start = pi * phi1 / 180, arc = pi * (phi2 - phi1) / 180;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> outer = randomly_inverted(p, inner, chance, abs(power), random);
        const Real distance = fma(-band, random.uniform(), rim);
        return weight * choose(norm(p) < square(inner), from_polar(distance, fma(arc, random.uniform(), start)), outer);
    }
};

} // namespace kiln::variations
