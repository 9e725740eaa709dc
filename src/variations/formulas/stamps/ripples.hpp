#pragma once
// Stamps made of sine waves.

#include "variations/formulas/stamps/shading.hpp"

namespace kiln::variations {

/// Rings about the origin, dented by a grid. It replaces the sum's x and y, and carries z as a flat variation does.
template <class Real> struct DcPortal {
    KILN_VARIATION("dc_portal", from::jwildfire, KILN_UNUSED_SEED("seed", 1000), (time, 0), (waves, 5), (zoom, 15),
                   KILN_STAMP_PARAMETERS);
    KILN_TRAITS(stamp_traits);
    KILN_TABLE(copy_table, inputs.palette);
    Context<Real> context;
    Real depth_gain = context.preserves_z() ? weight : 0;

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> p = zoom * place;
        const Real wave = 3 * sin((1000 + time) * (1 + sqrt(length(p)) / waves + cos(p.x) * cos(p.y) / 8));
        return wave > 0 ? vec3<Real>(wave - 1, wave - 1.5, wave - 2) : grey(-wave - 1.5);
    }
    void apply(Stage, XformState<Real>& state, auto& random, Table palette) const {
        const Vec2<Real> place = stamp_place(*this, 0.5, state, random);
        const Real carried_z = depth_gain * state.input_z;
        state.sum = {};
        paint_stamp(*this, place, colour_at(place), palette, state);
        state.sum_z += carried_z;
    }
};

/// Poured paint: stripes that ever finer waves have dragged about, a little further for each of red, green and blue.
template <class Real> struct DcAcrilic {
    KILN_VARIATION("dc_acrilic", from::jwildfire, KILN_UNUSED_SEED("seed", 10000), (time, 0), (zoom, 0.7),
                   (steps, 10, .limits = integers(3, 100)), (p1, 12, .limits = reals(1, 100)),
                   (p2, 12, .limits = reals(1, 100)), (p3, 12, .limits = reals(1, 100)),
                   (p4, 12, .limits = reals(1, 100)), (p5, 75, .limits = reals(1, 100)),
                   (p6, 75, .limits = reals(1, 100)), (redf, 1, .limits = reals(0, 5)),
                   (greenf, 1, .limits = reals(0, 5)), (bluef, 1, .limits = reals(0, 5)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real phase = mod(time, tau);

    Vec2<Real> dragged(Vec2<Real> p, int channel) const {
        const Real x_phase = phase + cos(time / p2 + channel), y_phase = phase + sin(time / p4 + channel);
        for (int wave = 1; wave < int(steps); ++wave) {
            p.x += sin(wave * p1 * p.y + x_phase) / (10 * (wave + channel));
            p.y += cos(wave * p3 * p.x + y_phase) / (10 * (wave + channel));
        }
        return p;
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        const auto stripes = [&](Vec2<Real> p) { return sin(p5 * square(p.x)) + sin(p6 * square(p.y)); };
        const Vec2<Real> red = dragged(zoom * place, 0), green = dragged(red, 1), blue = dragged(green, 2);
        return each_cos(vec3<Real>(redf * stripes(red), greenf * stripes(green), bluef * stripes(blue)));
    }
};

/// The net of light on the bottom of a pool.
template <class Real> struct DcTurbulence {
    KILN_VARIATION("dc_turbulence", from::jwildfire, KILN_UNUSED_SEED("seed", 10000),
                   (time, 1, .limits = reals(1, 1000)), (zoom, 8),
                   (levels, 3, .name = "level", .limits = truncated(1, 5)), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);

    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> start = zoom * place - in_both<Real>(20);
        Vec2<Real> p = start;
        Real total = 1;
        for (int level = 1; level <= int(levels); ++level) {
            const Real t = time * (1 - Real(3) / level);
            p = start + Vec2<Real>{cos(t - p.x) + sin(t + p.y), sin(t - p.y) + cos(t + p.x)};
            total += 20 / length(Vec2<Real>{start.x / sin(p.x + t), start.y / cos(p.y + t)});
        }
        return grey(square(square(1.5 - sqrt(total / levels))));
    }
};

/// The contour lines of three rings of ten blobs, which turn against each other with `time`.
template <class Real> struct DcGlypho {
    KILN_VARIATION("dc_glypho", from::jwildfire, (zoom, 7, .limits = reals(0.1, 50)), KILN_UNUSED_SEED("seed", 10000),
                   (time, 0), (blob_radius, 0.115, .name = "f1"), (black_share, 0.75, .name = "f2"),
                   (contours, 1.5, .name = "f3"), KILN_STAMP_PARAMETERS);
    KILN_STAMP(0.5);
    Real spin = mod(0.3 * time, tau);
    Vec2<Real> step = cis(pi / 5);

    Real ring_height(Vec2<Real> p, Real shrink, Real angle) const {
        Vec2<Real> blob = from_polar(0.4, 0.0001 + pi / 10 * shrink + angle);
        Real height = 0;
        for (int i = 0; i < 10; ++i, blob *= step)
            height += smoothstep(blob_radius * shrink, 0, length(shrink * p + blob));
        return height;
    }
    Vec3<Real> colour_at(Vec2<Real> place) const {
        const Vec2<Real> p = zoom * place;
        const Real height = ring_height(p, 1, spin) + ring_height(p, 1.5, -spin) + ring_height(p, 2, spin);
        return grey<Real>(fraction(square(contours) * height) >= black_share);
    }
};

} // namespace kiln::variations
