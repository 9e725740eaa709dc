#pragma once
// Stamps that colour each place by its orbit under a complex function or a fold.

#include "variations/formulas/stamps/inversions.hpp"

namespace kiln::variations {

/// The Mandelbrot set, seen through a kaliset. It zooms in and out with `time`.
template <class Real> struct DcMandbrot {
    KILN_VARIATION("dc_mandbrot", from::jwildfire, (iterations, 250, .name = "nIters", .limits = integers(10, 1000)),
                   (folds, 8, .name = "N", .limits = truncated(2, 10)),
                   (decay, 0.995, .name = "Complexity", .limits = reals(0, 1)), KILN_UNUSED_SEED("seed", 10000),
                   (time, 0), (zoom, 4), (red, 0.0314, .limits = reals(0, 1)), (green, 0.02, .limits = reals(0, 1)),
                   (blue, 0.011, .limits = reals(0, 1)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real clock = time / 6.5, view = zoom * (100 * fraction(clock / 10000) + 1);
    Real window = pow(1.5, -15.5 * (1 + sin(clock / 10 + 99)));
    Vec2<Real> turn = cis(-clock);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        // The window shrinks to a few millionths, which a float cannot resolve beside its centre.
        const Vec2<Real> offset = window * turning_kaliset(view * place, int(folds), decay, turn);
        const Vec2<double> start{double(offset.x) - 1.002029, double(offset.y) + 0.303864};
        Vec2<double> p = start;
        Real total = 0;
        for (int i = 0; i < int(iterations); ++i) {
            p = p * p + start;
            const Real radius = sqrt(Real(norm(p)));
            total += radius + 0.5;
            if (radius > 2) return grey<Real>(1) - each_sin(total * vec3<Real>(red, green, blue));
        }
        return grey<Real>(1);
    }
};

/// Iterates sin(p^-4) with feedback until the orbit settles or leaps away. It replaces the sum's x and y.
template <class Real> struct DcButterflies {
    KILN_VARIATION("dc_butterflies", from::jwildfire, KILN_UNUSED_SEED("seed", 1000), (time, 0), (zoom, 1),
                   (red, 1, .limits = reals(-1, 1)), (green, 1, .limits = reals(-1, 1)),
                   (blue, 1, .limits = reals(-1, 1)), KILN_STAMP_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    KILN_TABLE(copy_table, inputs.palette);
    Real feedback = 0.9 * (1 + 2 * sin(time / 10));

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> start = zoom * place;
        Vec2<Real> p = start;
        Real min_from_trap = 1e10;
        for (int i = 0; i < 100; ++i) {
            const Vec2<Real> power = from_polar(1 / square(norm(p + start)), -4 * diamond_angle(p + start));
            // The sine overflows a double from 710, which gives black. From 40 its leap is cut to nothing.
            if (abs(power.y) > 710) return {};
            if (abs(power.y) > 40) break;
            const Vec2<Real> next = complex_sin(power) - feedback * p + start;
            const Real leap = norm(next - p), share = min(leap * 1e5, 1e4 / leap);
            min_from_trap = min(min_from_trap, norm(next - in_both<Real>(1)));
            p = share < 1 ? mix(p, next, share) : next;
            if (share < 1) break;
        }
        const Real phase = 2.3 + log(min_from_trap * abs(p.x * p.y));
        return (grey<Real>(1) + each_sin(vec3<Real>(red, green, blue) + grey(phase))) / 2;
    }
    void apply(Stage, XformState<Real>& state, auto& random, Table palette) const {
        const Vec2<Real> place = stamp_place(*this, 0.5, state, random);
        state.sum = {};
        paint_stamp(*this, place, colour_at(place), palette, state);
    }
};

/// The Ducks fractal, which folds the plane and takes its logarithm. It has a few flat colours.
template <class Real> struct DcDucks {
    KILN_VARIATION("dc_ducks", from::jwildfire, KILN_UNUSED_SEED("seed", 10000), (time, 10), (zoom, 1),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Real clock = time * 30 / 65;
    Vec2<Real> shift{(sin(clock / 3) - 1) / 10, cos(clock / 5) / 10 - 1.2};

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = zoom * place;
        Real total = 0;
        for (int i = 0; i < 50; ++i) {
            p = Vec2<Real>{log(length(p)), abs(diamond_angle(p))} + shift;
            total += length(p);
        }
        const Real phase = 6 * log2(log2(total / 20));
        const Vec3<Real> colour =
            vec3<Real>(0.7 + 0.7 * cos(phase - 0.7), 0.1 + 0.7 * sin(phase), 0.1 + 0.5 * sin(phase - 0.7));
        return each_floor(grey<Real>(0.5) + 1.1 * colour) / 1.1;
    }
};

/// The Mandelbox of the plane, coloured by an estimate of the distance to it.
template <class Real> struct DcMandelbox2D {
    KILN_VARIATION("dc_mandelbox2D", from::jwildfire, (zoom, 7, .limits = reals(0.1, 50)),
                   KILN_UNUSED_SEED("seed", 10000), (time, 0), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real scale = -5 * cos(time / 10);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> start = zoom * place;
        Vec2<Real> p = start;
        Real derivative = 1;
        for (int i = 0; i < 20; ++i) {
            p = 2 * Vec2<Real>{clamp(p.x, -1, 1), clamp(p.y, -1, 1)} - p;
            const Real stretch = scale * (norm(p) < 0.25 ? 4 : max(rsqrt(norm(p)), 1));
            p = stretch * p + start;
            derivative = abs(stretch) * derivative + 1;
        }
        const Real phase = 5 * pow(length(p) / derivative, 0.1);
        return (grey<Real>(1) + vec3<Real>(cos(phase), sin(10 * phase + 1), cos(3 * phase + 1))) / 2;
    }
};

/// Stars made by folding, stretching and turning the plane.
template <class Real> struct DcHoshi {
    KILN_VARIATION("dc_hoshi", from::jwildfire, KILN_UNUSED_SEED("seed", 100000), (time, 10),
                   (steps, 28, .limits = truncated(1, 60)), (scale, 1.25, .limits = reals(1, 5)),
                   (translate, 1.5, .limits = reals(0, 5)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Real mean_divisor = 0.6 + 10 / time + sin(time) / 100;

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> half = in_both<Real>(0.5);
        Vec2<Real> p = fold(each_mod(0.182 * place, 4) - in_both<Real>(2));
        for (int step = int(steps); step > 0; --step) {
            const Real angle = 3.14159 / (mean_divisor + 0.4999 * sin(time / 2000 + Real(0.5000001) * step));
            p = (scale * (fold(p + half) - half) - in_both(translate)) * cis(angle);
        }
        const Real phase = square(0.182 * place.y) + diamond_angle(p) + time / 50;
        const Real hue = floor(4 * phase) / 8 + 0.607 + 100 * smoothstep(-0.1, 0.8, 900 * mod(0.4 * phase, 0.25));
        return smoothstep(-3, 3, length(p)) * hue_colour(hue / 3);
    }
};

/// Folds and turns the plane until the point lands near an axis.
template <class Real> struct DcKaleidocomplex {
    KILN_VARIATION("dc_kaleidocomplex", from::jwildfire, KILN_UNUSED_SEED("seed", 1000000), (time, 0),
                   (iterations, 12, .name = "iMax", .limits = truncated(1, 50)), (color, 2),
                   (redF, 1, .limits = reals(0, 5)), (greenF, 1, .limits = reals(0, 5)),
                   (blueF, 1, .limits = reals(0, 5)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Vec2<Real> turn = swapped(cis(time));

    Vec2<Real> folded(Vec2<Real> p, int i) const {
        return (fold(p * in_both<Real>(1)) - in_both<Real>(i % 2 == 0 ? 11.5 : 9.5)) * turn;
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = folded(8 * fold(place), 0);
        Vec3<Real> tone{};
        for (int i = 1; i <= int(iterations) && norm(p) <= 1e7; ++i) {
            p = folded(p, i);
            if (min_part(fold(p)) < 0.51) {
                tone = each_exp(-fold(Vec3<Real>{p.x * p.y * p, min_part(p)}));
                break;
            }
            const auto glow = [i](Real t) { return exp(-abs(i / t - t / i)); };
            tone += color * vec3<Real>(glow(p.x), glow(p.y), glow(p.x + p.y));
        }
        return each_cos(scaled(tone, vec3<Real>(redF, greenF, blueF)));
    }
};

/// Folds and turns the plane 64 times, and colours it by a grid of waves.
template <class Real> struct DcSpacefold {
    KILN_VARIATION("dc_spacefold", from::jwildfire, KILN_UNUSED_SEED("randomize", 1000), (time, 0), (zoom, 2.5),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Vec2<Real> turn = cis(time / 30);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = zoom * place;
        for (int i = 0; i < 64; ++i) p = 1.03 * (fold(p) * turn - in_both<Real>(0.5));
        const Real level = 1.9 * pow(abs(sin(p.x) * sin(p.y)), 0.3);
        return (grey<Real>(1) + each_cos(6.28318 * vec3<Real>(level + 0.8, level + 0.9, level / 2 + 0.3))) / 2;
    }
};

} // namespace kiln::variations
