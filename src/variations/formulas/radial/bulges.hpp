#pragma once
// Variations that move each point along its ray from a centre.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// Makes a blob of the plane outside a circle.
template <class Real> struct Blob2 {
    KILN_VARIATION("blob2", from::plugins, (mode, 0.5), (n, 1), (radius, 0), (prescale, 1), (postscale, 0.5),
                   (symmetry, 0, .limits = reals(-1, 1)), (compensation, 0));
    Real wave_gain = 1 / nonzero(1 + compensation * abs(symmetry));

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real distance = length(p.xy);
        if (distance < radius) return {weight * p.xy, 0};
        const Real wave = wave_gain * (sin(n * argument(p.xy)) + symmetry);
        const Real stretch = postscale * pow(abs(wave), prescale) * (mode == 0 ? sign_or_one(wave) : mode);
        return weight * Vec3<Real>{(radius + stretch * (distance - radius)) * radial_unit(p.xy), p.z};
    }
};

/// Opens a hole in the shape of a heart, or of a flower with `a` petals.
template <class Real> struct Cardioid {
    KILN_VARIATION("cardioid", from::both, (a, 1));
    KILN_TRAITS(trait::flat);
    Context<Real> context;

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * sqrt(norm(p) + sin(a * argument(p)) + 1) *
               (context.jwildfire() ? polar_unit(p) : radial_unit(p));
    }
};

template <class Real> struct Flowerdb {
    KILN_VARIATION("flowerdb", from::plugins, (petals, 6), (petal_split, 0), (petal_spread, 1));

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real phase = petals * argument(p);
        return weight * abs((petal_spread + sin(phase)) * cos(petal_split * phase)) * p;
    }
};

/// Opens a hole in the shape of a spiral, or with `inside` fills that shape.
template <class Real> struct Hole {
    KILN_VARIATION("hole", from::both, (a, 1), (inside, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat);
    Context<Real> context;

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real rim = pow(abs(argument(p) / pi + 1), a);
        if (context.jwildfire())
            return weight * (inside == 1 ? rim / (norm(p) + rim) : sqrt(norm(p) + rim)) * polar_unit(p);
        return (inside == 1 ? weight * rim / nonzero(length(p) + rim) : weight * length(p) + rim) * radial_unit(p);
    }
};

/// Opens a hole of one of ten shapes, or with `inside` fills its inversion.
template <class Real> struct Hole2 {
    KILN_VARIATION("hole2", from::jwildfire, (a, 1), (b, 2), (c, 1), (d, 1), (inside, 0, .limits = integers(0, 1)),
                   (shape, 0, .kind = Kind::mode, .limits = integers(0, 9)));
    KILN_TRAITS(trait::flat);

    /// What the shape adds to the square of the radius.
    Real shape_term(Real squared, Real angle, Real spiral) const {
        const Real wave = sin(b * angle);
        switch (int(shape)) {
        case 1: return 0;
        case 2: return wave;
        case 3: return sin(angle);
        case 4: return square(angle) - 2 * spiral + 1;
        case 5: return abs(tan(angle));
        case 6: return squared * wave;
        case 7: return abs(sin(b * angle / 2));
        case 8: return sin(pi * wave);
        default: return (wave + cos(2 * b * angle)) / 2;
        }
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real angle = d * argument(p), spiral = c * pow(angle / pi + 1, a);
        const Real radius =
            shape == 0 ? length(p) + spiral : sqrt(norm(p) + spiral + shape_term(norm(p), angle, spiral));
        return from_polar(inside == 1 ? weight / radius : weight * radius, angle);
    }
};

/// Shrinks the unit disc and enlarges the rest, which leaves an empty ring.
template <class Real> struct Circus {
    KILN_VARIATION("circus", from::both, (scale, 1, .jwildfire = {0.92}));
    KILN_TRAITS(trait::flat);
    Real inverse = 1 / nonzero(scale);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * (norm(p) <= 1 ? scale : inverse) * p; }
};

/// Opens an empty ring of width `split` just inside `radius`.
template <class Real> struct Circlesplit {
    KILN_VARIATION("circlesplit", from::both, (radius, 1, .jwildfire = {.name = "cs_radius"}),
                   (split, 0.5, .jwildfire = {.name = "cs_split"}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_prefixes = {"cs_"});

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * (length(p) < radius - split ? p : p + split * polar_unit(p));
    }
};

/// Pushes the plane away from a centre and keeps its areas, as a drop of ink does in marbling.
template <class Real> struct Inkdrop {
    KILN_VARIATION("inkdrop", from::plugins, (radius, 0.5, .name = "r", .limits = reals(0)), (x, 0), (y, 0));

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> centre{x, y}, offset = p - centre;
        return weight * (centre + sqrt(norm(offset) + square(radius)) * polar_unit(offset));
    }
};

/// Stretches the plane along one axis and squeezes it along the other. The weight has no effect on x and y.
template <class Real> struct DevilWarp {
    KILN_VARIATION("devil_warp", from::jwildfire, (a, 2), (b, 1), (effect, 1), (warp, 0.5), (rmin, -0.24), (rmax, 100));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> squares = scaled(p, p), shares = squares / norm(p);
        const Real stretch = pow(squares.x + b * shares.y, warp) - pow(squares.y + a * shares.x, warp);
        return (1 + effect * (stretch > rmax ? rmax : stretch < rmin ? rmin : stretch)) * p;
    }
};

} // namespace kiln::variations
