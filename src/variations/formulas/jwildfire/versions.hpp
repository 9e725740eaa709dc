#pragma once
// JWildfire's own versions of regular variations that the other programs have too.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

template <class Real> struct RingsJw {
    KILN_VARIATION("rings", from::jwildfire);
    KILN_TRAITS(trait::flat);
    Affine<Real> affine;
    Real width = square(affine.c) + tiny;

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real r = length(p) + tiny;
        return (r * (2 - width) - 2 * width * saturated((r + width) / (2 * width))) / r * swapped(p);
    }
};

/// Mode 1 picks the sign of y at random.
template <class Real> struct EllipticJw {
    KILN_VARIATION("elliptic", from::jwildfire, (mode, 1, .kind = Kind::mode, .limits = integers(0, 2)));
    Context<Real> context;
    Real gain = 2 * weight / pi, z_gain = context.preserves_z() && mode != 2 ? weight : 0;

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Ellipse<Real> ellipse = ellipse_through(p);
        const bool is_above = mode == 1 ? random.coin() : p.y > 0;
        return {gain * atan2(p.x, ellipse.height),
                (is_above ? gain : -gain) * log(ellipse.major + sqrt(ellipse.excess))};
    }
};

template <class Real> struct SplitsJw {
    KILN_VARIATION("splits", from::jwildfire, (x, 0.4), (y, 0.6), (lshear, 0), (rshear, 0), (ushear, 0), (dshear, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> by_x = p.x >= 0 ? Vec2<Real>{x, rshear} : Vec2<Real>{-x, -lshear};
        const Vec2<Real> by_y = p.y >= 0 ? Vec2<Real>{ushear, y} : Vec2<Real>{-dshear, -y};
        return weight * (p + by_x + by_y);
    }
};

template <class Real> struct ChecksJw {
    KILN_VARIATION("checks", from::jwildfire, (x, 3), (y, 3), (size, 1), (rnd, 0.5));
    KILN_TRAITS(trait::flat);
    Real inverse = 1 / nonzero(size);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real blur = rnd * random.uniform();
        const bool is_dark = is_odd(rint(p.x * inverse) + rint(p.y * inverse));
        return weight * (p + (is_dark ? Vec2<Real>{x, y + blur} : Vec2<Real>{blur - x, -y}));
    }
};

template <class Real> struct ShredlinJw {
    KILN_VARIATION("shredlin", from::jwildfire, (xdistance, 1), (xwidth, 0.5, .limits = reals(-1, 1)), (ydistance, 1),
                   (ywidth, 0.5, .limits = reals(-1, 1)));
    KILN_TRAITS(trait::flat | trait::overwrites_x | trait::overwrites_y);

    static Real shred(Real t, Real distance, Real filled) {
        const Real strips = t / distance, strip = trunc(strips);
        return distance * (strip + filled * (strips - strip) + sign_or_one(t) * (1 - filled) / 2);
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * Vec2<Real>{shred(p.x, xdistance, xwidth), shred(p.y, ydistance, ywidth)};
    }
};

/// JWildfire takes the height from x, where the other programs take it from z.
template <class Real> struct Julian3DxJw {
    KILN_VARIATION("julian3Dx", from::jwildfire, (power, 3, .limits = integers()), (dist, 1), (a, 1), (b, 0), (c, 0),
                   (d, 1), (e, 0), (f, 0));
    Real exponent = (dist / power - 1) / 2;

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real height = p.xy.x / abs(power), gain = weight * pow(norm(p.xy) + square(height), exponent);
        const Real angle = argument(Affine<Real>{a, b, e, c, d, f}(p.xy)) + tau * trunc(abs(power) * random.uniform());
        return {from_polar(gain * length(p.xy), angle / power), gain * height};
    }
};

template <class Real> struct Cpow2Jw {
    KILN_VARIATION("cpow2", from::jwildfire, (r, 1), (a, 0), (divisor, 1), (range, 1, .limits = integers(1)));
    KILN_TRAITS(trait::flat);
    Real order = divisor == 0 ? 1 : divisor;
    Vec2<Real> exponent = from_polar(r / order, pi* a / 2);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        Vec2<Real> logarithm = complex_log(p);
        logarithm.y += tau * (trunc(range * random.uniform()) + (logarithm.y < 0 ? 1 : 0));
        if (cos(logarithm.y / (2 * range)) < 2 * random.uniform() - 1) logarithm.y -= tau * range;
        const Real branch = tau * floor(order * random.uniform()) / order;
        return weight * complex_exp(exponent * logarithm + Vec2<Real>{0, branch});
    }
};

template <class Real> struct HypershiftJw {
    KILN_VARIATION("hypershift", from::jwildfire, (shift, 2), (stretch, 1));
    KILN_TRAITS(trait::flat);
    Real gain = weight * (1 - square(shift));

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> inverted = p / norm(p) + shift, back = gain / norm(inverted) * inverted;
        return {shift + back.x, stretch * back.y};
    }
};

template <class Real> struct StwinJw {
    KILN_VARIATION("stwin", from::jwildfire, (distort, 1), (offset_xy, 0), (offset_x2, 0), (offset_y2, 0));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> q = weight * p;
        const Real across = square(q.x / 20) + offset_x2 / 10000, up = square(q.y / 20) + offset_y2 / 10000;
        const Real wave = sin(pi / 10 * distort * (q.x + q.y + 2 * offset_xy));
        const Real shift = (across - up) / (across + up == 0 ? 1 : across + up) * wave;
        return q + Vec2<Real>{shift, shift};
    }
};

template <class Real> struct DcBubbleJw {
    KILN_VARIATION("dc_bubble", from::jwildfire, (centerx, 0), (centery, 0), (scale, 1),
                   (invert, 1, .limits = integers(0, 1)));
    KILN_TRAITS(trait::writes_colour);
    Real inverse = 1 / (scale == 0 ? 1e-5 : abs(scale));

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Real depth = norm(state.input) / 4 + 1;
        state.write(stage, Vec3<Real>{weight / depth * state.input,
                                      invert == 1 ? 2 * depth - weight : weight * (2 / depth - 1)});
        state.colour = fraction(inverse * norm(state.sum + Vec2<Real>{centerx, centery}));
    }
};

/// Draws tiles of two arcs each.
template <class Real> struct TruchetJw {
    KILN_VARIATION("truchet", from::jwildfire, (extended, 0, .limits = integers(0, 1)), (exponent, 2), (arc_width, 0.5),
                   (rotation, 0, .kind = Kind::angle), (size, 1), (seed, 50, .kind = Kind::seed),
                   (direct_color, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::writes_colour);
    Context<Real> context;
    Real frequency = (cos(rotation) + sin(rotation)) / weight, gain = limited(size, 0.001, 10);
    Real power = limited(exponent, 0.001, 2), half_width = limited(arc_width, 0.001, 1) * (pow(2, 1 / power) - 1) / 2;
    Real kappa = context.preserves_z() ? weight : 0;
    Exact<Real> key = exactly(abs(seed)), ratio = exactly(sqrt(3 / (8 * nonzero(abs(seed)))));

    /// Whether the tile in this column and row has the first of the two orientations.
    bool is_plain(double column, double row) const {
        if (key() == 0 || key() == 1) return (extended == 1) == (key() == 1);
        if (extended == 0) {
            const double start = (ratio() * (column + row) + square(ratio()) * column * row + key()) * ratio() / 2;
            return fmod(fmod(32747 * start + 12345, 65535.0), 2.0) < 1;
        }
        const int rounds = to_int(min(abs(column + row + column * row), 1000.0));
        u32 hash = u32(to_int(key())) + u32(rounds);
        for (int round = 0; round < rounds; ++round) hash = (32747 * (hash % 65535) + 12345) % 65535;
        return (hash & 1) != 0;
    }
    Real distance(Real across, Real up) const { return pow(pow(across, power) + pow(up, power), 1 / power); }

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input, within = each_fraction(frequency * p);
        const Real across = is_plain(double(round(p.x)), double(round(p.y))) ? within.x : 1 - within.x;
        const Real first = distance(across, within.y), second = distance(1 - across, 1 - within.y);
        const bool on_first = abs(first - 0.5) < half_width, on_second = abs(second - 0.5) < half_width;
        if (direct_color == 1 && (on_first || on_second)) state.colour = clamp(on_second ? 1 - second : first, 0, 1);
        state.write(stage, (int(on_first) + int(on_second)) * gain * (within + each_floor(p)));
        if (on_second) state.write_z(stage, kappa * state.input_z);
    }
};

} // namespace kiln::variations
