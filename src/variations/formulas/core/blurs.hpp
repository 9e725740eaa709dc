#pragma once
// flam3's variations that scatter points.

#include "variations/kernel/declaration.hpp"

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
    KILN_FACTS(.pre_name = "pre_ember_blur", .apophysis_order = {.pre = 1});

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real angle = Real(tau) * random.uniform();
        return from_polar(weight * random.uniform(), angle);
    }
};

template <class Real> struct GaussianBlur {
    KILN_VARIATION("gaussian_blur", 35);
    KILN_TRAITS(trait::weights_z | trait::displaces);
    KILN_FACTS(.jwildfire_names = {"gaussian_blur", "gaussian"});

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real angle = Real(tau) * random.uniform();
        return from_polar(weight * random.bell(), angle);
    }
};

template <class Real> struct RadialBlur {
    KILN_VARIATION("radial_blur", 36, (angle, 0, .typical = reals(-1, 1), .jwildfire = {0.5}));
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.other_names = {"radial_gaussian"});
    Real spin = weight * sin(angle * pi / 2), zoom = weight * cos(angle * pi / 2);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real amount = random.bell();
        return times(p, {fma(zoom, amount, cos(spin * amount) - Real(1)), sin(spin * amount)});
    }
};

template <class Real> struct Square {
    KILN_VARIATION("square", 43);
    KILN_TRAITS(trait::weights_z | trait::displaces);
    KILN_FACTS(.jwildfire_names = {"square", "blur_square"});

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        return {weight * (random.uniform() - Real(0.5)), weight * (random.uniform() - Real(0.5))};
    }
};

/// pre_blur is flam3's only pre variation, so the prefix is part of its name. It is a Gaussian blur. In Fractorium that
/// name means the pre_ form of blur, and the pre_ form of gaussian_blur differs from this only by scaling z.
template <class Real> struct PreBlur {
    KILN_VARIATION("pre_blur", 67);
    KILN_TRAITS(trait::displaces | trait::pre_only);
    KILN_FACTS(.fractorium_runs_as = "gaussian_blur", .apophysis_order = {.pre = 1});

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real radius = weight * random.bell();
        return from_polar(radius, Real(tau) * random.uniform());
    }
};

} // namespace kiln::variations
