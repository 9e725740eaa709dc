#pragma once
// Variations that scatter points.

#include "variations/kernel/setting.hpp"

namespace kiln::variations {

template <class Real> struct Noise {
    KILN_VARIATION("noise", 31);
    KILN_TRAITS(trait::weights_z);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> turn = cis(Real(tau) * random.uniform());
        return weight * random.uniform() * Vec2<Real>{p.x * turn.x, p.y * turn.y};
    }
};

template <class Real> struct Blur {
    KILN_VARIATION("blur", 34);
    KILN_TRAITS(trait::weights_z | trait::displaces);

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real angle = Real(tau) * random.uniform();
        return from_polar(weight * random.uniform(), angle);
    }
};

template <class Real> struct GaussianBlur {
    KILN_VARIATION("gaussian_blur", 35);
    KILN_TRAITS(trait::weights_z | trait::displaces);

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real angle = Real(tau) * random.uniform();
        return from_polar(weight * random.bell(), angle);
    }
};

template <class Real> struct RadialBlur {
    KILN_VARIATION("radial_blur", 36, angle);
    KILN_TRAITS(trait::weights_z);
    Real angle = 0;
    Real spin = weight * sin(angle * pi / 2), zoom = weight * cos(angle * pi / 2);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real amount = random.bell();
        return times(p, {fma(zoom, amount, cos(spin * amount) - Real(1)), sin(spin * amount)});
    }
};

template <class Real> struct Square {
    KILN_VARIATION("square", 43);
    KILN_TRAITS(trait::weights_z | trait::displaces);

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        return {weight * (random.uniform() - Real(0.5)), weight * (random.uniform() - Real(0.5))};
    }
};

/// flam3's only pre variation, which is why the prefix is part of its name.
template <class Real> struct PreBlur {
    KILN_VARIATION("pre_blur", 67);
    KILN_TRAITS(trait::displaces);

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real radius = weight * random.bell();
        return from_polar(radius, Real(tau) * random.uniform());
    }
};

using BlurFamily = VariationList<Noise, Blur, GaussianBlur, RadialBlur, Square, PreBlur>;

} // namespace kiln::variations
