#pragma once
// Complex powers that pick one of their branches at random.

#include "variations/formulas/core/polar.hpp"

namespace kiln::variations {

/// The number of branches of a root. For a power below 1 Fractorium picks any whole number as the branch, which a count
/// with many divisors imitates.
template <class Real> KILN_HD Real branch_count(Real power, Context<Real> context) {
    if (!context.fractorium()) return abs(power);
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
    /// A random residue as an angle, where the period is a whole turn.
    KILN_HD Real angle(auto& random) const { return step * (*this)(random); }
};

template <class Real> struct Julia {
    KILN_VARIATION("julia", 13);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return negate_if(random.coin(), weight) * either_root(swapped(p), length(p));
    }
};

template <class Real> struct Julian {
    KILN_VARIATION("julian", 32,
                   (power, 1, .kind = Kind::integer, .typical = integers(2, 6), .jwildfire = {3, integers()}),
                   (dist, 1, .typical = integers(-1, 1)));
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.padding = PaddingShape::half_turn);
    Context<Real> context;
    Real order = context.apophysis() ? whole_nonzero(power) : power, branches = branch_count(order, context);
    Real inverse = 1 / order, step = tau * (inverse - rint(inverse)), exponent = dist / (2 * order);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return from_polar(weight * pow(norm(p), exponent),
                          fma(argument(p), inverse, step * trunc(branches * random.uniform())));
    }
};

template <class Real> struct Juliascope {
    KILN_VARIATION("juliascope", 33,
                   (power, 1, .kind = Kind::integer, .typical = integers(2, 6), .jwildfire = {3, integers()}),
                   (dist, 1, .typical = integers(-1, 1)));
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.padding = PaddingShape::half_turn);
    Context<Real> context;
    Real order = context.apophysis() ? whole_nonzero(power) : power, branches = abs(order);
    Real inverse = 1 / order, step = tau / order, exponent = dist / (2 * order);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real branch = trunc(branches * random.uniform());
        return from_polar(weight * pow(norm(p), exponent),
                          fma(argument(p), negate_if(is_odd(branch), inverse), step * branch));
    }
};

template <class Real> struct Cpow {
    KILN_VARIATION("cpow", 59, (r, 1, .typical = reals(0.8, 1.6)),
                   (i, 0, .typical = reals(-0.5, 0.5), .jwildfire = {0.1}),
                   (power, 1, .kind = Kind::integer, .typical = integers(1, 4), .jwildfire = {1.5}));
    Context<Real> context;
    Real order = context.fractorium() ? whole_nonzero(power) : power, step = tau / order;
    Vec2<Real> exponent{r / order, i / order};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> logarithm = times(exponent, complex_log(p));
        return from_polar(weight * exp(logarithm.x), fma(step, floor(order * random.uniform()), logarithm.y));
    }
};

template <class Real> struct WedgeJulia {
    KILN_VARIATION("wedge_julia", 78, (angle, 0, .kind = Kind::angle, .typical = reals(0, 1), .jwildfire = {0.3}),
                   (count, 1, .kind = Kind::integer, .typical = integers(1, 4), .jwildfire = {2}),
                   (power, 1, .kind = Kind::integer, .typical = integers(2, 6), .jwildfire = {7}),
                   (dist, 0, .typical = integers(-1, 1), .jwildfire = {0.2}));
    KILN_FACTS(.padding = PaddingShape::half_turn);
    Context<Real> context;
    Real branches = branch_count(power, context), inverse = 1 / power, exponent = dist / (2 * power);
    Wedges<Real> wedges{angle, count};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real root = fma(Real(tau), trunc(branches * random.uniform()), argument(p)) * inverse;
        return from_polar(weight * pow(norm(p), exponent), wedges(root));
    }
};

} // namespace kiln::variations
