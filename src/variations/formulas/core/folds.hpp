#pragma once
// Variations that cut the plane along lines and move or mirror the pieces.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

template <class Real> struct Bent {
    KILN_VARIATION("bent", 14);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{select(p.x < Real(0), p.x + p.x, p.x), select(p.y < Real(0), Real(0.5) * p.y, p.y)};
    }
};

template <class Real> struct Rectangles {
    KILN_VARIATION("rectangles", 40, (x, 1, .typical = reals(0.2, 1), .neutral = 0, .jwildfire = {0.3}),
                   (y, 1, .typical = reals(0.2, 1), .neutral = 0, .jwildfire = {0.2}));
    KILN_TRAITS(trait::weights_z);
    KILN_FACTS(.padding = PaddingShape::neutral);
    Real inverse_x = 1 / nonzero(x), inverse_y = 1 / nonzero(y);

    static KILN_HD Real mirror(Real t, Real size, Real inverse) {
        return select(size == Real(0), t, fma(fma(Real(2), floor(t * inverse), Real(1)), size, -t));
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{mirror(p.x, x, inverse_x), mirror(p.y, y, inverse_y)};
    }
};

template <class Real> struct Bent2 {
    KILN_VARIATION("bent2", 54, (x, 1, .typical = reals(-1.5, 1.5)), (y, 1, .typical = reals(-1.5, 1.5)));
    Real gain_x = weight * x, gain_y = weight * y;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return {select(p.x < Real(0), gain_x, weight) * p.x, select(p.y < Real(0), gain_y, weight) * p.y};
    }
};

template <class Real> struct Boarders {
    KILN_VARIATION("boarders", 56);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> centre{rint(p.x), rint(p.y)}, offset = p - centre;
        const Real to_border = fma(Real(0.25), reciprocal(max(abs(offset.x), abs(offset.y))), Real(0.5));
        return weight * scale_add(select(random.uniform() >= Real(0.75), Real(0.5), to_border), offset, centre);
    }
};

template <class Real> struct Cell {
    KILN_VARIATION("cell", 58, (size, 1, .typical = reals(0.5, 2.5), .jwildfire = {0.6}));
    Real inverse = 1 / size;

    KILN_HD Real interleave(Real t) const {
        const Real index = floor(t * inverse);
        return fma(size, select(index >= Real(0), index, fma(Real(-3), index, Real(-1))), t);
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return weight * Vec2<Real>{interleave(p.x), -interleave(p.y)}; }
};

template <class Real> struct Modulus {
    KILN_VARIATION("modulus", 68, (x, 0, .fractorium_default = 1, .typical = reals(0.3, 1), .jwildfire = {0.2}),
                   (y, 0, .fractorium_default = 1, .typical = reals(0.3, 1), .jwildfire = {0.5}));
    Real inverse_x = 1 / (2 * x), inverse_y = 1 / (2 * y);

    static KILN_HD Real wrap(Real t, Real half, Real inverse) {
        const Real shift = select(t > half, half, -half);
        return select(abs(t) > half, remainder(t + shift, half + half, inverse) - shift, t);
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{wrap(p.x, x, inverse_x), wrap(p.y, y, inverse_y)};
    }
};

template <class Real> struct Oscilloscope {
    KILN_VARIATION("oscilloscope", 69, (separation, 1, .typical = reals(0, 1)), (frequency, pi), (amplitude, 1),
                   (damping, 0));
    KILN_FACTS(.other_prefixes = {"oscope_"});
    Real rate = tau * frequency;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real trace = fma(amplitude * exp(-damping * abs(p.x)), cos(rate * p.x), separation);
        return weight * Vec2<Real>{p.x, negate_if(abs(p.y) <= trace, p.y)};
    }
};

template <class Real> struct Separation {
    KILN_VARIATION("separation", 73, (x, 0, .fractorium_default = 1, .typical = reals(0, 0.7), .jwildfire = {0.5}),
                   (y, 0, .fractorium_default = 1, .typical = reals(0, 0.7), .jwildfire = {0.25}),
                   (xinside, 0, .typical = reals(0, 0.7), .jwildfire = {0.05}),
                   (yinside, 0, .typical = reals(0, 0.7), .jwildfire = {0.025}));
    KILN_TRAITS(trait::weights_z);
    Real xx = x * x, yy = y * y;

    static KILN_HD Real part(Real t, Real gap_squared, Real inside) {
        return fma(-inside, t, negate_if(t <= Real(0), sqrt(fma(t, t, gap_squared))));
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{part(p.x, xx, xinside), part(p.y, yy, yinside)};
    }
};

/// The parameter `shift`, which only flam3 2.7 had, blends the cosine into a sine.
template <class Real> struct Split {
    KILN_VARIATION("split", 74, (xsize, 0, .fractorium_default = 0.5, .typical = reals(-1, 1), .jwildfire = {0.4}),
                   (ysize, 0, .fractorium_default = 0.5, .typical = reals(-1, 1), .jwildfire = {0.6}),
                   (shift, 0, .unknown_to_flam3 = true, .jwildfire = {.is_absent = true}));
    Real rate_x = pi * xsize, rate_y = pi * ysize, phase = -atan2(shift, 1 - shift);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return {negate_if(cos(fma(rate_y, p.y, phase)) < Real(0), weight) * p.x,
                negate_if(cos(fma(rate_x, p.x, phase)) < Real(0), weight) * p.y};
    }
};

template <class Real> struct Splits {
    KILN_VARIATION("splits", 75, (x, 0, .typical = reals(0, 1)), (y, 0, .typical = reals(0, 1)));
    KILN_TRAITS(trait::weights_z);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{p.x + negate_if(p.x < Real(0), x), p.y + negate_if(p.y < Real(0), y)};
    }
};

template <class Real> struct Stripes {
    KILN_VARIATION("stripes", 76, (space, 0, .fractorium_default = 0.5, .typical = reals(0, 0.8), .jwildfire = {0.2}),
                   (warp, 0, .typical = reals(0, 0.8), .jwildfire = {0.6}));
    Context<Real> context;
    Real width = 1 - (context.fractorium() ? limited(space, 0.5, 5) : space);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real centre = floor(p.x + Real(0.5)), offset = p.x - centre;
        return weight * Vec2<Real>{fma(offset, width, centre), fma(warp * offset, offset, p.y)};
    }
};

template <class Real> struct Move {
    KILN_VARIATION("move", from::plugins, (x, 0), (y, 0));

    KILN_HD Vec2<Real> operator()(Vec2<Real>) const { return weight * Vec2<Real>{x, y}; }
};

} // namespace kiln::variations
