#pragma once
// The complex inverse hyperbolic functions, alone and after a square root.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// The principal value of acosh(1 / u).
template <class Real> Vec2<Real> principal_arcsech(Vec2<Real> u) {
    const Vec2<Real> inverse = 1 / u;
    return complex_log(inverse + complex_sqrt(inverse + 1) * complex_sqrt(inverse - 1));
}

template <class Real> struct Arcsinh {
    KILN_VARIATION("arcsinh", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return 2 / pi * weight * complex_asinh(p); }
};

template <class Real> struct Arctanh {
    KILN_VARIATION("arctanh", from::both);
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Real gain = (context.jwildfire() ? 4 : 2) / pi * weight;

    Vec2<Real> operator()(Vec2<Real> p) const { return gain * complex_atanh(p); }
};

template <class Real> struct Arcsech {
    KILN_VARIATION("arcsech", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight / pi * principal_arcsech(p); }
};

/// Mirrors the upper half of arcsech, and slides both halves toward the x axis.
template <class Real> struct Arcsech2 {
    KILN_VARIATION("arcsech2", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> value = 2 / pi * weight * principal_arcsech(p);
        return value.y < 0 ? Vec2<Real>{value.x, value.y + 1} : Vec2<Real>{-value.x, value.y - 1};
    }
};

/// The factor that the sqrt_ variations put on their function. Its sign is random.
template <class Real> Real random_sqrt_gain(Real weight, auto& random) { return 2 / pi * weight * random_sign(random); }

template <class Real> struct SqrtAcosh {
    KILN_VARIATION("sqrt_acosh", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return random_sqrt_gain(weight, random) * complex_acosh(complex_sqrt(p));
    }
};

template <class Real> struct SqrtAcosech {
    KILN_VARIATION("sqrt_acosech", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return random_sqrt_gain(weight, random) * complex_acosh(1 / complex_sqrt(p));
    }
};

template <class Real> struct SqrtAsinh {
    KILN_VARIATION("sqrt_asinh", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return random_sqrt_gain(weight, random) * complex_asinh(complex_sqrt(p));
    }
};

template <class Real> struct SqrtAsech {
    KILN_VARIATION("sqrt_asech", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return random_sqrt_gain(weight, random) * complex_asinh(1 / complex_sqrt(p));
    }
};

template <class Real> struct SqrtAtanh {
    KILN_VARIATION("sqrt_atanh", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return random_sqrt_gain(weight, random) * complex_atanh(complex_sqrt(p));
    }
};

template <class Real> struct SqrtAcoth {
    KILN_VARIATION("sqrt_acoth", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return random_sqrt_gain(weight, random) * complex_atanh(1 / complex_sqrt(p));
    }
};

} // namespace kiln::variations
