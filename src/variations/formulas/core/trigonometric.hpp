#pragma once
// The complex exponential, logarithm, and circular and hyperbolic functions.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

/// Beyond this cosh overflows a double, and flam3's quotients become NaN.
inline constexpr double cosh_limit = 710.4758;

/// sin(a + i b), given turn = cis(a). The other functions follow by turning `turn` a quarter or exchanging the axes.
template <class Real> KILN_HD Vec2<Real> complex_sine(Vec2<Real> turn, Real b) {
    const auto [sinh, cosh] = sinh_cosh(b);
    return {turn.y * cosh, turn.x * sinh};
}

/// Close to the origin, JWildfire's cosh 2b - cos 2a rounds to 0, and it then adds nothing. Orbits that get there stay
/// at the origin, where the true quotient would throw them out of range.
template <class Real> struct PoleWeight {
    Real weight, min_norm;

    static KILN_HD PoleWeight of(Real weight, const Context<Real>& context) {
        return {weight, Real(context.jwildfire() ? 4e-17 : 0)};
    }
    KILN_HD Real at(Vec2<Real> p) const { return select(norm(p) < min_norm, Real(0), weight); }
};

/// (sin 2a, sinh 2b) / (cosh 2b - cos 2a), given turn = cis(a). The denominator is written as 2 (sin^2 a + sinh^2 b),
/// which does not cancel at the poles.
template <class Real> KILN_HD Vec2<Real> conjugate_cotangent(Vec2<Real> turn, Real b, Real gain, Real guard) {
    const auto [sinh, cosh, one] = damped_sinh_cosh(b);
    const Real sine = turn.y * one, k = gain * reciprocal(norm_plus(Vec2<Real>{sine, sinh}, guard));
    return {k * sine * (turn.x * one), select(abs(b) > Real(cosh_limit / 2), not_a_number<Real>(), k * sinh * cosh)};
}

/// 1 / sin(a + i b), given turn = cis(a).
template <class Real> KILN_HD Vec2<Real> cosecant(Vec2<Real> turn, Real b, Real gain, Real guard) {
    const auto [sinh, cosh, one] = damped_sinh_cosh(b);
    const Real k = gain * one * reciprocal(norm_plus(Vec2<Real>{turn.y * one, sinh}, guard));
    return {select(abs(b) > Real(cosh_limit), not_a_number<Real>(), k * turn.y * cosh), -(k * turn.x * sinh)};
}

/// Returns cis(a + pi / 2).
template <class Real> KILN_HD Vec2<Real> cis_quarter_on(Real a) { return {-sin(a), cos(a)}; }

template <class Real> struct Exponential {
    KILN_VARIATION("exponential", 18);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return from_polar(weight * exp(p.x - Real(1)), bound_angle(Real(pi) * p.y));
    }
};

template <class Real> struct Cosine {
    KILN_VARIATION("cosine", 20);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * complex_sine(cis_quarter_on(Real(pi) * p.x), p.y);
    }
};

template <class Real> struct Foci {
    KILN_VARIATION("foci", 64);
    KILN_TRAITS(trait::weights_z);
    Context<Real> context;
    Real guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return swapped(conjugate_cotangent(cis(Real(0.5) * p.y), Real(0.5) * p.x, weight, guard));
    }
};

template <class Real> struct Exp {
    KILN_VARIATION("exp", 82);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return scaled_exp(weight, Vec2<Real>{p.x, bound_angle(p.y)}); }
};

template <class Real> struct Log {
    KILN_VARIATION("log", 83, (base, 2.718281828459045, .unknown_to_flam3 = true, .jwildfire = {.is_absent = true}));
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.other_names = {"logn", "log_"});
    Real gain = weight / (2 * log(base));

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return {gain * log(norm(p)), weight * argument(p)}; }
};

template <class Real> struct Sin {
    KILN_VARIATION("sin", 84);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * complex_sine(cis(p.x), p.y); }
};

template <class Real> struct Cos {
    KILN_VARIATION("cos", 85);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * complex_sine(cis_quarter_on(p.x), p.y); }
};

template <class Real> struct Tan {
    KILN_VARIATION("tan", 86);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return conjugate_cotangent(swapped(cis(p.x)), p.y, weight, Real(tiny));
    }
};

template <class Real> struct Sec {
    KILN_VARIATION("sec", 87);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return cosecant(cis_quarter_on(p.x), p.y, weight, Real(tiny)); }
};

template <class Real> struct Csc {
    KILN_VARIATION("csc", 88);
    Context<Real> context;
    Real guard = context.guard();
    PoleWeight<Real> gain = PoleWeight<Real>::of(weight, context);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return cosecant(cis(p.x), p.y, gain.at(p), guard); }
};

template <class Real> struct Cot {
    KILN_VARIATION("cot", 89);
    Context<Real> context;
    Real guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return conjugate(conjugate_cotangent(cis(p.x), p.y, weight, guard));
    }
};

template <class Real> struct Sinh {
    KILN_VARIATION("sinh", 90);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * swapped(complex_sine(cis(p.y), p.x)); }
};

template <class Real> struct Cosh {
    KILN_VARIATION("cosh", 91);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * complex_sine(swapped(cis(p.y)), p.x); }
};

template <class Real> struct Tanh {
    KILN_VARIATION("tanh", 92);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return swapped(conjugate_cotangent(swapped(cis(p.y)), p.x, weight, Real(tiny)));
    }
};

template <class Real> struct Sech {
    KILN_VARIATION("sech", 93);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return cosecant(swapped(cis(p.y)), p.x, weight, Real(tiny)); }
};

template <class Real> struct Csch {
    KILN_VARIATION("csch", 94);
    Context<Real> context;
    Real guard = context.guard();
    PoleWeight<Real> gain = PoleWeight<Real>::of(weight, context);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return swapped(cosecant(cis(p.y), p.x, -gain.at(p), guard)); }
};

/// coth gives the conjugate of the true function, as it does in flam3.
template <class Real> struct Coth {
    KILN_VARIATION("coth", 95);
    Context<Real> context;
    Real guard = context.guard();
    PoleWeight<Real> gain = PoleWeight<Real>::of(weight, context);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return swapped(conjugate_cotangent(cis(p.y), p.x, gain.at(p), guard));
    }
};

} // namespace kiln::variations
