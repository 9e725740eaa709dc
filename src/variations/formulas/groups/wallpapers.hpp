#pragma once
// The seventeen wallpaper groups. Each variation gives one of a few images of the point, all equally likely.

#include "variations/formulas/common/pick.hpp"

namespace kiln::variations {

/// Mirrors the point in each axis or not, at random.
template <class Real> Vec2<Real> mirrored_at_random(Vec2<Real> p, auto& random) {
    return {random_sign(random) * p.x, random_sign(random) * p.y};
}

/// Half a step forward or back.
template <class Real> Vec2<Real> random_half_step(Real x, Real y, auto& random) {
    return random_sign(random) * Vec2<Real>{x / 2, y / 2};
}

template <class Real> struct SymNg1 {
    KILN_VARIATION("sym_ng1", from::jwildfire, (stepx, 0.5), (stepy, 0.5));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (p + random_half_step(stepx, stepy, random));
    }
};

template <class Real> struct SymNg2 {
    KILN_VARIATION("sym_ng2", from::jwildfire, (stepx, 2), (stepy, 2));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> half{stepx / 2, stepy / 2};
        return weight * (random.coin() ? p - half : conjugate(p) + half);
    }
};

template <class Real> struct SymNg3 {
    KILN_VARIATION("sym_ng3", from::jwildfire, (sepx, 0.5), (sepy, 0), (step, 2));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * random_sign(random) * (p - Vec2<Real>{sepx + step / 2, sepy + step / 2});
    }
};

template <class Real> struct SymNg4 {
    KILN_VARIATION("sym_ng4", from::jwildfire, (sepx, 0), (sepy, 0), (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> u = p + Vec2<Real>{-sepx, sepy} / 2, half{stepx / 2, stepy / 2};
        return weight * pick_at_random(random, u - half - Vec2<Real>{2, 1.5}, -u - half - Vec2<Real>{0, 0.5},
                                       conjugate(u) + half + Vec2<Real>{0, 0.5},
                                       half - conjugate(u) + Vec2<Real>{2, -0.5});
    }
};

template <class Real> struct SymNg5 {
    KILN_VARIATION("sym_ng5", from::jwildfire, (sepx, 0), (sepy, 0), (stepx, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> u = p + Vec2<Real>{-sepx, sepy};
        const Real half = stepx / 2;
        return weight * (pick_at_random(random, u - half - 2, -u - half, conjugate(u) + half, half + 2 - conjugate(u)) -
                         Vec2<Real>{0, 0.5});
    }
};

template <class Real> struct SymNg6 {
    KILN_VARIATION("sym_ng6", from::jwildfire, (sepy, 0.1), (stepx, 1), (stepy, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> image{p.x, random_sign(random) * (p.y + sepy / 2)};
        return weight * (image + random_half_step(stepx, stepy, random));
    }
};

template <class Real> struct SymNg7 {
    KILN_VARIATION("sym_ng7", from::jwildfire, (sepx, 0), (sepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const int side = random_sign(random);
        return weight * Vec2<Real>{p.x - side * sepx / 2, side * (p.y + sepy / 2)};
    }
};

template <class Real> struct SymNg8 {
    KILN_VARIATION("sym_ng8", from::jwildfire, (sepx, 0), (sepy, 0), (skewx, 0), (skewy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> image = mirrored_at_random(p + Vec2<Real>{-1 - sepx / 2, sepy / 2}, random);
        return weight * (image + random_half_step(skewx, skewy, random));
    }
};

template <class Real> struct SymNg9 {
    KILN_VARIATION("sym_ng9", from::jwildfire, (sepx, 0), (sepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * mirrored_at_random(p + Vec2<Real>{sepx, sepy} / 2, random);
    }
};

template <class Real> struct SymNg10 {
    KILN_VARIATION("sym_ng10", from::jwildfire, (space, 0), (spacex, 0), (spacey, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> u = p + Vec2<Real>{space, space}, turned = random.coin() ? u : times_i(u);
        return weight * random_sign(random) * (turned + Vec2<Real>{spacex, spacey} / 2);
    }
};

template <class Real> struct SymNg11 {
    KILN_VARIATION("sym_ng11", from::jwildfire, (space, 0), (spacex, 0), (spacey, 0), (stepx, 1.5), (stepy, 1.5));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> u = p + Vec2<Real>{space, space}, gap{spacex, spacey}, half{stepx / 2, stepy / 2};
        const int side = random_sign(random);
        const Vec2<Real> turned = pick_at_random(random, u + gap, conjugate(gap) - times_i(u));
        const Vec2<Real> mirrored = pick_at_random(random, conjugate(u + gap), swapped(u) + gap);
        return weight * (random.coin() ? side * turned + half : side * mirrored - half);
    }
};

template <class Real> struct SymNg12 {
    KILN_VARIATION("sym_ng12", from::jwildfire, (space, 0), (spacex, 0), (spacey, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> u = p + Vec2<Real>{space, space}, image = random.coin() ? u : swapped(u);
        return weight * mirrored_at_random(image + Vec2<Real>{spacex, spacey}, random);
    }
};

/// What the five groups on a hexagonal lattice share.
template <class Real> struct HexagonalImages {
    Real offset, stepx, stepy;

    /// Moves p off the centre, mirrors it if asked, turns it by a random one of `order` equal turns and then by `turn`,
    /// and takes half a step. JWildfire rounds the sine of 60 degrees to 0.866.
    Vec2<Real> operator()(Vec2<Real> p, bool mirrors, int order, auto& random, Vec2<Real> turn = {1, 0}) const {
        const Vec2<Real> seat = p + Vec2<Real>{offset, offset};
        const Vec2<Real> third =
            pick_at_random(random, Vec2<Real>{1, 0}, Vec2<Real>{-0.5, 0.866}, Vec2<Real>{-0.5, -0.866});
        const int side = order == 6 ? random_sign(random) : 1;
        return side * turn * third * (mirrors ? conjugate(seat) : seat) + random_half_step(stepx, stepy, random);
    }
};

template <class Real> struct SymNg13 {
    KILN_VARIATION("sym_ng13", from::jwildfire, (radius, 0), (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);
    HexagonalImages<Real> image{abs(radius) / sqrt(2), stepx, stepy};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const { return weight * image(p, true, 3, random); }
};

template <class Real> struct SymNg14 {
    KILN_VARIATION("sym_ng14", from::jwildfire, (radius, 0), (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);
    HexagonalImages<Real> image{abs(radius) / sqrt(2), stepx, stepy};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const { return weight * image(p, random.coin(), 3, random); }
};

template <class Real> struct SymNg15 {
    KILN_VARIATION("sym_ng15", from::jwildfire, (radius, 0), (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);
    HexagonalImages<Real> image{abs(radius) / sqrt(2), stepx, stepy};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * image(p, random.coin(), 3, random, {0, -1});
    }
};

template <class Real> struct SymNg16 {
    KILN_VARIATION("sym_ng16", from::jwildfire, (radius, 0), (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);
    HexagonalImages<Real> image{abs(radius) / sqrt(2), stepx, stepy};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const { return weight * image(p, false, 6, random); }
};

template <class Real> struct SymNg17 {
    KILN_VARIATION("sym_ng17", from::jwildfire, (radius, 0), (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);
    HexagonalImages<Real> image{abs(radius) / sqrt(2), stepx, stepy};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const { return weight * image(p, random.coin(), 6, random); }
};

} // namespace kiln::variations
