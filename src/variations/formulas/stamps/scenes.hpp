#pragma once
// Stamps of scenes with depth.

#include "variations/formulas/common/matrix.hpp"
#include "variations/formulas/stamps/shading.hpp"

namespace kiln::variations {

#ifdef KILN_CATALOG
/// Seven numbers for each bubble of dc_circlesblue: x, y, the radii at which it starts and ends fading, and its colour.
inline std::vector<float> bubble_table(double count, double radius, double time) {
    std::vector<float> numbers;
    for (int i = 0; i < int(count); ++i) {
        const double phase = (1 + tan(6.0 * i + 1)) / 2, speed = pow((1 + cos(2.4 * i + 5)) / 2, 4);
        const double lane = cos(3.55 * i + 4.1), size = radius + 0.12 * sin(double(i)) + 0.08;
        const Vec2<double> centre{lane + sin(time / 15 + phase + speed),
                                  (1 + size) * (2 * fraction(phase + time / 50 * (0.2 + 0.8 * speed)) - 1)};
        const Vec3<double> colour = 0.3 * (1 - cos(lane * time)) *
                                    mix(vec3<double>(0.1, 0.2, 0.8), vec3<double>(0.2, 0.8, 0.6),
                                        (1 + sin(i * sin(0.03 * time * lane) + 1.9)) / 2);
        for (const double number :
             {centre.x, centre.y, size * (0.65 + 0.2 * sin(lane * time)), size, colour.xy.x, colour.xy.y, colour.z})
            numbers.push_back(float(number));
    }
    return numbers;
}
#endif

/// The light at p from the first `count` bubbles of a bubble_table().
template <class Real> Vec3<Real> bubble_light(Vec2<Real> p, int count, Table bubbles) {
    Vec3<Real> light{};
    for (int at = 0; at < 7 * count; at += 7) {
        const Real distance = length(p - Vec2<Real>{bubbles[at], bubbles[at + 1]});
        light += (1 - smoothstep(bubbles[at + 2], bubbles[at + 3], distance)) *
                 vec3<Real>(bubbles[at + 4], bubbles[at + 5], bubbles[at + 6]);
    }
    return light;
}

/// Blue and green bubbles that rise with `time`.
template <class Real> struct DcCirclesblue {
    KILN_VARIATION("dc_circlesblue", from::jwildfire, KILN_UNUSED_SEED("seed", 10000),
                   (time, 1, .limits = reals(1, 1000)), (zoom, 1, .limits = reals(0.01, 100)),
                   (radius, 0.04, .limits = reals(0, 1)), (count, 40, .name = "bubles", .limits = truncated(1, 100)),
                   KILN_STAMP_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    KILN_TABLE(followed_by_palette, bubble_table(count, radius, time), inputs.palette);

    void apply(Stage, XformState<Real>& state, auto& random, Table table) const {
        const Vec2<Real> place = stamp_place(*this, 1, state, random);
        paint_stamp(*this, place, bubble_light(zoom * place, int(count), table), table, state);
    }
};

/// Eleven layers of stars that fly past with `time`. `glow` adds a grain.
template <class Real> struct DcStarsfield {
    KILN_VARIATION("dc_starsfield", from::jwildfire, KILN_UNUSED_SEED("seed", 10000), (time, 0),
                   (cell_size, 2, .name = "zdistance", .limits = reals(2, 150)), (glow, 1, .limits = reals(0, 1)),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Vec2<Real> turn = cis(time);
    Real flight = fraction(time);

    // The three hashes give numbers from 0 to 1. They square their rounding errors, and so need double precision.
    static Real hash_of_number(double t) {
        const double seed = fraction(35.35 * t);
        return fraction(7858.58 * (seed + seed * (seed + 45.85)));
    }
    static Real hash_of_point(double x, double y) {
        const Vec2<double> seed{fraction(451.45 * x), fraction(231.95 * y)};
        const double stir = dot(seed, seed + in_both(78.78));
        return fraction((seed.x + stir) * (seed.y + stir));
    }
    static Vec2<Real> offset_of_point(double x, double y) {
        const Vec3<double> seed = each_fraction(vec3<double>(451.45 * x, 231.95 * y, 7878.5 * x));
        const Vec3<double> stirred = seed + grey(dot(seed, seed + grey(78.78)));
        return {fraction(stirred.xy.y * stirred.xy.x), fraction(stirred.xy.y * stirred.z)};
    }

    /// Each cell of a layer holds one star.
    Real starlight(Vec2<Real> p) const {
        const double column = double(floor(p.x)), row = double(floor(p.y));
        const Real distance =
            length(cell_size * each_fraction(p) - in_both<Real>(1) - 0.3 * offset_of_point(column, row));
        return smoothstep(0.1 + 0.8 * hash_of_point(column, row), 0.01, distance) / (5 * distance);
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = place * conjugate(turn) + 2 * turn;
        Real light = 0;
        double layer = 0;
        for (int i = 0; i <= 10; ++i, layer += 0.1) {
            p *= cis(-6.28 * hash_of_number(layer));
            const Real depth = smoothstep(0, 1, fraction(Real(layer) - flight));
            light += depth * (1 - depth) * starlight(5 * depth * (p - offset_of_point(layer, 5 * layer) / 10));
        }
        return grey(light + glow * hash_of_point(double(p.x) + double(time), double(p.y) + double(time)));
    }
};

/// The curves in which nested spheres about the eye cut a rippled surface. Farther ones are darker.
template <class Real> struct DcLayers {
    KILN_VARIATION("dc_layers", from::jwildfire, (spheres, 8, .name = "N", .limits = truncated(1, 10)),
                   (tilt, 0.995, .name = "Amplitude", .limits = reals(0, 10)), KILN_UNUSED_SEED("seed", 10000),
                   (time, 0), (zoom, 8), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Matrix3<Real> view = rotation_about_y(-tau * tilt) * rotation_about_x(pi * tilt);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec3<Real> ray = view * Vec3<Real>{zoom * place, 1}, direction = ray / length(ray);
        Real brightness = 0;
        for (int radius = 1; radius <= int(spheres); ++radius) {
            const Vec3<Real> p = 4 * (radius * direction + vec3<Real>(0.13 * time, 0, 0));
            const Real off_surface = abs(sin(p.xy.x) * cos(p.xy.y) - sin(p.z));
            brightness = max(brightness, (1 - Real(radius) / 8) * smoothstep(0.25, 0.2, off_surface));
        }
        return grey(brightness);
    }
};

/// A flight through a lattice of glowing rods.
template <class Real> struct DcGrid3D {
    KILN_VARIATION("dc_grid3D", from::jwildfire, (zoom, 1, .limits = reals(0.01, 1000)),
                   KILN_UNUSED_SEED("Seed", 10000), (time, 200, .limits = reals(1, 1000)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Matrix3<Real> view = rotation_about_y(-0.021 * time) * rotation_about_x(0.021 * time);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const auto zigzag = [](Vec3<Real> v) { return fold(2 * each_fraction(v) - grey<Real>(1)); };
        const auto to_rod = [](Real u, Real v) { return length(Vec2<Real>{u, v}) / 0.8 - 0.05; };
        const Vec3<Real> ray = view * Vec3<Real>{zoom * place, 1}, direction = ray / length(ray);
        // Each part of `distances` and `glow` belongs to the rods along one axis.
        Vec3<Real> p = vec3<Real>(0, time / 10, 0), glow{};
        for (int steps_left = 30; steps_left > 0; --steps_left) {
            const Vec3<Real> in_cell = zigzag(zigzag(zigzag(p / 10)));
            const Vec3<Real> distances = vec3<Real>(to_rod(in_cell.xy.x, in_cell.xy.y), to_rod(in_cell.xy.y, in_cell.z),
                                                    to_rod(in_cell.z, in_cell.xy.x));
            const auto light = [steps_left](Real distance) { return steps_left / (distance + 0.1); };
            glow += vec3<Real>(light(distances.xy.x), light(distances.xy.y), light(distances.z));
            p += min(min_part(distances.xy), distances.z) * direction;
        }
        const auto exposed = [](Real light) { return light / (light + 10000); };
        return grey(exposed(glow.xy.x) + exposed(glow.xy.y) + exposed(glow.z));
    }
};

} // namespace kiln::variations
