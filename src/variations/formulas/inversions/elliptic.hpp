#pragma once
// Variations that work in elliptic coordinates, whose foci are at -1 and 1.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// `level` tells the ellipse through a point, and `angle`, from -pi to pi, the place on it.
template <class Real> struct EllipticPoint {
    Real level, angle;

    static EllipticPoint of(Vec2<Real> p) {
        const Ellipse<Real> ellipse = ellipse_through(p);
        return {log1p(ellipse.excess + sqrt(ellipse.excess) * sqrt(ellipse.major + 1)),
                sign_or_one(p.y) * atan2(ellipse.height, p.x)};
    }
};

template <class Real> Vec2<Real> from_elliptic(Real level, Same<Real> angle) {
    return complex_cosh(Vec2<Real>{level, angle});
}

/// Maps the plane into a square, by the elliptic angles about foci on each of the axes.
template <class Real> Vec2<Real> elliptic_block(Vec2<Real> p) {
    return 2 / pi * Vec2<Real>{atan2(p.x, ellipse_through(p).height), atan2(p.y, ellipse_through(swapped(p)).height)};
}

template <class Real> struct Block {
    KILN_VARIATION("block", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * elliptic_block(p); }
};

template <class Real> struct Blocky {
    KILN_VARIATION("blocky", from::both, (x, 1), (y, 1), (mp, 4));
    KILN_TRAITS(trait::flat);
    Real ripple = 1 / epsilon_if_small(mp);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return square(weight) / nonzero(1 + ripple * (cos(p.x) + cos(p.y))) *
               scaled(Vec2<Real>{x, y}, elliptic_block(p));
    }
};

/// Slides neighbouring sectors in opposite directions.
template <class Real> struct ECollide {
    KILN_VARIATION("eCollide", from::both, (a, 0, .jwildfire = {{}, reals(0, 1)}), (num, 1, .limits = integers(1)));
    KILN_TRAITS(trait::flat);
    Real sector = pi / num, slide = wrapped(a, 0, 1) * sector;

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = EllipticPoint<Real>::of(p);
        const Real index = trunc(abs(angle) / sector);
        const Real moved = index * sector + fmod(abs(angle) + (is_odd(index) ? -slide : slide), sector);
        return weight * from_elliptic(level, p.y > 0 ? moved : -moved);
    }
};

/// Slides the inside of an ellipse across the focal line, and wraps it at the rim.
template <class Real> struct EMod {
    KILN_VARIATION("eMod", from::both, (radius, 1, .limits = reals(0)), (distance, 0, .jwildfire = {{}, reals(0, 2)}));
    KILN_TRAITS(trait::flat);
    Real slide = 1 + wrapped(distance, 0, 2);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = EllipticPoint<Real>::of(p);
        const Real rim = angle > 0 ? radius : -radius;
        return weight * from_elliptic(level < radius ? fmod(level + rim * slide, 2 * radius) - rim : level, angle);
    }
};

template <class Real> struct EMotion {
    KILN_VARIATION("eMotion", from::both, (move, 0), (rotate, 0, .kind = Kind::angle));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = EllipticPoint<Real>::of(p);
        const Real moved = level - sign_or_one(angle) * move;
        return weight * from_elliptic(abs(moved), (moved > 0 ? angle : -angle) + rotate);
    }
};

template <class Real> struct EPush {
    KILN_VARIATION("ePush", from::both, (push, 0), (dist, 1), (rotate, 0, .kind = Kind::angle));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = EllipticPoint<Real>::of(p);
        return weight * from_elliptic(dist * level + push, angle + rotate);
    }
};

template <class Real> struct ERotate {
    KILN_VARIATION("eRotate", from::both, (rotate, 0, .kind = Kind::angle));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = EllipticPoint<Real>::of(p);
        return weight * from_elliptic(level, angle + rotate);
    }
};

template <class Real> struct EScale {
    KILN_VARIATION("eScale", from::both, (scale, 1, .limits = reals(0, 1), .jwildfire = {{}, reals()}),
                   (cut_given, 0, .name = "angle", .kind = Kind::angle));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Real cut = context.jwildfire() ? cut_given : wrapped(cut_given, 0, tau);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = EllipticPoint<Real>::of(p);
        return weight * from_elliptic(scale * level, scale * (fmod(angle + pi + cut, tau) - pi) - cut);
    }
};

template <class Real> struct ESwirl {
    KILN_VARIATION("eSwirl", from::both, (in, 0, .jwildfire = {1.2}), (out, 0, .jwildfire = {0.2}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const auto [level, angle] = EllipticPoint<Real>::of(p);
        return weight * from_elliptic(level, angle + out * level + in / level);
    }
};

/// Elliptic with each of its constants as a parameter. The point lands above the x axis with the chance `e`.
template <class Real> struct Elliptic2 {
    KILN_VARIATION("elliptic2", from::jwildfire, (a1, 1), (a2, 1), (a3, 0), (b1, 2), (b2, 1), (c, 0.5), (d, 1),
                   (e, 0.5), (f, 1), (g, 1), (h, 2));
    KILN_TRAITS(trait::flat);

    static Real root_or_zero(Real t) { return sqrt(max(t, 0)); }
    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real major = c * (sqrt(norm(p) + a1 + b1 * p.x) + sqrt(norm(p) + a1 - b1 * p.x)), sine = a2 * p.x / major;
        const Real level =
            random.uniform() < e ? log(major + root_or_zero(major - f)) : -log(major + root_or_zero(major - g));
        return weight * h / pi * Vec2<Real>{atan2(sine, b2 * root_or_zero(d - square(sine))), level} - pi / 2 * a3;
    }
};

} // namespace kiln::variations
