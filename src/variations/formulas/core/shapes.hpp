#pragma once
// Variations that draw a figure by spreading points along it.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

/// The radius of Gielis's superformula, raised to the power -n1.
template <class Real> KILN_HD Real superformula(Real angle, Real n2, Real n3) {
    return pow(abs(cos(angle)), n2) + pow(abs(sin(angle)), n3);
}

template <class Real> struct Pie {
    KILN_VARIATION("pie", 37, (slices, 6, .kind = Kind::integer, .typical = integers(3, 10)),
                   (rotation, 0, .kind = Kind::angle, .fractorium_default = 0.5), (thickness, 0.5));
    KILN_TRAITS(trait::displaces);
    Context<Real> context;
    Real count = context.fractorium() ? limited(whole(slices), 1) : slices, rounding = context.fractorium() ? 0 : 0.5;
    Real filled = context.fractorium() ? limited(thickness, 0, 1) : thickness, step = tau / count;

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
    KILN_VARIATION("super_shape", 50, (rnd, 0, .limits = {0, 1}, .neutral = 0, .jwildfire = {3, reals()}),
                   (m, 0, .typical = integers(3, 8), .jwildfire = {1}), (n1, 1, .typical = reals(1, 6), .neutral = 2),
                   (n2, 1, .neutral = 2), (n3, 1, .neutral = 2), (holes, 0, .neutral = 0));
    KILN_FACTS(.padding = PaddingShape::neutral);
    Context<Real> context;
    Real kept = 1 - rnd, rate = m / 4, exponent = -1 / n1, guard = context.jwildfire() ? tiny : 0;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const auto [r, direction] = to_polar(p, guard);
        const Real outline = pow(superformula(fma(rate, argument(p), Real(pi / 4)), n2, n3), exponent);
        return weight * fma(rnd, random.uniform(), fma(kept, r, -holes)) * outline * direction;
    }
};

template <class Real> struct Flower {
    KILN_VARIATION("flower", 51, (petals, 0, .typical = integers(3, 7), .jwildfire = {7}),
                   (holes, 0, .typical = reals(0, 0.5), .is_borrowed = false, .jwildfire = {0.4}));
    Context<Real> context;
    Real guard = context.jwildfire() ? tiny : 0;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (random.uniform() - holes) * cos(petals * argument(p)) * rsqrt(norm_plus(p, guard)) * p;
    }
};

template <class Real> struct Conic {
    KILN_VARIATION("conic", 52, (eccentricity, 1, .typical = reals(0, 1)), (holes, 0, .typical = reals(0, 1)));
    Context<Real> context;
    Real gain = weight * eccentricity, guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return gain * (random.uniform() - holes) * reciprocal(fma(eccentricity, p.x, sqrt(norm_plus(p, guard)))) * p;
    }
};

template <class Real> struct Parabola {
    KILN_VARIATION("parabola", 53, (height, 0, .typical = reals(0.5, 1.5), .jwildfire = {0.5}),
                   (width, 0, .typical = reals(0.5, 1.5), .jwildfire = {1}));
    Real gain_x = weight * height, gain_y = weight * width;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> turn = cis(length(p));
        return {gain_x * square(turn.y) * random.uniform(), gain_y * turn.x * random.uniform()};
    }
};

} // namespace kiln::variations
