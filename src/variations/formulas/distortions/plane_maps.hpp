#pragma once
// Smooth maps of the plane.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// Exchanges x and y.
template <class Real> struct BiLinear {
    KILN_VARIATION("bi_linear", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * swapped(p); }
};

/// Reads x as an angle from the y axis, in half turns, and y + 1 as a radius.
template <class Real> struct Invpolar {
    KILN_VARIATION("invpolar", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return swapped(from_polar(weight * (1 + p.y), pi * p.x)); }
};

/// Generalises disc to ellipses.
template <class Real> struct Disc3 {
    KILN_VARIATION("disc3", from::jwildfire, (a, 1), (b, 1), (c, 1), (d, 1), (e, 1), (f, 1), (g, 1), (h, 1));
    KILN_TRAITS(trait::flat);
    Vec2<Real> gain = (weight * c * h / pi) * Vec2<Real>{a, b};

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = pi * sqrt(d * e * square(p.x) + f * g * square(p.y));
        return bearing(p) * scaled(gain, swapped(cis(angle)));
    }
};

template <class Real> struct LayeredSpiral {
    KILN_VARIATION("layered_spiral", from::jwildfire, (radius, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return from_polar(weight * radius * p.x, norm(p) + 1e-8); }
};

/// Shrinks, moves and turns the point in polar or log-polar coordinates. `split` moves the two half planes apart.
template <class Real> struct PTransform {
    KILN_VARIATION("pTransform", from::jwildfire, (rotate, 0.3, .kind = Kind::angle), (power, 2, .limits = integers(1)),
                   (move, 0.4), (split, 0), (use_log, 1, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real shift = move + sign_or_one(p.x) * split;
        const Real radius = use_log == 1 ? pow(length(p), 1 / power) * exp(shift) : length(p) / power + shift;
        return from_polar(weight * radius, argument(p) + rotate);
    }
};

/// At a weight of 1 this takes the unit disc to a square, by the inverse of the squircular map, and exchanges x and y.
template <class Real> struct Invsquircular {
    KILN_VARIATION("invsquircular", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        // The size is sqrt((squared - root) / 2), rearranged because that difference cancels near the axes.
        const Real squared = norm(p), cross_term = 4 * square(p.x * p.y) / weight;
        const Real root = sqrt(squared * (weight * squared - cross_term));
        const Real size = sqrt(squared * ((1 - weight) * squared + cross_term) / (2 * (squared + root)));
        return {size / p.x, size / p.y};
    }
};

/// Joukowski's map from a circle to an aerofoil, or its inverse.
template <class Real> struct Joukowski {
    KILN_VARIATION("joukowski", from::jwildfire, (radius, 2.5, .name = "P1"), (thickness, 0, .name = "P2"),
                   (inverse, 0, .limits = truncated(0, 1)));
    KILN_TRAITS(trait::flat);
    Vec2<Real> centre{-thickness, 0.2};

    Vec2<Real> operator()(Vec2<Real> p) const {
        if (inverse == 0) return weight * (p + centre + square(radius) / (p + centre));
        const Vec2<Real> middle = p / 2 - centre, root = complex_sqrt(p * p / 4 - square(radius));
        return weight * (dot(middle, root) > 0 ? middle + root : middle - root);
    }
};

/// Pushes each quadrant out toward its own corner.
template <class Real> struct Corners {
    KILN_VARIATION("corners", from::jwildfire, (x, 1), (y, 1), (mult_x, 1), (mult_y, 1), (x_power, 0.75),
                   (y_power, 0.75), (xy_power_add, 0), (log_mode, 0, .kind = Kind::toggle), (log_base, 2.71828));
    KILN_TRAITS(trait::flat);
    Real per_log = 1 / log(log_base);

    Real pushed(Real t, Real factor, Real power, Real gap) const {
        const Real exponent = power + xy_power_add;
        const Real distance = log_mode == 0 ? factor * pow(t * t, exponent)
                                            : pow(per_log * log(factor * t * t + 3), exponent + 2.25) - 1.33;
        return negate_if(t <= 0, weight * distance + gap);
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return {pushed(p.x, mult_x, x_power, x), pushed(p.y, mult_y, y_power, y)};
    }
};

/// Fills the halves of a yin and yang with the unit disc.
template <class Real> struct YinYang {
    KILN_VARIATION("yin_yang", from::jwildfire, (radius, 0.5, .limits = reals(0, 1)), (ang1, 0), (ang2, 0),
                   (dual_t, 1, .limits = integers(0, 1)), (outside, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat);
    Vec2<Real> first_turn = cis(pi * ang1), second_turn = cis(pi * ang2);

    /// The lower half of the disc shrinks into the head, and the upper half bends into the tail.
    static Vec2<Real> comma(Vec2<Real> p, Real head_radius) {
        if (p.y <= 0) return head_radius * p + (1 - head_radius);
        const Real half_chord = sqrt(max((1 - p.y) * (1 + p.y), tiny)),
                   inset = head_radius * (1 - p.x / half_chord) / 2;
        const Vec2<Real> on_rim{2 * half_chord - 1, 2 * p.y * sqrt(half_chord / (1 + half_chord))};
        return (1 - inset) * on_rim - inset;
    }
    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        if (norm(p) >= 1) return weight * outside * p;
        if (dual_t == 1 && random.coin()) return -weight * comma(p * second_turn, radius);
        return weight * comma(p * first_turn, 1 - radius);
    }
};

} // namespace kiln::variations
