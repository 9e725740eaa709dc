#pragma once
// Stamps of the fractals known as kalisets: the place is folded, inverted in a circle or sphere and moved, over and
// over. The maps are chaotic, so single precision changes their finest detail.

#include "variations/formulas/common/matrix.hpp"
#include "variations/formulas/stamps/shading.hpp"

namespace kiln::variations {

/// The map that dc_kaleidoscopic and dc_mandala iterate. The point that it ends on is the colour.
template <class Real> Vec3<Real> kaleidoscope_colour(Vec3<Real> p, int iterations, Real depth_shift) {
    for (int i = 0; i < iterations; ++i)
        p = swapped_yz(
            scaled(vec3<Real>(1.3, 0.999, 0.678), fold(fold(p) / dot(p, p) - vec3<Real>(1, 1.02, depth_shift))));
    return p;
}

template <class Real> struct DcKaleidoscopic {
    KILN_VARIATION("dc_kaleidoscopic", from::jwildfire, KILN_UNUSED_SEED("seed", 10000), (time, 0),
                   (sides, 8, .limits = truncated(2, 20)), (zoom, 1, .limits = reals(0, 1)),
                   (p1, 0, .limits = reals(0, 1)), (radial, 1, .limits = integers(0, 1)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Vec2<Real> turn = cis(time / 10);

    Vec3<Real> colour_of_zoomed(Vec2<Real> p) const {
        return kaleidoscope_colour<Real>({radial == 1 ? folded_into_wedge(p, pi / sides) * turn : p, zoom}, 44,
                                         0.4 * p1);
    }
    Vec3<Real> colour_at(Vec2<Real> place) const { return colour_of_zoomed(zoom * place); }
};

template <class Real> struct DcMandala {
    KILN_VARIATION("dc_mandala", from::jwildfire, (mX, 0.025), (mY, -0.001245675), (scale, 2),
                   (sides, 12, .limits = truncated()), (multiply, 1, .limits = truncated()),
                   (loops, 64, .limits = truncated()), (iR, 0, .limits = integers(0, 1)),
                   (iG, 0, .limits = integers(0, 1)), (iB, 1, .limits = integers(0, 1)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Real wedge_angle = pi / sides, iterations = limited(loops + 1, 0, 73);
    Vec3<Real> inverted_channels = vec3<Real>(iR, iG, iB);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> once = folded_into_wedge((5.5 - scale) * place, wedge_angle),
                         twice = folded_into_wedge(once, wedge_angle);
        Vec2<Real> p = mix(once, twice, cos(dot(once, twice)));
        if (multiply > 0) p += Vec2<Real>{mod(mod(p.x, multiply), -p.y), mod(mod(p.y, multiply), -p.x)};
        const Vec3<Real> colour = kaleidoscope_colour<Real>({p, mX * dot(once, twice)}, int(iterations), mY / pi);
        return colour + scaled(inverted_channels, grey<Real>(1) - 2 * colour);
    }
};

template <class Real> struct DcFractcolor {
    KILN_VARIATION("dc_fractcolor", from::jwildfire, KILN_UNUSED_SEED("randomize", 0), (time, 0),
                   (xpar, 0.5, .limits = reals(0, 1)), (ypar, 0.5, .limits = reals(0, 1)),
                   (iterations, 88, .name = "iters", .limits = truncated(), .at_most = 5000), (zoom, 1),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real depth = 1.5 - xpar + 0.04 * sin(time);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec3<Real> p{zoom * place, depth};
        for (int i = 0; i < int(iterations); ++i)
            p = swapped_yz(scaled(vec3<Real>(1.3, 1, 0.777), fold(p / dot(p, p) - vec3<Real>(1, 1, 0.3 * ypar))));
        return p;
    }
};

/// A slice through nested spheres, which turn with `time`.
template <class Real> struct DcApollonian {
    KILN_VARIATION("dc_apollonian", from::jwildfire, KILN_UNUSED_SEED("seed", 10000), (time, 0), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Matrix3<Real> turn =
        rotation_about_z(-time / 20 - 3) * rotation_about_y(-time / 20 - 2) * rotation_about_x(-time / 20 - 1);
    Real zoom = 4 + sin(0.3 * time) / 2, radius_squared = 1.2 + sin(time / 10) / 10;

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec3<Real> ones = grey<Real>(1);
        Vec3<Real> p = turn * Vec3<Real>{zoom * place, 0};
        for (int i = 0; i < 50; ++i) p = fold(radius_squared / dot(p, p) * (turn * p) - ones) - ones;
        return 0.5 * ones + 0.6 * each_sin(p);
    }
};

template <class Real> struct DcKaliset {
    KILN_VARIATION("dc_kaliset", from::jwildfire, KILN_UNUSED_SEED("Seed", 10000),
                   (time, 200, .limits = reals(1, 1000)), (zoom, 0.5, .limits = reals(0.01, 1000)),
                   (iterations, 60, .name = "N", .limits = truncated(1, 100)), (shiftX, -0.22, .limits = reals(-5, 5)),
                   (shiftY, -0.21, .limits = reals(-5, 5)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Vec2<Real> factor = (1 + time / 184) * Vec2<Real>{cos(7.2 * time / 603), sin(7.2 * time / 407.4)};

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = zoom * place;
        Real total = 0;
        for (int i = 0; i < int(iterations); ++i) {
            if (norm(p) > 1) p /= norm(p);
            total = 0.99 * total + norm(p);
            p = p * factor + Vec2<Real>{shiftX, shiftY};
        }
        return each_cos(total * vec3<Real>(0.5, 1, 2));
    }
};

template <class Real> struct DcKaliset2 {
    KILN_VARIATION("dc_kaliset2", from::jwildfire, KILN_UNUSED_SEED("seed", 5000),
                   (time, 85.5, .limits = reals(1, 1000)), (zoom, 20, .limits = reals(1, 1000)),
                   (iterations, 100, .name = "N", .limits = truncated(1, 100)),
                   (radius_squared, 1, .name = "radio", .limits = reals(0.1, 10)),
                   (shiftX, -0.356, .limits = reals(-1, 1)), (shiftY, 0.686, .limits = reals(-1, 1)),
                   (redF, 1.8, .limits = reals(0, 5)), (greenF, 1.9, .limits = reals(0, 5)),
                   (blueF, 2.2, .limits = reals(0, 5)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Vec2<Real> factor = from_polar(2 + 5 * shiftY, 6.283185307 * shiftX), shift{0, 2 + 2 * sin(0.03 * time)};
    Vec3<Real> rates = 500 / (iterations * radius_squared) * vec3<Real>(redF, greenF, blueF);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec2<Real> p = zoom * place;
        Real max_closeness = 0;
        for (int i = 0; i < int(iterations); ++i) {
            const bool is_outside = norm(p) > radius_squared;
            const Real closeness = is_outside ? radius_squared / norm(p) : norm(p);
            max_closeness = max(max_closeness, closeness);
            p = (is_outside ? closeness * p : p) * factor + shift;
        }
        return each_cos(square(max_closeness) * rates);
    }
};

/// The kaliset of the plane, turned a little in each round and with a shift that shrinks by `decay`.
template <class Real> Vec2<Real> turning_kaliset(Vec2<Real> p, int iterations, Same<Real> decay, Vec2<Real> turn) {
    Real shift = 0.5;
    for (int i = 0; i < iterations; ++i, shift *= decay) p = (fold(p) / norm(p) - in_both(shift)) * turn;
    return p;
}

template <class Real> struct DcRotations {
    KILN_VARIATION("dc_rotations", from::jwildfire, (levels, 20, .limits = truncated(1, 50)),
                   KILN_UNUSED_SEED("seed", 10000), (time, 0), (zoom, 4), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Vec2<Real> turn = cis(time / 10);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> p = turning_kaliset(zoom * place, int(levels), 0.955, turn);
        const Vec3<Real> colour = hue_colour(0.4 * time + (p * cis(-time - p.x / 20)).y / 10);
        return scaled(scaled(colour, colour), grey<Real>(3) - 2 * colour);
    }
};

/// Filaments like lightning, where an orbit drops suddenly toward the origin.
template <class Real> struct DcTesla {
    KILN_VARIATION("dc_tesla", from::jwildfire, (levels, 20, .limits = truncated(1, 25)),
                   (style, 10, .limits = reals(5, 100)), KILN_UNUSED_SEED("seed", 10000), (time, 0), (zoom, 4),
                   KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real sharpness = 20 + 0.03 * log(1e-6 + fraction(4500 * sin(10 * time))), decay = exp(-1 / style);
    Real radius_squared = exp2(abs(sin(time / 8)));
    Vec3<Real> shift = vec3<Real>(0.9, 0.23456 * abs(sin(time)), 1);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        Vec3<Real> p{zoom * place, 1};
        Real glow = 1.5, total = 0, share = 1, previous = 0;
        for (int level = 0; level < int(levels); ++level, share *= decay) {
            const Real squared = dot(p, p);
            if (level > 0) glow += share * exp(-sharpness * pow(squared / previous, 1.2));
            total += square(share);
            previous = squared;
            p = radius_squared / squared * fold(p) - shift;
        }
        return grey(6 * glow / total - 2);
    }
};

template <class Real> struct DcInversion {
    KILN_VARIATION("dc_inversion", from::jwildfire, KILN_UNUSED_SEED("seed", 10000), (time, 0),
                   (iterations, 50, .limits = truncated(0, 100)), (scaleX, 1.5, .limits = reals(1.1, 3)),
                   (scaleY, 1.5, .limits = reals(1.1, 3)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(1);
    Vec2<Real> shift{sin(0.123 * time) - 0.5, atan(0.0567 * time) - 0.5};
    Vec3<Real> tint = grey<Real>(1) + each_sin((2.1 + time / 40) * vec3<Real>(1.79, 1.345, 1.123));

    Vec3<Real> colour_at(Vec2<Real> p) const {
        Real size = 0, min_size = 10000;
        for (int i = 0; i < int(iterations); ++i) {
            p = in_both<Real>(0.5) - 0.81 / conjugate(Vec2<Real>{scaleX * abs(p.x), scaleY * p.y} + shift);
            const Real slant = cos(p.y / 1000);
            p.x += sin(p.x / 1000) / slant;
            p.y += sin(p.x / 1000) * slant;
            size = length(scaled(p, p));
            min_size = min(min_size, size);
        }
        const Real density = 11 * square(size) * (pow(3 * min_size * (1 - min_size), 5) + 0.14);
        return grey<Real>(1) - each_exp(-density / length(tint) * tint);
    }
};

/// Glowing tracks and rings like a circuit board's, averaged over `loops` nearby places. `glow` has no effect.
template <class Real> struct DcCircuits {
    KILN_VARIATION("dc_circuits", from::jwildfire, KILN_UNUSED_SEED("Seed", 1000000), (time, 0), (rate, 0.8),
                   (intensity, 0.9), (focus, 1.5), (pulse, 10), (glow, 2), (loops, 15), (zoom, 1),
                   KILN_STAMP_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    KILN_TABLE(copy_table, inputs.palette);
    Real pixels = 1000, clock = time * rate / 100 - (time * rate / 100 > 6 * rate ? 8 * rate : 0);
    Real shift = clock < 4 * rate ? 2 * rate + clock : 8 * rate - clock, magnification = 1.05 - zoom;
    Vec2<Real> turn = cis(-shift), centre = swapped(cis(cos(pi * shift) + sin(pi * shift + shift))) / pi;
    Real blur = magnification * (zoom * focus + shift / 4) / (4 * pixels);
    Real samples = limited(floor(loops), 0, 23) + 1,
         iterations = limited(floor(loops / 4 + floor(5 * zoom)), 0, 10) + 1;

    /// JWildfire never clears its sum of brightness, so a part of each call's is carried into the next. It starts
    /// at 92.7.
    struct Memory {
        Real change_in_brightness;
    };
    /// How near an orbit comes to the tracks and to the origin, and the round, from 1, in which it is nearest the
    /// tracks.
    struct Approach {
        Real to_track = 1000, to_origin = 1000, round = 1;
    };

    Approach approach_of(Vec2<Real> p) const {
        Approach nearest;
        for (int i = 1; i <= int(iterations); ++i) {
            p = fold(p) / clamp(norm(p), 0.1, 0.5) - in_both(shift);
            const Real radius = length(p), to_track = min(max(abs(min_part(p)), 0.25 - radius), abs(radius - 0.25));
            if (to_track <= nearest.to_track) {
                nearest.to_track = to_track;
                nearest.round = i;
            }
            nearest.to_origin = min(nearest.to_origin, radius / 10);
        }
        return nearest;
    }
    Vec3<Real> colour_at(Vec2<Real> place, Memory& memory) const {
        const Vec2<Real> start = magnification * (place * turn - centre);
        const Real spacing = blur * rsqrt(1 - norm(place) / 100);
        Real brightness = 92.7 + memory.change_in_brightness, ring = 0;
        Approach last;
        for (int sample = 0; sample < int(samples); ++sample) {
            const int column = sample / 6, row = sample % 6;
            last = approach_of(start + spacing * Vec2<Real>{Real(column), Real(row)});
            const Real reach = intensity * zoom * last.round;
            ring = pow(max(reach - last.to_origin, 0) / reach, 6);
            brightness += max(pow(max(reach - last.to_track, 0) / reach, 0.25), ring);
        }
        brightness /= floor(loops);
        memory.change_in_brightness = brightness - 92.7;

        const Vec3<Real> blue = vec3<Real>(0.55, 0.85, (last.round + 1) / 10), orange = vec3<Real>(1, 0.7, 0.3);
        const Real flicker = 0.4 + fraction(last.round / 9 - shift * pulse + 2 * last.to_origin);
        const Vec3<Real> colour =
            (flicker / length(blue) * blue + 3 * ring * (10 - last.round) * orange) / floor(loops);
        return (1 - length(place)) * scaled(mix(grey<Real>(0.15), colour, brightness), vec3<Real>(1.2, 1.1, 1));
    }
    void apply(Stage, XformState<Real>& state, auto& random, Memory& memory, Table palette) const {
        const Vec2<Real> place = stamp_place(*this, 1, state, random);
        paint_stamp(*this, place, colour_at(place, memory), palette, state);
    }
};

} // namespace kiln::variations
