#pragma once
// Complex powers that pick one of their branches at random.

#include "variations/formulas/polar.hpp"

namespace kiln::variations {

/// How many branches a root has. Below a power of 1 Fractorium takes any whole number, for which a count with many
/// divisors stands in.
template <class Real> KILN_HD Real branch_count(Real power, Setting<Real> setting) {
    if (!setting.fractorium()) return abs(power);
    return abs(power) < 1 ? 2520 : trunc(abs(power));
}

/// A random whole number below 32767, modulo a period that need not be whole.
template <class Real> struct RandomResidue {
    Real period;
    Real inverse = 1 / nonzero(abs(period)), step = tau / nonzero(period);

    KILN_HD Real operator()(auto& random) const {
        const Real whole = trunc(Real(32767) * random.uniform());
        // The nudge keeps an exact multiple from rounding down into the period before.
        return fma(-abs(period), trunc((whole + Real(0.01)) * inverse), whole);
    }
    /// That many turns, over the period.
    KILN_HD Real angle(auto& random) const { return step * (*this)(random); }
};

template <class Real> struct Julia {
    KILN_VARIATION("julia", 13);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return negate_if(random.coin(), weight) * either_root(swapped(p), length(p));
    }
};

template <class Real> struct Julian {
    KILN_VARIATION("julian", 32, power, dist);
    KILN_TRAITS(trait::weights_z);
    Setting<Real> setting;
    Real power = 1, dist = 1;
    Real order = setting.apophysis() ? whole_nonzero(power) : power, branches = branch_count(order, setting);
    Real inverse = 1 / order, step = tau * (inverse - rint(inverse)), exponent = dist / (2 * order);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return from_polar(weight * pow(norm(p), exponent),
                          fma(argument(p), inverse, step * trunc(branches * random.uniform())));
    }
};

template <class Real> struct Juliascope {
    KILN_VARIATION("juliascope", 33, power, dist);
    KILN_TRAITS(trait::weights_z);
    Setting<Real> setting;
    Real power = 1, dist = 1;
    Real order = setting.apophysis() ? whole_nonzero(power) : power, branches = abs(order);
    Real inverse = 1 / order, step = tau / order, exponent = dist / (2 * order);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real branch = trunc(branches * random.uniform());
        return from_polar(weight * pow(norm(p), exponent),
                          fma(argument(p), negate_if(is_odd(branch), inverse), step * branch));
    }
};

template <class Real> struct Cpow {
    KILN_VARIATION("cpow", 59, r, i, power);
    Setting<Real> setting;
    Real r = 1, i = 0, power = 1;
    Real order = setting.fractorium() ? whole_nonzero(power) : power, step = tau / order;
    Vec2<Real> exponent{r / order, i / order};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> logarithm = times(exponent, complex_log(p));
        return from_polar(weight * exp(logarithm.x), fma(step, floor(order * random.uniform()), logarithm.y));
    }
};

template <class Real> struct WedgeJulia {
    KILN_VARIATION("wedge_julia", 78, angle, count, power, dist);
    Setting<Real> setting;
    Real angle = 0, count = 1, power = 1, dist = 0;
    Real branches = branch_count(power, setting), inverse = 1 / power, exponent = dist / (2 * power);
    Wedges<Real> wedges{angle, count};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real root = fma(Real(tau), trunc(branches * random.uniform()), argument(p)) * inverse;
        return from_polar(weight * pow(norm(p), exponent), wedges(root));
    }
};

using RootFamily = VariationList<Julia, Julian, Juliascope, Cpow, WedgeJulia>;

} // namespace kiln::variations
