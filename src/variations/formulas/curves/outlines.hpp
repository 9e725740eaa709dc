#pragma once
// Flowers, leaves and other closed curves, traced by the bearing of the input point.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// The factor that moves a share `filled` of the points from an outline to a random place inside it.
template <class Real> Real random_fill(Real filled, auto& random) {
    return random.uniform() < filled ? random.uniform() : 1;
}

template <class Real> struct EpispiralWf {
    KILN_VARIATION("epispiral_wf", from::jwildfire, (waves, 4));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = bearing(p), wave = cos(waves * angle);
        return swapped(from_polar(wave == 0 ? 0 : weight / (2 * wave), angle));
    }
};

template <class Real> struct RoseWf {
    KILN_VARIATION("rose_wf", from::jwildfire, (amp, 0.5), (waves, 4, .limits = integers()), (filled, 0.85));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real angle = bearing(p);
        return swapped(from_polar(weight * amp * cos(waves * angle) * random_fill(filled, random), angle));
    }
};

template <class Real> struct CloverleafWf {
    KILN_VARIATION("cloverleaf_wf", from::jwildfire, (filled, 0.85));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real angle = bearing(p), radius = sin(2 * angle) + sin(6 * angle) / 4;
        return swapped(from_polar(weight * radius * random_fill(filled, random), angle));
    }
};

template <class Real> struct CannabiscurveWf {
    KILN_VARIATION("cannabiscurve_wf", from::jwildfire, (filled, 0.85));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real angle = bearing(p), teeth = 0.9 + 0.1 * cos(200 * angle);
        const Real leaflets = (1 + 0.9 * cos(8 * angle)) * (1 + 0.1 * cos(24 * angle));
        return from_polar(weight * leaflets * teeth * (1 + sin(angle)) * random_fill(filled, random), -angle);
    }
};

/// Bends each circle about the origin into a heart.
template <class Real> struct HeartWf {
    KILN_VARIATION("heart_wf", from::jwildfire, (scale_x, 1), (shift_t, 0), (scale_r_left, 1), (scale_r_right, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = bearing(p);
        const Real degrees = min(60 / pi * abs(angle) * (angle < 0 ? scale_r_left : scale_r_right) - shift_t, 60);
        const Real bulge = degrees * (40 - degrees);
        const Vec2<Real> outline{scale_x * sign_or_one(angle) * (1200 + bulge) * sin(radians(degrees)),
                                 -(400 + bulge) * cos(radians(degrees))};
        return weight * length(p) / 1000 * outline;
    }
};

// The high powers of sines and cosines in the three leaves are narrow peaks, which make their tips, notches and stalks.

template <class Real> struct JapaneseMapleLeaf {
    KILN_VARIATION("japanese_maple_leaf", from::jwildfire, (filled, 0.15));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real t = (bearing(p) + pi) / 2;
        const Real lobes = 4.0 / 15 + square(cos(8 * t)) + pow(cos(8 * t) * cos(24 * t), 10) / 5;
        const Real teeth = square(cos(80 * t)) / 6 + pow(cos(80 * t), 10) / 15, notches = 1 - pow(sin(8 * t), 10);
        const Real blade = 1 - pow(cos(t), 10) * square(cos(3 * t)), stalk = pow(cos(t) * cos(3 * t), 10);
        const Real stalk_bend = pow(cos(t), 9) * pow(cos(5 * t), 10) / 30;
        const Vec2<Real> outline{(lobes + teeth) * notches * sin(2 * t) * (1 + sin(t)) * (blade + stalk_bend),
                                 (lobes + teeth * blade * notches) * cos(2 * t) * (1 + sin(t) + stalk)};
        return 0.667 * weight * random_fill(filled, random) * outline;
    }
};

template <class Real> struct MapleLeaf {
    KILN_VARIATION("maple_leaf", from::jwildfire, (filled, 0.5));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real t = bearing(p) - pi / 2;
        const Real lobes = 1 + square(cos(6 * t)), teeth = pow(cos(30 * t), 4), sharp_teeth = teeth * square(teeth);
        const Real notches = 1 - pow(sin(6 * t), 10), taper = 1 - pow(cos(t), 4);
        const Real blade = 1 - pow(cos(t), 10) * square(cos(3 * t)), stalk = pow(cos(t) * cos(3 * t), 10) / 2;
        const Real across = lobes + pow(cos(6 * t) * cos(24 * t), 10) / 5 + notches * sharp_teeth / 9;
        const Real along =
            lobes + pow(cos(6 * t) * cos(18 * t), 10) / 5 + (teeth / 4 + sharp_teeth / 10) * blade * notches;
        const Vec2<Real> outline{across * sin(2 * t) * taper * blade, 1.05 * along * cos(2 * t) * (taper + stalk)};
        return weight * random_fill(filled, random) * outline;
    }
};

template <class Real> struct OakLeaf {
    KILN_VARIATION("oak_leaf", from::jwildfire, (filled, 0.25));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real t = -(bearing(p) + pi) / 2, notches = square(sin(10 * t));
        const Real blade = 1 - pow(cos(t) * cos(3 * t), 8), stalk_bend = pow(cos(t), 9) * pow(cos(5 * t), 10) / 100;
        const Vec2<Real> outline{stalk_bend + sin(2 * t) / 4 * (1 - notches / 2) * blade,
                                 sin(t) * (1 - notches / 5 * (0.5 + square(sin(2 * t))))};
        return 2 * weight * random_fill(filled, random) * outline;
    }
};

} // namespace kiln::variations
