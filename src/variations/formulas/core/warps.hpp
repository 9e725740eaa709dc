#pragma once
// The smooth distortions of the plane that flam3 lacks.

#include "variations/formulas/core/waves.hpp"
#include "variations/kernel/lanes.hpp"

namespace kiln::variations {

/// The Bessel function J1, to within 1e-7: its integral by the midpoint rule, or far out Hankel's expansion.
template <class Real> KILN_HD Real bessel_j1(Real x) {
    constexpr int points = 8;
    Real sum = Real(0);
    KILN_NO_UNROLL
    for (int i = 0; i < points; ++i) {
        const Real node = sin((Real(float(i)) + Real(0.5)) * Real(pi / 2 / points));
        sum = fma(node, sin(x * node), sum);
    }
    const Real size = abs(x), inverse = reciprocal(size), s = square(inverse);
    const Real even = fma(s, fma(s, Real(-4725.0 / 32768), Real(15.0 / 128)), Real(1));
    const Real odd = inverse * fma(s, fma(s, Real(72765.0 / 262144), Real(-105.0 / 1024)), Real(3.0 / 8));
    const Real far = times({even, odd}, from_polar(sqrt(Real(2 / pi) * inverse), size - Real(0.75 * pi))).x;
    return select(size < Real(14), sum * Real(1.0 / points), negate_if(x < Real(0), far));
}

/// Jacobi's elliptic sine, by Landen's descent to an ordinary sine.
template <class Real> struct JacobiSine {
    static constexpr int steps = 8;
    Real moduli[steps], rate, amplitude;

    /// Prepares the function for a parameter m = k^2, which must not be negative.
    static KILN_HD JacobiSine with_parameter(Real m) {
        JacobiSine sine{{}, sqrt(max(m, Real(1))), rsqrt(max(m, Real(1)))};
        Real complement = sqrt(1 - (m > 1 ? 1 / m : m));
        for (int i = steps - 1; i >= 0; --i) {
            sine.moduli[i] = (1 - complement) / (1 + complement);
            sine.rate /= 1 + sine.moduli[i];
            complement = 2 * sqrt(complement) / (1 + complement);
        }
        return sine;
    }
    KILN_HD Real operator()(Real u) const {
        Real value = sin(u * rate);
        KILN_UNROLL
        for (int i = 0; i < steps; ++i)
            value = fma(moduli[i], value, value) * reciprocal(fma(moduli[i], square(value), Real(1)));
        return amplitude * value;
    }
};

template <class Real> struct Twoface {
    KILN_VARIATION("twoface", from::both);
    KILN_TRAITS(trait::flat);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * select(p.x > Real(0), reciprocal(norm_plus(p, Real(tiny))), Real(1)) * p;
    }
};

template <class Real> struct Wdisc {
    KILN_VARIATION("wdisc", from::both);
    KILN_TRAITS(trait::flat);
    Real gain = weight / pi;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = argument(p);
        const Vec2<Real> value = from_polar(gain * angle, Real(pi) * reciprocal(length(p) + Real(1)));
        return {negate_if(angle > Real(0), value.x), value.y};
    }
};

template <class Real> struct Xheart {
    KILN_VARIATION("xheart", from::both, (angle, 0), (ratio, 0));
    KILN_TRAITS(trait::flat);
    Real stretch = 6 + 2 * ratio;
    Vec2<Real> turn = cis(pi * (2 + angle) / 8);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> lobe = times({Real(4) * p.x, stretch * p.y}, turn);
        return weight * reciprocal(norm_plus(p, Real(4))) * choose(lobe.x > Real(0), lobe, conjugate(lobe));
    }
};

template <class Real> struct LinearT {
    KILN_VARIATION("linearT", from::both, (power_x, 1, .name = "powX", .jwildfire = {1.2}),
                   (power_y, 1, .name = "powY", .jwildfire = {0.9}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_prefixes = {"lT_"});

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{odd_power(p.x, power_x), odd_power(p.y, power_y)};
    }
};

template <class Real> struct Polynomial {
    KILN_VARIATION("polynomial", from::plugins, (powx, 1), (powy, 1), (lcx, 0), (lcy, 0), (scx, 0), (scy, 0));
    KILN_TRAITS(trait::weights_z);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return {signed_as(p.x, pow(abs(weight * p.x), powx)) + fma(lcx, p.x, scx),
                signed_as(p.y, pow(abs(weight * p.y), powy)) + fma(lcy, p.y, scy)};
    }
};

template <class Real> struct Logistic {
    Real shift;
    Real height = shift < 0 && shift > -1 ? -2 : 2, rate = -5 * (shift != 0 && abs(shift) < 1 ? 1 / shift : shift);

    KILN_HD Real operator()(Real t) const { return fma(height, reciprocal(Real(1) + exp(rate * t)), Real(-1)); }
};

template <class Real> struct Sigmoid {
    KILN_VARIATION("sigmoid", from::both, (shiftx, 1), (shifty, 1));
    KILN_TRAITS(trait::flat);
    Logistic<Real> across{shiftx}, up{shifty};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return abs(weight) * Vec2<Real>{across(p.x), up(p.y)}; }
};

template <class Real> struct Sinusgrid {
    KILN_VARIATION("sinusgrid", from::both, (ampx, 0.5), (ampy, 0.5, .jwildfire = {0.6}),
                   (freqx, 1, .jwildfire = {1.2}), (freqy, 1));
    Context<Real> context;
    Real rate_x = tau * freqx, rate_y = tau * freqy, z_gain = context.jwildfire() ? weight : context.neutral_z_gain();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * rippled(p, {-ampx, -ampy}, p + Vec2<Real>{cos(rate_x * p.x), cos(rate_y * p.y)});
    }
};

template <class Real> struct Stwin {
    KILN_VARIATION("stwin", from::plugins, (distort, 1));
    KILN_FACTS(.other_prefixes = {"swtin_"});
    Real rate = pi * distort * weight / 10;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real sum = p.x + p.y, shift = sum * (p.x - p.y) * reciprocal(norm_plus(p, Real(tiny))) * sin(rate * sum);
        return scale_add(weight, p, {shift, shift});
    }
};

template <class Real> struct Barycentroid {
    KILN_VARIATION("barycentroid", from::both, (a, 1), (b, 0), (c, 0), (d, 1));
    KILN_TRAITS(trait::weights_z | trait::flat);
    Real inverse = 1 / nonzero(a * d - b * c);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real u = fma(d, p.x, -(c * p.y)) * inverse, v = fma(a, p.y, -(b * p.x)) * inverse;
        return weight * Vec2<Real>{signed_as(u, length(Vec2<Real>{u, p.x})), signed_as(v, length(Vec2<Real>{v, p.y}))};
    }
};

template <class Real> struct Waves2b {
    KILN_VARIATION("waves2b", from::both, (freqx, 2, .jwildfire = {1.5}), (freqy, 2, .jwildfire = {2.5}),
                   (pwx, 1, .jwildfire = {{}, reals(-10, 10)}), (pwy, 1, .jwildfire = {1.5, reals(-10, 10)}),
                   (scalex, 1, .jwildfire = {2}), (scaleinfx, 1), (scaley, 1, .jwildfire = {0.75}),
                   (scaleinfy, 1, .jwildfire = {1.5}), (unity, 1), (jacok, 0.25, .jwildfire = {{}, reals(-1, 1)}));
    KILN_TRAITS(trait::flat);
    Real power_x = limited(pwx, -10, 10), power_y = limited(pwy, -10, 10);
    JacobiSine<Real> jacobi = JacobiSine<Real>::with_parameter(1 - limited(jacok, -1, 1));

    /// A power just below 0 chooses a Bessel wave, and one at or just above 0 a Jacobi wave.
    KILN_HD Real wave(Real t, Real frequency, Real power) const {
        if (any(abs(power) >= Real(1e-4))) return sin(reduce_angle(frequency * odd_power(t, power)));
        return any(power < Real(0)) ? bessel_j1(frequency * t) : jacobi(frequency * t);
    }
    KILN_HD Real amplitude(Real t, Real near, Real far) const {
        const Real spread = fma(t, t, unity);
        return fma((near - far) * select(spread > Real(0), unity, Real(1)), reciprocal(spread + Real(tiny)), far);
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * rippled(p, {amplitude(p.x, scalex, scaleinfx), amplitude(p.y, scaley, scaleinfy)},
                                {wave(p.y, freqx, power_x), wave(p.x, freqy, power_y)});
    }
};

} // namespace kiln::variations
