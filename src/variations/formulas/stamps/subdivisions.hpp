#pragma once
// Stamps of patterns that repeat at ever smaller sizes.

#include "variations/formulas/stamps/shading.hpp"

namespace kiln::variations {

/// Colours each cell of a grid by the xor, the and or the or of its column and row.
template <class Real> struct DcBooleans {
    KILN_VARIATION("dc_booleans", from::jwildfire,
                   (seed, 1000, .name = "randomize", .kind = Kind::seed, .limits = truncated()),
                   (type, 1, .kind = Kind::mode, .limits = integers(0, 2)), (zoom, 1000), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Exact<Real> first_column = exactly(seed * java_random(seed, 1)), first_row = exactly(seed * java_random(seed, 2));

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const int column = saturated(double(zoom * place.x) + first_column()),
                  row = saturated(double(zoom * place.y) + first_row());
        const int bits = type == 0 ? column ^ row : type == 1 ? column & row : column | row;
        const Real angle = mod(double(bits), tau);
        return cos(angle) * hue_colour(sin(angle));
    }
};

/// Sierpinski's carpet.
template <class Real> struct DcMenger {
    KILN_VARIATION("dc_menger", from::jwildfire, (zoom, 1), (levels, 3, .name = "level", .limits = truncated(1, 5)),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = 1.3 * zoom * place;
        if (max_part(fold(p)) > 1) return {};
        for (int level = 0; level < int(levels); ++level, p *= 3) {
            const Vec2<Real> from_centre = fold(each_mod(p, 2) - in_both<Real>(1));
            if (min_part(fold(in_both<Real>(1) - 3 * from_centre)) > 1) return {};
        }
        return grey<Real>(1);
    }
};

/// Four of Sierpinski's carpets, slightly apart. The colour tells whether an even or odd number cover the place.
template <class Real> struct DcSquares {
    KILN_VARIATION("dc_squares", from::jwildfire, KILN_UNUSED_SEED("seed", 5000),
                   (time, 85.5, .limits = reals(0, 1000)), (levels, 3, .name = "N", .limits = truncated(1, 20)),
                   (direction, 1, .limits = integers(0, 1)), (redF, 1.8, .limits = reals(0, 5)),
                   (greenF, 1.9, .limits = reals(0, 5)), (blueF, 2.2, .limits = reals(0, 5)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real zoom = exp2(fraction(direction == 1 ? time / 10 : -time));
    Vec3<Real> tone = vec3<Real>(cos(time), tan(time), sin(time)), rates = vec3<Real>(redF, greenF, blueF);
    Vec3<Real> even_colour = each_cos(scaled(tone, rates)), odd_colour = each_cos(scaled(grey<Real>(1) - tone, rates));

    bool is_on_carpet(Vec2<Real> p) const {
        for (int level = 0; level < int(levels); ++level, p = each_fraction(3 * p))
            if (each_floor(3 * p) == in_both<Real>(1)) return false;
        return true;
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        bool odd = false;
        for (int carpet = 0; carpet < 4; ++carpet)
            odd ^= is_on_carpet(zoom * (each_fraction(fold(place)) + in_both(carpet * Real(0.1))));
        return odd ? odd_colour : even_colour;
    }
};

/// Divides a square into four at random, again and again. Smaller squares are brighter.
template <class Real> struct DcQuadtree {
    KILN_VARIATION("dc_quadtree", from::jwildfire, (zoom, 1, .limits = reals(0.1, 50)), KILN_UNUSED_SEED("seed", 10000),
                   (time, 0), (pixels, 1000, .name = "width", .limits = reals(100, 1000)),
                   (levels, 30, .limits = truncated(1, 50)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Exact<Real> phase = exactly(time);

    /// The numbers of the squares pass a million, so their sines need double precision.
    bool is_leaf(double number) const {
        return sin(number + phase()) * sin(2.17 * number - phase()) * sin(5.7 * number + phase()) > 0.4;
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = place / zoom + in_both<Real>(0.5);
        Real number = 1, brightness = 0, squares_across = 1;
        for (int level = 0; level < int(levels); ++level, squares_across *= 2) {
            const bool on_edge = min(min_part(p), 1 - max_part(p)) < 0.3 * squares_across / pixels;
            if (on_edge) return grey(brightness - 1);
            if (2 * squares_across > pixels || is_leaf(double(number))) break;
            const Vec2<Real> quarter = each_floor(2 * p);
            brightness += 0.13;
            number = 4 * number + dot(quarter, {1, 2});
            p = 2 * p - quarter;
        }
        return grey(brightness);
    }
};

/// A dust of dots: one dot, seen in a row of ever closer mirrors. `dotsize` has no effect.
template <class Real> struct DcFractaldots {
    KILN_VARIATION("dc_fractaldots", from::jwildfire, (iterations, 9, .limits = truncated(1, 100)), (dotsize, 400),
                   (maxiterations, 10), (complexity, 0.001245675), (pattern, 2.5), (spacing, 12),
                   (rotate1, 1.5, .kind = Kind::angle), (rotate2, 64, .kind = Kind::angle), (zoom, 64),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Real mirrors = limited(ceil(maxiterations), 0, iterations + 2);
    Vec2<Real> view = from_polar(zoom, rotate1), turn = cis(rotate2);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = place * view;
        Real gap = spacing;
        for (int mirror = 0; mirror < int(mirrors); ++mirror, gap /= pattern)
            p = (fold(p) - in_both(gap + complexity)) * turn;
        return grey<Real>(length(p) <= 400.0 / 3072);
    }
};

/// A tree that forks in two at each level, and sways with `time`.
template <class Real> struct DcTree {
    KILN_VARIATION("dc_tree", from::jwildfire, (levels, 20, .limits = truncated(1, 25)),
                   (thinness, 1000, .name = "thicknes", .limits = truncated(-1500, 1500)),
                   (style, 50, .limits = reals(1, 100)), (shift, 1.5, .limits = reals(-100, 100)),
                   KILN_UNUSED_SEED("seed", 10000), (time, 0), (zoom, 4), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real sway = 0.3 * (sin(2 * time) + sin(4.53 * time) / 2 + cos(12.2 * time) / 10), bend = 0.14 + sin(time / 10) / 10;
    Real growth = 1.4 + sin(time) / 10, growth_by_level = sin(0.2455 * time) / 20;
    Real fork = 1 + sin(0.4 * time) / 10 + sin(0.554 * time) / 20, fork_swing = sin(0.553 * time) / 2,
         fork_rate = sin(time);

    static Vec2<Real> turned(Vec2<Real> p, Real angle) { return from_polar(length(p), diamond_angle(p) + angle); }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = zoom * place + Vec2<Real>{0, shift};
        Real min_distance = 1e9, brightness = 0;
        // In each level's own coordinates, its branch runs from the origin to (0, 1).
        for (int level = 1; level < int(levels); ++level) {
            p = turned(p, sway);
            const Real along = clamp(p.y, 0, 1);
            p.x += bend * smoothstep(1, 0, abs(2 * along - 1)) * sin(3.14159 * (along - 4 * time));
            min_distance = min(min_distance, (1 + along / 2) * length(Vec2<Real>{p.x, p.y - along}));
            brightness += sin(style * exp(-thinness * square(min_distance)));
            p = turned((growth + level * growth_by_level) * Vec2<Real>{abs(p.x), p.y - 1},
                       fork + fork_swing * sin(level * fork_rate));
        }
        return grey(brightness);
    }
};

} // namespace kiln::variations
