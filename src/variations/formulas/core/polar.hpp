#pragma once
// Variations that work on a point's angle.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

/// Works out r (sin(bearing + r), cos(bearing - r)) by the addition formulas.
template <class Real> KILN_HD Vec2<Real> handkerchief(Vec2<Real> p) {
    const Vec2<Real> turn = cis(length(p));
    return {dot(p, turn), dot(swapped(p), turn)};
}

/// Works out r cis(bearing -+ width / 2), where the sign alternates every half width. `half_turn` is cis(width / 2).
template <class Real>
KILN_HD Vec2<Real> fanned(Vec2<Real> p, Real phase, Real width, Real inverse, Vec2<Real> half_turn) {
    const auto back = remainder(bearing(p) + phase, width, inverse) > Real(0.5) * width;
    return times(swapped(p), {half_turn.x, negate_if(back, half_turn.y)});
}

/// Squeezes `count` sectors to leave a gap of `angle` between them.
template <class Real> struct Wedges {
    Real angle, count;
    Real per_radian = count / tau, squeeze = 1 - angle * per_radian;

    KILN_HD Real operator()(Real a) const { return fma(floor(fma(a, per_radian, Real(0.5))), angle, a * squeeze); }
};

template <class Real> KILN_HD Real wedge_count(Real count, Context<Real> context) {
    return context.fractorium() ? limited(whole(count), 1) : count;
}

template <class Real> struct PolarMap {
    KILN_VARIATION("polar", 5);
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.padding = PaddingShape::half_turn);
    Real gain = weight / pi;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return {gain * bearing(p), fma(weight, length(p), -weight)}; }
};

template <class Real> struct Handkerchief {
    KILN_VARIATION("handkerchief", 6);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * handkerchief(p); }
};

template <class Real> struct Heart {
    KILN_VARIATION("heart", 7);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real r = length(p);
        const Vec2<Real> turned = from_polar(weight * r, bound_angle(bearing(p) * r));
        return {turned.y, -turned.x};
    }
};

template <class Real> struct Disc {
    KILN_VARIATION("disc", 8);
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.apophysis_order = {.pre = 8}, .jwildfire_names = {"disc", "pre_disc"});
    Real gain = weight / pi;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return swapped(from_polar(gain * bearing(p), bound_angle(Real(pi) * length(p))));
    }
};

template <class Real> struct Spiral {
    KILN_VARIATION("spiral", 9);
    KILN_TRAITS(trait::weights_z);
    Context<Real> context;
    Real guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [r, direction] = to_polar(p, guard);
        const Real padded = r + Real(flam3_epsilon);
        return weight * reciprocal(padded) * Vec2<Real>{direction.y + sin(padded), direction.x - cos(padded)};
    }
};

template <class Real> struct Hyperbolic {
    KILN_VARIATION("hyperbolic", 10);
    KILN_TRAITS(trait::weights_z);
    Context<Real> context;
    Real guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [r, direction] = to_polar(p, guard);
        const Real padded = r + Real(flam3_epsilon);
        return weight * Vec2<Real>{direction.x * reciprocal(padded), direction.y * padded};
    }
};

template <class Real> struct Diamond {
    KILN_VARIATION("diamond", 11);
    Context<Real> context;
    Real guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [r, direction] = to_polar(p, guard);
        return weight * Vec2<Real>{direction.x * cos(r), direction.y * sin(r)};
    }
};

template <class Real> struct Ex {
    KILN_VARIATION("ex", 12);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> folded = handkerchief(p);
        const Real gain = weight * reciprocal(norm_plus(p, Real(tiny)));
        const Real m = gain * folded.x * square(folded.x), n = gain * folded.y * square(folded.y);
        return {m + n, m - n};
    }
};

template <class Real> struct Power {
    KILN_VARIATION("power", 19);
    Context<Real> context;
    Real guard = context.guard();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [r, direction] = to_polar(p, guard);
        return weight * pow(r, direction.x) * swapped(direction);
    }
};

template <class Real> struct Fan {
    KILN_VARIATION("fan", 22);
    KILN_FACTS(.padding = PaddingShape::swapped_axes);
    Affine<Real> affine;
    Real width = pi * (square(affine.c) + flam3_epsilon), inverse = 1 / width;
    Vec2<Real> half_turn = from_polar(weight, width / 2);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return fanned(p, affine.f, width, inverse, half_turn); }
};

template <class Real> struct Fan2 {
    KILN_VARIATION("fan2", 25,
                   (x, 0, .fractorium_default = 0.7071, .typical = reals(-1, 1), .neutral = 0, .jwildfire = {0.5}),
                   (y, 0, .kind = Kind::angle, .fractorium_default = -0.7071, .typical = reals(-1, 1), .neutral = 0,
                    .jwildfire = {1.2}));
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.padding = PaddingShape::neutral);
    Context<Real> context;
    Real width = pi * (square(x) + flam3_epsilon), inverse = 1 / width, swaps = context.apophysis() ? 0 : 1;
    Vec2<Real> half_turn = from_polar(weight, width / 2);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> value = fanned(p, y, width, inverse, half_turn);
        return choose(swaps > Real(0), swapped(value), value);
    }
};

template <class Real> struct Disc2 {
    KILN_VARIATION("disc2", 49, (rot, 0, .typical = reals(0, 0.5), .jwildfire = {2}),
                   (twist, 0, .kind = Kind::angle, .typical = reals(0, 0.5), .jwildfire = {0.5}));
    Real gain = weight / pi, frequency = pi * rot, overshoot = 1 + twist - limited(twist, -tau, tau);
    Vec2<Real> offset = overshoot * Vec2<Real>{cos(twist) - 1, sin(twist)};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return gain * bearing(p) * (swapped(cis(frequency * (p.x + p.y))) + offset);
    }
};

template <class Real> struct Polar2 {
    KILN_VARIATION("polar2", 70);
    KILN_TRAITS(trait::weights_z);
    Real gain = weight / pi, half_gain = gain / 2;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return {gain * bearing(p), half_gain * log(norm(p))}; }
};

template <class Real> struct Wedge {
    KILN_VARIATION("wedge", 77,
                   (angle, 0, .kind = Kind::angle, .fractorium_default = pi / 2, .typical = reals(0, 1),
                    .jwildfire = {pi / 2}),
                   (hole, 0),
                   (count, 1, .kind = Kind::integer, .fractorium_default = 2, .typical = integers(2, 6),
                    .jwildfire = {{}, integers()}),
                   (swirl, 0, .jwildfire = {0.1}));
    KILN_TRAITS(trait::weights_z);
    Context<Real> context;
    Wedges<Real> wedges{angle, wedge_count(count, context)};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real r = length(p);
        return from_polar(weight * (r + hole), bound_angle(wedges(fma(swirl, r, argument(p)))));
    }
};

template <class Real> struct WedgeSph {
    KILN_VARIATION("wedge_sph", 79,
                   (angle, 0, .kind = Kind::angle, .fractorium_default = pi / 2, .typical = reals(0, 1),
                    .jwildfire = {0.2}),
                   (hole, 0, .jwildfire = {0.2}),
                   (count, 1, .kind = Kind::integer, .fractorium_default = 2, .typical = integers(2, 6),
                    .jwildfire = {2}),
                   (swirl, 0, .jwildfire = {0.3}));
    KILN_FACTS(.padding = PaddingShape::half_turn);
    Context<Real> context;
    Wedges<Real> wedges{angle, wedge_count(count, context)};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real r = reciprocal(length(p) + Real(flam3_epsilon));
        return from_polar(weight * (r + hole), reduce_angle(wedges(fma(swirl, r, argument(p)))));
    }
};

} // namespace kiln::variations
