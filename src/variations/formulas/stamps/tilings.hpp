#pragma once
// Stamps of tilings and grids.

#include "variations/formulas/stamps/shading.hpp"

namespace kiln::variations {

/// Pulsing hexagons. With `shape` 1 the stamp is a disc.
template <class Real> struct DcHexagons {
    KILN_VARIATION("dc_hexagons", from::jwildfire, (shape, 0, .limits = integers(0, 1)),
                   KILN_UNUSED_SEED("seed", 10000), (time, 0), (zoom, 4), KILN_STAMP_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    KILN_TABLE(copy_table, inputs.palette);
    Real phase = mod(4 * time, tau);
    Vec2<Real> view = from_polar(zoom, 10.25 * odd_power(sin(phase), Real(0.2)));

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> p = place * view;
        const Real pulse = sin(phase - norm(p) / 64), line_width = 0.35 + sign(pulse) * sqrt(abs(pulse)) / 4;
        const Real columns = 1.1547 * p.x, rows = p.y + mod(floor(columns), 2) / 2;
        const Real across = abs(fraction(columns) - 0.5), up = abs(fraction(rows) - 0.5);
        return grey(smoothstep(line_width - 0.1, line_width + 0.1, abs(max(1.5 * across + up, 2 * up) - 1)));
    }
    static Vec2<Real> place_in_disc(auto& random) {
        const Vec2<Real> pair = random_pair(random);
        return from_polar(1 - abs(pair.x + pair.y - 1), tau * random.uniform());
    }
    void apply(Stage, XformState<Real>& state, auto& random, Table palette) const {
        const Vec2<Real> place =
            shape == 1 && colours_input == 0 ? place_in_disc(random) : stamp_place(*this, 1, state, random);
        paint_stamp(*this, place, colour_at(place), palette, state);
    }
};

/// Squares that are hinged at their corners, and turn with `time`.
template <class Real> struct DcCairotiles {
    KILN_VARIATION("dc_cairotiles", from::jwildfire, (zoom, 7, .limits = reals(0.1, 50)),
                   KILN_UNUSED_SEED("seed", 10000), (time, 0), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real angle = mod(pi * time / 5, tau), half_turns = fraction(angle / pi);
    Vec2<Real> turn = from_polar(1 + (sqrt(2) - 1) * abs(sin(2 * angle)), -angle);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        // For half of the time the gaps between the squares are the tiles.
        const bool gaps_turn = fraction(half_turns + 0.25) > 0.5;
        const Vec2<Real> p = zoom * place - in_both<Real>(gaps_turn ? 0.5 : 0), cell = each_floor(p);
        const Vec2<Real> mirror = 2 * each_mod(cell, 2) - in_both<Real>(1);
        const Vec2<Real> in_tile = fold(scaled(p - cell - in_both<Real>(0.5), mirror) * turn);
        const Real outside = smoothstep(-0.00075 * zoom, 0.00075 * zoom, max_part(in_tile) - 0.5);
        const Real level = gaps_turn ? 1 - outside : outside;
        const bool is_shaded = gaps_turn ? (in_tile.x - in_tile.y) * (half_turns - 0.5) > 0 : is_odd(cell.x + cell.y);
        return grey(pow(level < 0.5 && is_shaded ? 0.4 : level, 1 / 2.2));
    }
};

/// A tiling by pentagons of random colours.
template <class Real> struct DcPentatiles {
    KILN_VARIATION("dc_pentatiles", from::jwildfire, (zoom, 20, .limits = reals(1, 100)),
                   (border, 1, .limits = integers(0, 1)), (width, 0.1, .limits = reals(0.01, 0.25)),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real root3 = sqrt(3), long_edge = (root3 + 1) / 2, short_edge = long_edge - 1;

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> cell = each_floor(zoom * place / (2 * root3));
        const Vec2<Real> offset = zoom * place - root3 * (2 * cell + in_both<Real>(1));
        const auto [x, y] = fold(offset);
        // The signed distances from the two slanted lines that cross each quarter of a cell.
        const Real first = (x + root3 * (y - long_edge)) / 2, second = (y - root3 * (x - short_edge)) / 2;
        const Vec2<Real> group = first > 0 ? 2 * cell + Vec2<Real>{sign(offset.x), sign(offset.y)} : 2 * cell;
        const Real tile = (first > 0 ? 4 : 5) + (second > 0 ? 0 : 2) + dot(group, {8, 96});

        const auto line = [&](Real distance) { return smoothstep(width, 0, abs(distance)); };
        Real ink = line(first) + line(second);
        if (y >= long_edge) ink += line(x);
        if (y <= short_edge) ink += line(root3 - x);
        if (x <= short_edge) ink += line(y);
        if (root3 - x <= short_edge) ink += line(root3 - y);
        return (0.4 + 0.6 * sine_hash(43 * double(tile), 1234)) * (1 - border * ink) * pastel_colour(tile);
    }
};

/// Truchet tiles, turned at random. The types are diagonal lines, quarter circles and triangles.
template <class Real> struct DcTruchet {
    KILN_VARIATION("dc_truchet", from::jwildfire, (type, 0, .kind = Kind::mode, .limits = integers(0, 2)), (zoom, 10),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> cell = each_floor(zoom * place);
        const double hash = fraction(2 * sine_hash(hash_key(cell, 12.9898, 78.233), 43758.5453123));
        Vec2<Real> p = zoom * place - cell;
        if (hash > 0.5) p.x = 1 - p.x;
        if (hash > 0.75 || (hash > 0.25 && hash <= 0.5)) p.y = 1 - p.y;
        const auto on_arc = [](Vec2<Real> offset) { return length(offset) > 0.4 && length(offset) <= 0.6; };
        if (type == 0) return grey(smoothstep(p.x - 0.3, p.x, p.y) - smoothstep(p.x, p.x + 0.3, p.y));
        return grey<Real>(type == 1 ? on_arc(p) || on_arc(p - in_both<Real>(1)) : p.y >= p.x);
    }
};

/// A black and white tiling of the Poincare disc.
template <class Real> struct DcHyperbolictile {
    KILN_VARIATION("dc_hyperbolictile", from::jwildfire, (zoom, 1, .limits = reals(0.01, 50)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Vec2<Real> mirror_centre{0, sqrt(1 + sqrt(2))};

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = zoom * place;
        if (norm(p) > 1) return {};
        // Each round turns the point into one eighth of the disc, and inverts it in the circle that bounds that.
        const auto is_home = [](Real angle) { return angle >= pi / 2 && angle < 0.75 * pi; };
        int turns = 0;
        for (int inversion = 0; inversion < 7; ++inversion) {
            Real angle = diamond_angle(p);
            if (inversion > 0 && is_home(angle)) break;
            for (int eighth = 0; eighth < 7 && !is_home(angle); ++eighth, ++turns) angle += pi / 4;
            p = mirror_centre + sqrt(Real(2)) / conjugate(from_polar(length(p), angle) - mirror_centre);
        }
        return grey<Real>(turns % 2);
    }
};

/// The tiling of the Poincare disc in which `P` polygons of `N` sides meet at each corner. `checkers0` has no effect.
template <class Real> struct DcPoincaredisc {
    KILN_VARIATION("dc_poincaredisc", from::jwildfire, (zoom, 2),
                   (iterations, 10, .name = "MaxIter", .limits = truncated(0, 20)),
                   (sides, 4, .name = "N", .limits = integers(3, 20)),
                   (meeting, 5, .name = "P", .limits = integers(3, 20)), (checkers0, 1, .limits = integers(0, 1)),
                   (checkers1, 1, .limits = integers(0, 1)), (checkers2, 1, .limits = integers(0, 1)),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    // The three mirrors are the x axis, a line through the origin, and a circle whose centre is on the x axis.
    Real centre_angle = pi / sides,
         corner_angle = 1 / sides + 1 / meeting >= 0.5 ? pi / 2 - centre_angle - 0.01 : pi / meeting;
    Real corner = cos(centre_angle + corner_angle) * rsqrt(1 - square(sin(centre_angle)) - square(sin(corner_angle)));
    Real circle_x = (square(corner) + 1) / (2 * corner * cos(centre_angle)), circle_radius = sqrt(square(circle_x) - 1);
    Vec2<Real> line_normal{sin(centre_angle), -cos(centre_angle)};

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = zoom * place;
        if (norm(p) > 1) return {};
        Real reflections = 0;
        for (int i = 0; i < int(iterations); ++i) {
            p.y = abs(p.y);
            if (dot(p, line_normal) < 0) {
                p -= 2 * dot(p, line_normal) * line_normal;
                reflections += checkers1;
            }
            const Real stretch = square(circle_radius) / norm(p - circle_x);
            if (stretch > 1) {
                p = circle_x + stretch * (p - circle_x);
                reflections += checkers2;
            }
        }
        return grey(pow(abs(length(p - circle_x) - circle_radius), 0.25) * (is_odd(reflections) ? 1 : 0.5));
    }
};

/// A grid of shaded squares, seen through a Mobius map and a logarithm.
template <class Real> struct DcMoebiuslog {
    KILN_VARIATION("dc_moebiuslog", from::jwildfire, (zoom, 7, .limits = reals(0.1, 50)),
                   KILN_UNUSED_SEED("seed", 10000), (time, 0), (uses_log, 1, .name = "Log", .limits = integers(0, 1)),
                   (uses_mobius, 1, .name = "Moebius", .limits = integers(0, 1)), (scale, 5, .limits = reals(1, 10)),
                   (angle, 5, .limits = reals(1, 10)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = zoom * place;
        if (uses_mobius == 1) p = conjugate((p + 1) / (p - 0.5));
        if (uses_log == 1) {
            p += in_both<Real>(0.5);
            p = log(length(p)) * Vec2<Real>{0.5, -0.5} + diamond_angle(p) / 6.3 * Vec2<Real>{angle, 1};
        }
        return grey(length(each_fraction(scale * p)));
    }
};

/// Rings of dots like a sunflower's seeds, with the spirals through them.
template <class Real> struct DcSunflower {
    KILN_VARIATION("dc_sunflower", from::jwildfire, (zoom, 7, .limits = reals(0.1, 50)),
                   (step, 0.1, .limits = reals(-1, 1)), (count, 30, .name = "N", .limits = truncated()),
                   (rings, 1, .name = "Polar", .limits = integers(0, 1)),
                   (dots, 1, .name = "Dots", .limits = integers(0, 1)),
                   (red_spirals, 1, .name = "GridX", .limits = integers(0, 1)),
                   (green_spirals, 1, .name = "GridY", .limits = integers(0, 1)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);

    static Vec2<Real> from_nearest_dot(Vec2<Real> p) { return p - each_floor(p + in_both<Real>(0.5)); }
    static Real line_through_dot(Vec2<Real> p, Vec2<Real> direction) {
        const Vec2<Real> offset = from_nearest_dot(p);
        return smoothstep(0.1, 0, length(offset - clamp(dot(offset, direction) / norm(direction), -1, 1) * direction));
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Real radius = length(zoom * place), ring = floor(count * radius + 0.5);
        const Vec2<Real> p{count * diamond_angle(place) / 6.28 + step * ring, count * radius};
        const Vec2<Real> between{sign_or_one(step) / 2 - step, 1};
        const Vec3<Real> spirals = vec3<Real>(
            red_spirals * line_through_dot(p, {sign_or_one(step) - step, 1}),
            green_spirals * line_through_dot(p, {-step, 1}),
            red_spirals + green_spirals == 0 ? line_through_dot(p, between) + line_through_dot(p + 0.5, between) : 0);
        const Real from_dot = length(scaled(from_nearest_dot(p), {6.28 * radius, 1})) - 0.3;
        return spirals + grey(rings * line_through_dot(p, {1, 0}) / 2 + dots * smoothstep(count / 1000, 0, from_dot));
    }
};

} // namespace kiln::variations
