#pragma once
// Variations that work on concentric squares or polygons, or map them to circles.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// The half side of the square about the origin on which a point lies.
template <class Real> Real half_side_of(Vec2<Real> p) { return max(abs(p.x), abs(p.y)); }

/// A point's place on its square, from 0 to 8, anticlockwise from the lower right corner. It is NaN at the origin.
template <class Real> Real place_on_square(Vec2<Real> p) {
    const Vec2<Real> unit = p / half_side_of(p);
    if (abs(p.x) >= abs(p.y)) return p.x >= 0 ? 1 + unit.y : 5 - unit.y;
    return p.y > 0 ? 3 - unit.x : 7 + unit.x;
}

/// The point at this place on the square of half side 1.
template <class Real> Vec2<Real> point_on_square(Real place) {
    if (place <= 2) return {1, place - 1};
    if (place <= 4) return {3 - place, 1};
    if (place <= 6) return {-1, 5 - place};
    return {place - 7, -1};
}

/// Maps each square to the circle of the same perimeter. The hole is unweighted.
template <class Real> struct Circlize {
    KILN_VARIATION("circlize", from::both, (hole, 0, .jwildfire = {0.4}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return from_polar(4 / pi * weight * half_side_of(p) + hole, pi / 4 * (place_on_square(p) - 1));
    }
};

/// Maps each square to the circle inside it.
template <class Real> struct Circlize2 {
    KILN_VARIATION("circlize2", from::both, (hole, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return from_polar(weight * (half_side_of(p) + hole), pi / 4 * (place_on_square(p) - 1));
    }
};

/// Maps each circle to the square around it.
template <class Real> struct Squarize {
    KILN_VARIATION("squarize", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * length(p) * point_on_square(mod(4 / pi * argument(p) + 1, 8));
    }
};

/// Maps a disc to a square by Fernandez-Guasti's squircles, but turns the left half upside down.
template <class Real> struct Squircular {
    KILN_VARIATION("squircular", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real radius = length(p), root = sqrt(norm(weight * p) - square(2 * p.x * p.y));
        // The two forms are equal, and each avoids the cancellation that the other has.
        const Real squared_gain = weight > 0 ? 2 * radius / (weight * (weight * radius + root))
                                             : radius * (radius - root / weight) / (2 * square(p.x * p.y));
        return sqrt(squared_gain) * Vec2<Real>{p.x, sign(p.x) * p.y};
    }
};

/// Squeezes each square into one of `power` parts of itself, as julian does with circles.
template <class Real> struct Squish {
    KILN_VARIATION("squish", from::both, (power, 2, .limits = reals(2), .jwildfire = {{}, integers(2)}));
    KILN_TRAITS(trait::flat);
    Context<Real> context;

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        if (half_side_of(p) == 0) return {};
        const Real place = (place_on_square(p) - 1 + 8 * floor(power * random.uniform())) / power + 1;
        if (place <= 8) return weight * half_side_of(p) * point_on_square(place);
        // Fractorium mirrors the last eighth of the square.
        return weight * half_side_of(p) * Vec2<Real>{1, context.jwildfire() ? place - 9 : 9 - place};
    }
};

/// A lazysusan that slides points around squares.
template <class Real> struct LazyTravis {
    KILN_VARIATION("lazyTravis", from::both, (spin_in, 1), (spin_out, 0, .jwildfire = {0.5}),
                   (space, 0, .jwildfire = {pi / 2}));
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    Real inner_slide = 4 * (context.jwildfire() ? spin_in : wrapped(spin_in, 0, 2));
    Real outer_slide = 4 * (context.jwildfire() ? spin_out : wrapped(spin_out, 0, 2));

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real half_side = half_side_of(p), place = place_on_square(p);
        if (half_side > weight) return weight * (half_side + space) * point_on_square(fmod(place + outer_slide, 8));
        return weight * half_side * point_on_square(fmod(place + inner_slide, 8));
    }
};

/// A lazysusan that turns a polygon. The corners that would stick out are mirrored into the gaps.
template <class Real> struct Lazyjess {
    KILN_VARIATION("lazyjess", from::both, (n, 4, .limits = reals(2), .jwildfire = {{}, integers(2)}),
                   (spin, pi, .kind = Kind::angle), (space, 0), (corner, 1, .jwildfire = {{}, integers()}));
    KILN_TRAITS(trait::flat);
    Real sector = tau / n, apothem = weight * sqrt(2) * cos(sector / 2);
    Vec2<Real> turn = from_polar(weight, spin), corner_turn = from_polar(weight, sector*(corner - 1));

    /// Whether the polygon holds p, whose polar angle is `angle`. With two sides the polygon is a strip.
    bool holds(Vec2<Real> p, Real angle) const {
        if (n == 2) return abs(p.x) < weight;
        return length(p) < apothem / cos(fmod(angle + tau + sector / 2, sector) - sector / 2);
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = argument(p);
        if (!holds(p, angle)) return weight * (p + space * radial_unit(p));
        if (holds(p * turn, angle + spin)) return p * turn;
        return (n == 2 ? 1 : weight) * conjugate(p * corner_turn);
    }
};

/// Squeezes part of the unit disc into a four-pointed star.
template <class Real> struct Asteria {
    KILN_VARIATION("asteria", from::both, (alpha, 0));
    KILN_TRAITS(trait::flat);
    Vec2<Real> turn = cis(pi * alpha);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> weighted = weight * p;
        const bool is_outside_star = norm(fold(weighted) - Vec2<Real>{1, 1}) < 1;
        if (norm(weighted) >= 1 || (is_outside_star && random.uniform() > 0.35)) return weighted;
        const Vec2<Real> turned = weighted * turn;
        const Real star_width = 1 - sqrt(abs(turned.y) * (2 - abs(turned.y))), disc_width = sqrt(1 - square(turned.y));
        return Vec2<Real>{turned.x * star_width / nonzero(disc_width), turned.y} * conjugate(turn);
    }
};

} // namespace kiln::variations
