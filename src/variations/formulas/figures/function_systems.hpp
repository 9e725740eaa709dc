#pragma once
// Whole function systems in one variation. Each picks one of a few maps at random, and draws a fractal by itself.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// Draws the Apollonian gasket.
template <class Real> struct Apollony {
    KILN_VARIATION("apollony", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        constexpr double root_three = 1.7320508075688772;
        const Vec2<Real> mapped = 3 / (1 + root_three - p) - (1 + root_three) / (2 + root_three);
        if (random.coin()) return weight * mapped;
        return from_polar(weight, Real(tau / 3) * random_sign(random)) / mapped;
    }
};

/// Draws Paul Bourke's lace around the origin and the corners of a triangle.
template <class Real> struct LaceJs {
    KILN_VARIATION("lace_js", from::jwildfire);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const int index = random_below(random, 4);
        const Vec2<Real> centre = index == 0 ? Vec2<Real>{} : cis(Real(tau / 3) * index);
        return weight * swapped(centre - length(p) / 2 * radial_unit(p - centre));
    }
};

/// Draws circles along a Cantor set.
template <class Real> struct Dustpoint {
    KILN_VARIATION("dustpoint", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real choice = random.uniform();
        if (choice >= 0.5) return weight / 3 * (choice < 0.75 ? p : p + 2);
        return weight * ((choice < 0.25 ? polar_unit(p) : conjugate(polar_unit(p))) - 1);
    }
};

/// Picks 0, 1 or 2 with the unequal chances that JWildfire's systems of three maps have.
template <class Random> int one_of_three_maps(Random& random) {
    if (random.uniform() < 0.333) return 0;
    return random.uniform() < 0.666 ? 1 : 2;
}

template <class Real> struct ThreepointJs {
    KILN_VARIATION("threepoint_js", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        switch (one_of_three_maps(random)) {
        case 0: return weight / 2 * Vec2<Real>{1 + p.x - p.y, 1 - p.x - p.y};
        case 1: return weight * swapped(p);
        default: return weight / 2 * Vec2<Real>{1 - p.y, 1 - p.x};
        }
    }
};

template <class Real> struct HadamardJs {
    KILN_VARIATION("hadamard_js", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        switch (one_of_three_maps(random)) {
        case 0: return weight / 2 * p;
        case 1: return weight / 2 * Vec2<Real>{p.y, -p.x - 1};
        default: return weight / 2 * Vec2<Real>{-p.y - 1, p.x};
        }
    }
};

template <class Real> struct InvtreeJs {
    KILN_VARIATION("invtree_js", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        switch (one_of_three_maps(random)) {
        case 0: return weight / 2 * p;
        case 1: return weight * Vec2<Real>{1 / (p.x + 1), p.y / (p.y + 1)};
        default: return weight * Vec2<Real>{p.x / (p.x + 1), 1 / (p.y + 1)};
        }
    }
};

/// Draws Sierpinski's carpet on a polygon, with a copy at each corner and at the middle of each side.
template <class Real> struct SiercarpetJs {
    KILN_VARIATION("siercarpet_js", from::jwildfire, (sides, 3, .name = "m", .limits = integers(3, 12)));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real corner = pi / 4 + tau / sides * random_below(random, sides);
        const Real other = random.coin() ? corner + tau / sides : corner;
        return weight * (p / 3 + (cis(corner) + cis(other)) / 2);
    }
};

/// Draws a carpet of circles.
template <class Real> struct ApocarpetJs {
    KILN_VARIATION("apocarpet_js", from::jwildfire);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        if (random.uniform() < 1.0 / 3) {
            const Vec2<Real> on_circle = p * unit_inversion(p);
            return weight * (random.coin() ? swapped(on_circle) : on_circle);
        }
        return weight / (1 + sqrt(Real(2))) * (p + Vec2<Real>{Real(random_sign(random)), Real(random_sign(random))});
    }
};

} // namespace kiln::variations
