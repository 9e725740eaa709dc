#pragma once
// Complex exponentials and logarithms.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// Binet's formula for the Fibonacci numbers at a complex index. `growth` multiplies the exponents' real parts.
template <class Real> Vec2<Real> binet_formula(Vec2<Real> p, Same<Real> growth) {
    constexpr double log_golden_ratio = 0.48121182505960347, root_five = 2.23606797749979;
    const Vec2<Real> rising = log_golden_ratio * p, falling = -(Vec2<Real>{log_golden_ratio, pi} * p), gain{growth, 1};
    return (complex_exp(scaled(gain, rising)) - complex_exp(scaled(gain, falling))) / root_five;
}

template <class Real> struct Fibonacci {
    KILN_VARIATION("fibonacci", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * binet_formula(p, 1); }
};

template <class Real> struct Fibonacci2 {
    KILN_VARIATION("fibonacci2", from::both, (scale, 1, .name = "sc"), (growth, 1, .name = "sc2"));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * scale * binet_formula(p, growth); }
};

template <class Real> struct Exp2 {
    KILN_VARIATION("exp2", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * complex_exp(pi * p); }
};

/// Raises a complex base to the power of the point.
template <class Real> struct Expo {
    KILN_VARIATION("expo", from::plugins, (real, -1), (imaginary, 1));
    Vec2<Real> base{real, imaginary}, rate{log(max(length(base), 0x1p-26)), argument(base)};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * complex_exp(rate * p); }
};

template <class Real> struct LogApo {
    KILN_VARIATION("log_apo", from::jwildfire, (base, 2.718281828459045));
    KILN_TRAITS(trait::flat);
    Vec2<Real> gain{weight / log(base), weight};

    Vec2<Real> operator()(Vec2<Real> p) const { return scaled(gain, complex_log(p)); }
};

/// Repeats the logarithm along y on random branches, so that its strip fades out and does not end.
template <class Real> struct LogDb {
    KILN_VARIATION("log_db", from::both, (base, 1), (fix_period, 1));
    KILN_TRAITS(trait::weights_z | trait::flat);
    Real log_gain = base > 0 ? 1 / nonzero(1 + log(base)) : 1, period = pi * (fix_period > 0 ? fix_period : 1);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        int branch = 0;
        for (int i = 0; i < 7; ++i)
            if (const int step = random_below(random, 10) - 5; abs(step) < 3) branch += step;
        return weight * Vec2<Real>{log_gain * log(length(p)), argument(p) + period * branch};
    }
};

/// Draws confocal ellipses and hyperbolas.
template <class Real> struct HyperbolicEllipse {
    KILN_VARIATION("hyperbolicellipse", from::jwildfire, (a, 1));
    KILN_TRAITS(trait::overwrites_x | trait::overwrites_y);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * complex_sinh(Vec2<Real>{p.x, a * p.y}); }
};

/// The variation foci, with `rising` times exp(x) and `falling` times exp(-x) in place of the halves of cosh(x).
template <class Real> Vec2<Real> weighted_foci(Vec2<Real> p, Real rising, Real falling) {
    // Every term is divided by exp(|x|), so that none overflows.
    const Real one = exp(-abs(p.x));
    const Real up = p.x < 0 ? rising * square(one) : rising, down = p.x < 0 ? falling : falling * square(one);
    return Vec2<Real>{up - down, one * sin(p.y)} / nonzero(up + down - one * cos(p.y));
}

template <class Real> struct FociP {
    KILN_VARIATION("foci_p", from::plugins, (c1, 0.5), (c2, 0.5));

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * weighted_foci(p, c1, c2); }
};

/// Roughens foci with a wave that grows ever faster where a coordinate is near -1 or 1.
template <class Real> struct Dragonfire {
    KILN_VARIATION("dragonfire", from::plugins, (c1, 0.5), (c2, 0.25),
                   (mode, 0, .name = "fuzzyMode", .kind = Kind::mode, .limits = reals(0, 7)),
                   (radius, 1, .name = "fuzzyRadius"),
                   (easing, 0, .name = "fuzzyInterpolationMode", .kind = Kind::mode, .limits = reals(0, 6)),
                   (position, 1, .name = "fuzzyInterpolationPosition"), (frequency, tau, .name = "logScalarFuzzy"),
                   (easing_gain, 0.5, .name = "adjustedFuzzyScalar"));
    Real falling = c2 / nonzero(c1), blend = eased_position();

    Real eased_position() const {
        switch (int(easing)) {
        case 0: return 1;
        case 1: return position;
        case 2: return easing_gain * (1 - cos(pi * position));
        case 3: return easing_gain * (1 - tan(pi * position));
        case 4: return easing_gain * (1 - sinh(pi * position));
        default: return easing_gain * (1 - asinh(pi * position));
        }
    }
    Real roughened(Real t, bool is_x) const {
        const Real wave = cos(frequency / nonzero(log(abs(t)))), jump = sign_or_one(wave) * radius;
        switch (int(mode)) {
        case 1: return t + wave;
        case 2: return t * sin(wave);
        case 3: return t * exp(sin(wave));
        case 4: return t + jump;
        case 5: return t + exp(jump);
        default: return t + exp(is_x ? sin(jump) : cos(jump));
        }
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> smooth = weight * weighted_foci(p, c1, falling);
        return mode < 1 ? smooth
                        : mix(smooth, Vec2<Real>{roughened(smooth.x, true), roughened(smooth.y, false)}, blend);
    }
};

} // namespace kiln::variations
