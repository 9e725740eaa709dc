#pragma once
// Variations that turn each point about a centre, and keep its distance.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

template <class Real> struct Rotate {
    KILN_VARIATION("rotate", from::plugins, (degrees, 0, .name = "angle"));
    Vec2<Real> turn = from_polar(weight, radians(degrees));

    Vec2<Real> operator()(Vec2<Real> p) const { return p * turn; }
};

/// Draws `order` copies of the plane around a centre.
template <class Real> struct PointSymmetry {
    KILN_VARIATION("point_symmetry", from::plugins, (centre_x, 0.15), (centre_y, 0.5), (order, 3));
    Real step = -tau / nonzero(order);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> centre{centre_x, centre_y};
        return centre + weight * turned_by(p - centre, step * floor(order * random.uniform()));
    }
};

/// Bends rays into logarithmic spirals.
template <class Real> struct Swirl3 {
    KILN_VARIATION("swirl3", from::both, (shift, 0.5));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * turned_by(p, shift * log(length(p))); }
};

/// Acts as swirl3 between two radii.
template <class Real> struct Swirl3r {
    KILN_VARIATION("swirl3r", from::plugins, (shift, 0.5), (first, 0.5, .name = "min", .limits = reals(0)),
                   (last, 1, .name = "max", .limits = reals(0)));
    Real inner = min(first, last), outer = max(first, last);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real radius = clamp(length(p), inner, outer);
        return weight * (radius > 0 ? turned_by(p, shift * log(radius)) : p);
    }
};

/// Turns alternate bands by two angles. `size` is the width of a pair of bands.
template <class Real> struct AlternateTurns {
    Real even, odd, size;
    Vec2<Real> even_turn = cis(even), odd_turn = cis(odd);

    Vec2<Real> operator()(Vec2<Real> p, Real level) const {
        const bool is_even = size > 0 && fmod(abs(level < 0 ? level - size / 2 : level), size) < size / 2;
        return p * (is_even ? even_turn : odd_turn);
    }
};

/// The bands are rings.
template <class Real> struct Target0 {
    KILN_VARIATION("target0", from::plugins, (even, 0, .kind = Kind::angle), (odd, 0, .kind = Kind::angle),
                   (size, 0, .limits = reals(0)));
    AlternateTurns<Real> bands{even, odd, size};

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * bands(p, log(length(p))); }
};

/// The bands are spirals. Fractorium misspells the last parameter.
template <class Real> struct Target2 {
    KILN_VARIATION("target2", from::plugins, (even, 0, .kind = Kind::angle), (odd, 0, .kind = Kind::angle),
                   (size, 1, .limits = reals(0)), (tightness, 0, .name = "thightness"));
    AlternateTurns<Real> bands{even, odd, size};

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * bands(p, tightness * log(length(p)) + argument(p) / pi + 1);
    }
};

/// Cuts the plane into `n` sectors, and narrows each.
template <class Real> struct Shredrad {
    KILN_VARIATION("shredrad", from::both, (n, 4), (width, 0.5, .limits = reals(-1, 1)));
    KILN_TRAITS(trait::weights_z | trait::flat);
    Real sector = tau / epsilon_if_small(n);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real sectors = (argument(p) + 3 * pi) / sector + 0.5, index = trunc(sectors);
        return from_polar(weight * length(p), sector * (index + width * (sectors - index - 0.5)) - pi);
    }
};

} // namespace kiln::variations
