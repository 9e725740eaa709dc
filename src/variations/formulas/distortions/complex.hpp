#pragma once
// Inverse hyperbolic functions, powers and mixtures of complex functions.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

template <class Real> struct Acosh {
    KILN_VARIATION("acosh", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return random_sign(random) * weight * (2 / pi) * complex_acosh(p);
    }
};

template <class Real> struct Acosech {
    KILN_VARIATION("acosech", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return random_sign(random) * weight * (2 / pi) * swapped(complex_acosh(over({1, 0}, p, Real(tiny))));
    }
};

template <class Real> struct Acoth {
    KILN_VARIATION("acoth", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight / pi * swapped(complex_log((p + 1) / (p - 1))); }
};

/// Takes the radius from a complex power on a random branch, and the angle from a product that makes it a spiral.
template <class Real> struct Cpow3Wf {
    KILN_VARIATION("cpow3_wf", from::jwildfire, (r, 1), (a, 0.1), (divisor, 1), (spread, 1),
                   (discrete_spread, 1, .kind = Kind::toggle), (spread2, 0), (offset2, 1));
    KILN_TRAITS(trait::flat);
    Vec2<Real> power = from_polar(r / divisor, a*(pi / 2));
    Real twist = tau * power.x * power.y / divisor;

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real branch = spread * random.uniform(), log_radius = log(length(p));
        Real angle = mod(argument(p), tau) + tau * (discrete_spread >= 1 ? trunc(branch) : branch);
        if (cos(angle / (2 * spread)) < 2 * random.uniform() - 1) angle -= tau * spread;
        return from_polar(weight * exp(power.x * log_radius - power.y * angle),
                          twist * angle * log_radius * (spread2 * random.uniform() + offset2));
    }
};

/// Applies up to five functions in turn, and then a sum of up to twelve others. Each parameter is one's coefficient.
template <class Real> struct PostTrig {
    KILN_VARIATION("post_trig", from::jwildfire, (reciprocalpow, 1), (log_dividepow, 0), (sqrtpow, 0), (exppow, 0),
                   (logpow, 0), (asinhpow, 0), (acoshpow, 0), (atanhpow, 0), (asinpow, 0), (acospow, 0), (atanpow, 0),
                   (sinpow, 0), (cospow, 0), (tanpow, 0), (sinhpow, 0), (coshpow, 0), (tanhpow, 0));
    KILN_TRAITS(trait::post_only);
    Context<Real> context;
    Real depth_gain = context.preserves_z() ? weight : 0;
    Real coefficient_total = asinhpow + acoshpow + atanhpow + asinpow + acospow + atanpow + sinpow + cospow + tanpow +
                             sinhpow + coshpow + tanhpow;

    Vec2<Real> chain(Vec2<Real> u, auto& random) const {
        if (reciprocalpow != 0) u = over({reciprocalpow * weight, 0}, u, Real(tiny));
        if (log_dividepow != 0) u = log_dividepow * weight * (2 / pi) * complex_log((u + 1) / (u - 1));
        if (sqrtpow != 0) u = random_sign(random) * sqrtpow * weight * complex_sqrt(u);
        if (exppow != 0) u = exppow * weight * complex_exp(u);
        if (logpow != 0) u = logpow * weight * complex_log(u);
        return u;
    }
    Vec2<Real> mixture(Vec2<Real> u, auto& random) const {
        Vec2<Real> inverses{}, others{};
        if (asinhpow != 0) inverses += asinhpow * complex_asinh(u);
        if (acoshpow != 0) inverses += random_sign(random) * acoshpow * complex_acosh(u);
        if (atanhpow != 0) inverses += atanhpow * complex_atanh(u);
        if (asinpow != 0) inverses += asinpow * complex_asin(u);
        if (acospow != 0) inverses += acospow * complex_acos(u);
        if (atanpow != 0) inverses += atanpow * complex_atan(u);
        if (sinpow != 0) others += sinpow * complex_sin(u);
        if (cospow != 0) others += cospow * times_i(complex_cos(u));
        if (tanpow != 0) others -= tanpow * times_i(complex_tan(u));
        if (sinhpow != 0) others += sinhpow * complex_sinh(u);
        if (coshpow != 0) others += coshpow * complex_cosh(u);
        if (tanhpow != 0) others += tanhpow * complex_tanh(u);
        return weight * (2 / pi * inverses + others);
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec3<Real> p = state.input_of(stage);
        const Vec2<Real> chained = chain(p.xy, random);
        state.write(stage, Vec3<Real>{coefficient_total == 0 ? chained : mixture(chained, random),
                                      p.z + depth_gain * state.input_z});
    }
};

} // namespace kiln::variations
