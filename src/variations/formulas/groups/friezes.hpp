#pragma once
// The seven frieze groups. Each variation gives one of a few images of the point, all equally likely.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

template <class Real> struct SymBg1 {
    KILN_VARIATION("sym_bg1", from::jwildfire, (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> half{stepx / 2, stepy / 2};
        return weight * (random.coin() ? p - half - 1 : p + half);
    }
};

template <class Real> struct SymBg2 {
    KILN_VARIATION("sym_bg2", from::jwildfire, (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> half{stepx / 2, stepy / 2};
        return weight * (random.coin() ? p - half - 1 : conjugate(p) + half + Vec2<Real>{0, 1});
    }
};

template <class Real> struct SymBg3 {
    KILN_VARIATION("sym_bg3", from::jwildfire, (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * random_sign(random) * (p - Vec2<Real>{stepx + 2, stepy + 1} / 2);
    }
};

template <class Real> struct SymBg4 {
    KILN_VARIATION("sym_bg4", from::jwildfire, (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> centre = Vec2<Real>{stepx + 2, stepy + 1} / 2;
        return weight * (random.coin() ? p - centre : centre - conjugate(p));
    }
};

template <class Real> struct SymBg5 {
    KILN_VARIATION("sym_bg5", from::jwildfire, (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> centre = Vec2<Real>{stepx, stepy + 1} / 2;
        return weight * ((random.coin() ? p - centre : conjugate(p) + centre) - 1);
    }
};

template <class Real> struct SymBg6 {
    KILN_VARIATION("sym_bg6", from::jwildfire, (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const int across = random_sign(random), up = random_sign(random);
        return weight * Vec2<Real>{across * (p.x - stepx / 2 - 1), up * (p.y - 0.5) - across * stepy / 2};
    }
};

template <class Real> struct SymBg7 {
    KILN_VARIATION("sym_bg7", from::jwildfire, (stepx, 0), (stepy, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const int across = random_sign(random), up = random_sign(random);
        return weight * Vec2<Real>{across * (p.x - up * (stepx / 2 + 1) - 1), up * (p.y - 0.5 - across * stepy / 2)};
    }
};

} // namespace kiln::variations
