#pragma once
// Variations that mirror, shift or wrap parts of the plane.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/core/colour.hpp"

namespace kiln::variations {

/// Mirrors a disc whose radius is the weight.
template <class Real> struct Flipcircle {
    KILN_VARIATION("flipcircle", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * (norm(p) > square(weight) ? p : conjugate(p)); }
};

template <class Real> struct Flipx {
    KILN_VARIATION("flipx", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{p.y > 0 ? -p.x : p.x, p.y}; }
};

template <class Real> struct Flipy {
    KILN_VARIATION("flipy", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{p.x, p.x > 0 ? -p.y : p.y}; }
};

/// Slides a disc sideways. The crescent that would leave it is mirrored into the gap.
template <class Real> struct Eclipse {
    KILN_VARIATION("eclipse", from::both, (shift, 0, .jwildfire = {0.1, reals(-2, 2)}));
    KILN_TRAITS(trait::flat);
    Real slide = weight * wrapped(shift, -2, 2);

    Vec2<Real> operator()(Vec2<Real> p) const {
        if (length(p) > weight) return weight * p;
        return weight * (length(p + slide) < weight ? p + slide : Vec2<Real>{-p.x, p.y});
    }
};

/// Exchanges two discs, one on each side of the y axis.
template <class Real> struct Trade {
    KILN_VARIATION("trade", from::both, (r1, 1, .limits = reals(0)), (d1, 1, .limits = reals(0)),
                   (r2, 1, .limits = reals(0)), (d2, 1, .limits = reals(0)));
    KILN_TRAITS(trait::flat);
    Real right = r1 + d1, left = -(r2 + d2), ratio = nonzero(r2) / nonzero(r1);

    Vec2<Real> operator()(Vec2<Real> p) const {
        if (p.x > 0 && length(p - right) <= r1) return weight * (left - ratio * conjugate(p - right));
        if (p.x <= 0 && length(p - left) <= r2) return weight * (right - conjugate(p - left) / ratio);
        return weight * p;
    }
};

/// Turns over a band with a wavy edge.
template <class Real> struct Oscilloscope2 {
    KILN_VARIATION("oscilloscope2", from::both, (separation, 1, .limits = reals(0), .jwildfire = {{}, reals()}),
                   (frequencyx, pi), (frequencyy, pi), (amplitude, 1), (perturbation, 1), (damping, 0));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_prefixes = {"osco2_"});

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real wave = cos(tau * frequencyx * p.x + perturbation * sin(tau * frequencyy * p.y));
        return weight * (abs(p.y) <= separation + amplitude * exp(-damping * abs(p.x)) * wave ? -p : p);
    }
};

/// Acts as dc_gridout does, but leaves the colour alone.
template <class Real> struct Gridout {
    KILN_VARIATION("gridout", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * (p + gridout_step(p)); }
};

/// Shifts t, and wraps it into the range from -reach to reach.
template <class Real> Real shifted_modulus(Real t, Real reach, Real shift) {
    const Real rest = fmod(t + reach + shift, nonzero(2 * reach));
    return rest - sign_or_one(rest) * reach;
}

template <class Real> struct Modulusx {
    KILN_VARIATION("modulusx", from::plugins, (x, 1), (shift, 0));

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{shifted_modulus(p.x, x, shift), p.y}; }
};

template <class Real> struct Modulusy {
    KILN_VARIATION("modulusy", from::plugins, (y, 1), (shift, 0));

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{p.x, shifted_modulus(p.y, y, shift)}; }
};

/// Cuts the plane into horizontal strips, and lays them side by side along the x axis.
template <class Real> struct Stripfit {
    KILN_VARIATION("stripfit", from::jwildfire, (dx, 1));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real height = abs(p.y) > 1 ? sign(p.y) * (fmod(abs(p.y) + 1, 2) - 1) : p.y;
        return weight * Vec2<Real>{p.x, height} - dx * (p.y - height) / 2;
    }
};

template <class Real> struct Shift {
    KILN_VARIATION("shift", from::both, (x, 0, .jwildfire = {0.1, {}, "shift_x"}),
                   (y, 0, .jwildfire = {0.06, {}, "shift_y"}), (degrees, 0, .name = "angle", .jwildfire = {12.25}));
    KILN_TRAITS(trait::flat);
    Vec2<Real> offset = conjugate(turned_by(Vec2<Real>{x, y}, radians(degrees)));

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * (p + offset); }
};

} // namespace kiln::variations
