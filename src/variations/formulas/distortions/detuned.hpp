#pragma once
// flam3's complex exponential and trigonometric functions, with a frequency of its own for each sine and cosine in
// them.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// The denominator cosh(t) +- cos(angle). It is held as a mantissa and an exponent, so that quotients do not overflow a
/// float, and summed from squares, so that it does not cancel near a pole.
///
/// It keeps the limits of JWildfire's doubles, because pictures depend on which orbits go bad: a quotient is 0 where
/// the denominator rounds to 0, and NaN where the numerator overflows.
template <class Real> struct CoshDivisor {
    Real exponent, inverse_mantissa;

    static CoshDivisor plus_cos(Real t, Real angle) { return from_halves(t / 2, cos(angle / 2)); }
    static CoshDivisor minus_cos(Real t, Real angle) { return from_halves(t / 2, sin(angle / 2)); }
    static CoshDivisor from_halves(Real half_t, Real wave) {
        const DampedSinhCosh<Real> damped = damped_sinh_cosh(half_t);
        const Real mantissa = 2 * (square(damped.sinh) + square(wave * damped.one));
        return {2 * abs(half_t), mantissa < 0x1p-53 ? 0 : 1 / mantissa};
    }

    Real divide(Real value) const { return value * exp(-exponent) * inverse_mantissa; }
    Real divide_exp(Real t) const { return t > 710.475 ? not_a_number<Real>() : exp(t - exponent) * inverse_mantissa; }
    Real divide_sinh(Real t) const { return damped_sinh_cosh(t).sinh * divide_exp(abs(t)); }
    Real divide_cosh(Real t) const { return damped_sinh_cosh(t).cosh * divide_exp(abs(t)); }
};

template <class Real> struct Exp2Bs {
    KILN_VARIATION("exp2_bs", from::jwildfire, (x1, 1), (y1, 1), (y2, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * exp(x1 * p.x) * Vec2<Real>{cos(y2 * p.y), sin(y1 * p.y)};
    }
};

template <class Real> struct Sin2Bs {
    KILN_VARIATION("sin2_bs", from::jwildfire, (x1, 1), (x2, 1), (y1, 1), (y2, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{sin(x1 * p.x) * cosh(y2 * p.y), cos(x2 * p.x) * sinh(y1 * p.y)};
    }
};

template <class Real> struct Cos2Bs {
    KILN_VARIATION("cos2_bs", from::jwildfire, (x1, 1), (x2, 1), (y1, 1), (y2, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{cos(x2 * p.x) * cosh(y2 * p.y), -sin(x1 * p.x) * sinh(y1 * p.y)};
    }
};

template <class Real> struct Sinh2Bs {
    KILN_VARIATION("sinh2_bs", from::jwildfire, (x1, 1), (x2, 1), (y1, 1), (y2, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{sinh(x1 * p.x) * cos(y2 * p.y), cosh(x2 * p.x) * sin(y1 * p.y)};
    }
};

template <class Real> struct Cosh2Bs {
    KILN_VARIATION("cosh2_bs", from::jwildfire, (x1, 1), (x2, 1), (y1, 1), (y2, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{cosh(x2 * p.x) * cos(y2 * p.y), sinh(x1 * p.x) * sin(y1 * p.y)};
    }
};

template <class Real> struct Tan2Bs {
    KILN_VARIATION("tan2_bs", from::jwildfire, (x1, 2), (x2, 2), (y1, 2), (y2, 2));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto divisor = CoshDivisor<Real>::plus_cos(y2 * p.y, x2 * p.x);
        return weight * Vec2<Real>{divisor.divide(sin(x1 * p.x)), divisor.divide_sinh(y1 * p.y)};
    }
};

template <class Real> struct Cot2Bs {
    KILN_VARIATION("cot2_bs", from::jwildfire, (x1, 2), (x2, 2), (y1, 2), (y2, 2));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto divisor = CoshDivisor<Real>::minus_cos(y2 * p.y, x2 * p.x);
        return weight * Vec2<Real>{divisor.divide(sin(x1 * p.x)), -divisor.divide_sinh(y1 * p.y)};
    }
};

template <class Real> struct Sec2Bs {
    KILN_VARIATION("sec2_bs", from::jwildfire, (x1, 1.25), (x2, 0.75), (y1, 1.5), (y2, 0.5));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto divisor = CoshDivisor<Real>::plus_cos(2 * p.y, 2 * p.x);
        return 2 * weight *
               Vec2<Real>{cos(x2 * p.x) * divisor.divide_cosh(y2 * p.y), sin(x1 * p.x) * divisor.divide_sinh(y1 * p.y)};
    }
};

template <class Real> struct Csc2Bs {
    KILN_VARIATION("csc2_bs", from::jwildfire, (x1, 1), (x2, 1), (y1, 1), (y2, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto divisor = CoshDivisor<Real>::minus_cos(2 * p.y, 2 * p.x);
        return 2 * weight *
               Vec2<Real>{sin(x1 * p.x) * divisor.divide_cosh(y2 * p.y),
                          -cos(x2 * p.x) * divisor.divide_sinh(y1 * p.y)};
    }
};

template <class Real> struct Tanh2Bs {
    KILN_VARIATION("tanh2_bs", from::jwildfire, (x1, 2), (x2, 2), (y1, 2), (y2, 2));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto divisor = CoshDivisor<Real>::plus_cos(x2 * p.x, y2 * p.y);
        return weight * Vec2<Real>{divisor.divide_sinh(x1 * p.x), divisor.divide(sin(y1 * p.y))};
    }
};

template <class Real> struct Coth2Bs {
    KILN_VARIATION("coth2_bs", from::jwildfire, (x1, 2), (x2, 2), (y1, 2), (y2, 2));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto divisor = CoshDivisor<Real>::minus_cos(x2 * p.x, y2 * p.y);
        return weight * Vec2<Real>{divisor.divide_sinh(x1 * p.x), divisor.divide(sin(y1 * p.y))};
    }
};

template <class Real> struct Sech2Bs {
    KILN_VARIATION("sech2_bs", from::jwildfire, (x1, 1.25), (x2, 0.75), (y1, 1.5), (y2, 0.75));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto divisor = CoshDivisor<Real>::plus_cos(2 * p.x, 2 * p.y);
        return 2 * weight *
               Vec2<Real>{cos(y2 * p.y) * divisor.divide_cosh(x2 * p.x),
                          -sin(y1 * p.y) * divisor.divide_sinh(x1 * p.x)};
    }
};

template <class Real> struct Csch2Bs {
    KILN_VARIATION("csch2_bs", from::jwildfire, (x1, 1), (x2, 1), (y1, 1), (y2, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto divisor = CoshDivisor<Real>::minus_cos(2 * p.x, 2 * p.y);
        return 2 * weight *
               Vec2<Real>{cos(y2 * p.y) * divisor.divide_sinh(x1 * p.x),
                          -sin(y1 * p.y) * divisor.divide_cosh(x2 * p.x)};
    }
};

} // namespace kiln::variations
