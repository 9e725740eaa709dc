#pragma once
// Stamps of random textures.

#include "variations/formulas/stamps/shading.hpp"

namespace kiln::variations {

/// Voronoi cells, white with rounded black joints.
template <class Real> struct DcWorley {
    KILN_VARIATION("dc_worley", from::jwildfire, (zoom, 7, .limits = reals(0.1, 50)),
                   (pattern, 70, .limits = reals(0.1, 100)), (distort, 1, .limits = reals(0, 1)),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Exact<Real> per_row = exactly(100 / pattern);

    Vec2<Real> site_of(Vec2<Real> cell) const {
        const Real hash = sine_hash(hash_key(cell, 1, per_row()), 10000);
        return cell + in_both<Real>(0.3) + 0.75 * distort * Vec2<Real>{hash, fraction(hash + 0.34)};
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> p = zoom * place;
        Real nearest = 1e9, second = 1e9, third = 1e9;
        for (int up = -2; up <= 0; ++up) {
            for (int across = -2; across <= 0; ++across) {
                const Real distance = length(site_of({ceil(p.x) + across, ceil(p.y) + up}) - p);
                // As in JWildfire, a new nearest site makes the old one both second and third.
                third = distance < nearest ? nearest : clamp(distance, second, third);
                second = clamp(distance, nearest, second);
                nearest = min(distance, nearest);
            }
        }
        const Real gap = second - nearest;
        return grey(20 * gap / (gap / (third - nearest) + 1) - 2);
    }
};

/// Cells of random greys. `deltaX` runs from squares to Voronoi cells, and `deltaY` from sharp edges to smooth noise.
template <class Real> struct DcVoronoise {
    KILN_VARIATION("dc_voronoise", from::jwildfire, (zoom, 8), (jitter, 0.5, .name = "deltaX", .limits = reals(0, 1)),
                   (smoothness, 0.5, .name = "deltaY", .limits = reals(0, 1)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real sharpness = 1 + 63 * pow(1 - smoothness, 4);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> p = zoom * place;
        // The shares are in double precision because powers of up to 64 would underflow a float.
        double total = 0, total_share = 0;
        for (int up = -2; up <= 2; ++up) {
            for (int across = -2; across <= 2; ++across) {
                const Vec2<Real> cell{floor(p.x) + across, floor(p.y) + up};
                const Vec2<Real> offset{sine_hash(hash_key(cell, 127.1, 311.7)),
                                        sine_hash(hash_key(cell, 269.5, 183.3))};
                const Real closeness = smoothstep(1.414, 0, length(cell + jitter * offset - p));
                if (closeness == 0) continue;
                const double share = pow(double(closeness), double(sharpness));
                total += share * sine_hash(hash_key(cell, 419.2, 371.9));
                total_share += share;
            }
        }
        return grey<Real>(total / total_share);
    }
};

/// Clouds, stirred by a street of 30 vortices.
template <class Real> struct DcVortex {
    KILN_VARIATION("dc_vortex", from::jwildfire, KILN_UNUSED_SEED("randomize", 0), (time, 0),
                   (steps, 10, .name = "flowStrength", .limits = truncated(1, 15)),
                   (frequency, 5, .name = "Blending", .limits = reals(1, 5)), (zoom, 1), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real first_vortex = mod(time, 10) - 20;

    Vec2<Real> flow(Vec2<Real> p) const {
        Vec2<Real> velocity{};
        Real side = 1;
        for (int vortex = 0; vortex < 30; ++vortex, side = -side) {
            const Vec2<Real> offset = p - Vec2<Real>{first_vortex + vortex, 0.6 * side};
            velocity += side / (4 * norm(offset) + 0.2) * times_i(offset);
        }
        return velocity;
    }
    static Real noise(Vec2<Real> p) {
        const Vec2<Real> blend{smoothstep(0, 1, fraction(p.x)), smoothstep(0, 1, fraction(p.y))};
        return value_noise(each_floor(p), blend,
                           [](Vec2<Real> corner) { return Real(sine_hash(hash_key(corner, 1, 57), 43758.54)); });
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = zoom * place;
        for (int step = 0; step < int(steps); ++step) p -= 0.03 * flow(4 * p);
        Real cloud = 0;
        KILN_NO_UNROLL
        for (int octave = 1; octave <= 32; octave *= 2)
            cloud += noise(octave * (frequency * p - time / 10)) / (2 * octave);
        return grey(cloud);
    }
};

/// Noise that is displaced by noise, three times over, and lit like molten metal.
template <class Real> struct DcWarping {
    KILN_VARIATION("dc_warping", from::jwildfire, KILN_UNUSED_SEED("randomize", 0), (zoom, 1), (shift, 0, .name = "x0"),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);

    static Real noise(Vec2<Real> p) {
        const Vec2<Real> within = each_fraction(p);
        return value_noise(each_floor(p), scaled(within, scaled(within, within)), [](Vec2<Real> corner) {
            return Real(2 * sine_hash(hash_key(corner, 127.1, 311.7), 43758.5453123) - 1);
        });
    }
    /// Four octaves of noise. A place needs 21 of these, so the function is not inlined.
    static KILN_HD_OUTLINED Real clouds(Vec2<Real> p) {
        const Vec2<Real> turn{0.8, 0.6}, second = 2.02 * p * turn, third = 2.03 * second * turn;
        return (8 * noise(p) + 4 * noise(second) + 2 * noise(third) + noise(2.01 * third * turn)) / 15;
    }
    static Vec3<Real> surface_colour(Vec2<Real> p) {
        const auto drift = [](Vec2<Real> at) { return Vec2<Real>{clouds(at), clouds(swapped(at))}; };
        const Vec2<Real> warp = drift(p + drift(2 * (p + drift(4 * p))));
        const Vec3<Real> red = vec3<Real>(0.5, 0, 0), gold = vec3<Real>(1, 0.75, 0.35), night = vec3<Real>(0, 0, 0.02);
        return mix(mix(red, gold, smoothstep(-1, 1, clouds(p))), night, smoothstep(-0.8, 0.8, warp.x - warp.y));
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> p = 0.7 * (zoom * place + in_both(shift));
        const Vec3<Real> colour = surface_colour(p);
        const auto rise = [&](Vec2<Real> step) { return dot(surface_colour(p + step) - colour, grey<Real>(0.333)); };
        const Vec2<Real> slope{rise({0.00315, 0}), rise({0, 0.00315})};
        const Real flatness = 0.0045 / length(Vec3<Real>{slope, 0.0045});
        const Vec3<Real> lit = colour + 8 * abs(slope.x + slope.y) * vec3<Real>(1, 0.7, 0.6);
        const Real vignette = pow((1 - square(place.x)) * (1 - square(place.y)), 0.1);
        return vignette * ((1 + square(flatness) / 5) * lit + grey(flatness * square(flatness) / 20));
    }
};

#ifdef KILN_CATALOG
/// The x and y of the 100 centres of dc_gabornoise.
inline std::vector<float> gabor_centres(double time) {
    std::vector<float> centres;
    for (int i = 0; i < 100; ++i) {
        const auto hash = [i](double factor) { return 60 * sine_hash(factor * i, 43141.59265) - 30; };
        const double first = hash(63.31), second = hash(395.467), swing = cos(hash(1) * time / 100) * (first + second);
        centres.insert(centres.end(), {float(swing + 33 * second), float(swing + 11 * first)});
    }
    return centres;
}

/// The x, y and sense of each of the 50 whorls of dc_fingerprint, and then the x and y of its centre.
inline std::vector<float> fingerprint_whorls(double time) {
    const auto hash = [](Vec2<double> p) {
        return Vec2<double>{2 * sine_hash(hash_key(p, 63.31, 127.63), 43141.59265) - 1,
                            2 * sine_hash(hash_key(p, 395.467, 213.799), 43141.59265) - 1};
    };
    std::vector<float> numbers;
    Vec2<double> whorl{floor(7 * time), 0};
    for (int i = 0; i < 50; ++i) {
        const double sense = sign(whorl.x);
        whorl = scaled(hash(whorl), {15, 20});
        numbers.insert(numbers.end(), {float(whorl.x), float(whorl.y), float(sense)});
    }
    const Vec2<double> centre = -fold(hash(whorl));
    numbers.insert(numbers.end(), {float(centre.x), float(centre.y)});
    return numbers;
}
#endif

/// Colours by the sum of the bearings from 100 random centres, which gives swirling bands.
template <class Real> struct DcGabornoise {
    KILN_VARIATION("dc_gabornoise", from::jwildfire, KILN_UNUSED_SEED("seed", 10000), (time, 0),
                   (zoom, 20, .limits = reals(1, 100)), KILN_STAMP_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    KILN_TABLE(followed_by_palette, gabor_centres(time), inputs.palette);

    Vec3<Real> colour_at(Vec2<Real> place, Table centres) const {
        const Vec2<Real> p = 45 * zoom * Vec2<Real>{abs(place.x), place.y};
        Real phase = 0;
        for (int at = 0; at < 200; at += 2)
            phase += diamond_angle(swapped(p - Vec2<Real>{centres[at], centres[at + 1]}));
        return pastel_colour(phase);
    }
    void apply(Stage, XformState<Real>& state, auto& random, Table table) const {
        const Vec2<Real> place = stamp_place(*this, 0.5, state, random);
        paint_stamp(*this, place, colour_at(place, table), table, state);
    }
};

/// Concentric ridges in an oval, which fork at 50 random whorls.
template <class Real> struct DcFingerprint {
    KILN_VARIATION("dc_fingerprint", from::jwildfire, (zoom, 50, .limits = reals(1, 100)),
                   KILN_UNUSED_SEED("seed", 10000), (time, 0), (width, 0.8, .limits = reals(0, 1)),
                   KILN_STAMP_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    KILN_TABLE(followed_by_palette, fingerprint_whorls(time), inputs.palette);

    VariationNotes notes() const {
        return {.warning =
                    "dc_fingerprint's ridges may fork elsewhere than in JWildfire, whose sines round differently"};
    }
    Vec3<Real> colour_at(Vec2<Real> place, Table whorls) const {
        const Vec2<Real> p = zoom * place, from_centre = p - Vec2<Real>{whorls[150], whorls[151]};
        Real angles = diamond_angle(from_centre);
        for (int at = 0; at < 150; at += 3)
            angles += whorls[at + 2] * diamond_angle(swapped(p - Vec2<Real>{whorls[at], whorls[at + 1]}));
        const Real across_ridge = mod(length(from_centre) + 0.319 * angles, 2);
        const Real groove = width * (1 - smoothstep(9, 10, length(scaled(p, {0.7, 0.5})))), edge = min(groove, 0.3);
        return grey((1 - smoothstep(2 - edge, 2, across_ridge)) * smoothstep(groove, groove + edge, across_ridge));
    }
    void apply(Stage, XformState<Real>& state, auto& random, Table table) const {
        const Vec2<Real> place = stamp_place(*this, 0.5, state, random);
        paint_stamp(*this, place, colour_at(place, table), table, state);
    }
};

} // namespace kiln::variations
