#pragma once
// Variations that draw a figure by spreading points along it.

#include "variations/kernel/setting.hpp"

namespace kiln::variations {

/// 1 / the radius of Gielis's superformula, to the power n1.
template <class Real> KILN_HD Real superformula(Real angle, Real n2, Real n3) {
    return pow(abs(cos(angle)), n2) + pow(abs(sin(angle)), n3);
}

template <class Real> struct Pie {
    KILN_VARIATION("pie", 37, slices, rotation, thickness);
    KILN_TRAITS(trait::displaces);
    Setting<Real> setting;
    Real slices = 6, rotation = 0, thickness = 0.5;
    Real count = setting.fractorium() ? limited(whole(slices), 1) : slices, rounding = setting.fractorium() ? 0 : 0.5;
    Real filled = setting.fractorium() ? limited(thickness, 0, 1) : thickness, step = tau / count;

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real slice = trunc(fma(random.uniform(), count, rounding));
        const Real angle = fma(step, fma(random.uniform(), filled, slice), rotation);
        return from_polar(weight * random.uniform(), angle);
    }
};

template <class Real> struct Arch {
    KILN_VARIATION("arch", 41);
    KILN_TRAITS(trait::displaces);
    Real range = pi * weight;

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real angle = range * random.uniform();
        return weight * sin(angle) * Vec2<Real>{Real(1), tan(angle)};
    }
};

template <class Real> struct Rays {
    KILN_VARIATION("rays", 44);
    Real range = pi * weight, gain = square(weight);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return gain * tan(range * random.uniform()) * reciprocal(norm_plus(p, Real(flam3_epsilon))) *
               Vec2<Real>{cos(p.x), sin(p.y)};
    }
};

template <class Real> struct Blade {
    KILN_VARIATION("blade", 45);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> turn = from_polar(weight * p.x, weight * length(p) * random.uniform());
        return {turn.x + turn.y, turn.x - turn.y};
    }
};

template <class Real> struct Twintrian {
    KILN_VARIATION("twintrian", 47);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        constexpr double twice_log10_e = 0.8685889638065036;
        const Vec2<Real> turn = cis(weight * length(p) * random.uniform());
        const Real depth = select(turn.y == Real(0), Real(-30), fma(Real(twice_log10_e), log(abs(turn.y)), turn.x));
        return weight * p.x * Vec2<Real>{depth, fma(Real(-pi), turn.y, depth)};
    }
};

template <class Real> struct SuperShape {
    KILN_VARIATION("super_shape", 50, rnd, m, n1, n2, n3, holes);
    Real rnd = 0, m = 0, n1 = 1, n2 = 1, n3 = 1, holes = 0;
    Real scatter = limited(rnd, 0, 1), kept = 1 - scatter, rate = m / 4, exponent = -1 / n1;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const auto [r, direction] = to_polar(p, Real(0));
        const Real outline = pow(superformula(fma(rate, argument(p), Real(pi / 4)), n2, n3), exponent);
        return weight * fma(scatter, random.uniform(), fma(kept, r, -holes)) * outline * direction;
    }
};

template <class Real> struct Flower {
    KILN_VARIATION("flower", 51, petals, holes);
    Real petals = 0, holes = 0;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (random.uniform() - holes) * cos(petals * argument(p)) * rsqrt(norm(p)) * p;
    }
};

template <class Real> struct Conic {
    KILN_VARIATION("conic", 52, eccentricity, holes);
    Setting<Real> setting;
    Real eccentricity = 1, holes = 0;
    Real gain = weight * eccentricity, guard = setting.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return gain * (random.uniform() - holes) * reciprocal(fma(eccentricity, p.x, sqrt(norm_plus(p, guard)))) * p;
    }
};

template <class Real> struct Parabola {
    KILN_VARIATION("parabola", 53, height, width);
    Real height = 0, width = 0;
    Real gain_x = weight * height, gain_y = weight * width;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> turn = cis(length(p));
        return {gain_x * square(turn.y) * random.uniform(), gain_y * turn.x * random.uniform()};
    }
};

using ShapeFamily = VariationList<Pie, Arch, Rays, Blade, Twintrian, SuperShape, Flower, Conic, Parabola>;

} // namespace kiln::variations
