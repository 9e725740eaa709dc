#pragma once
// Surfaces and clouds that are drawn at a random place.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// Fills a triangle in space evenly.
template <class Real> struct Triangle {
    KILN_VARIATION("triangle", from::jwildfire, (x1, -0.2), (y1, -0.1), (z1, 0), (x2, 0.2), (y2, -0.1), (z2, 0),
                   (x3, 0.2), (y3, 0.1), (z3, 0));
    KILN_TRAITS(trait::overwrites_all);

    Vec3<Real> operator()(Vec3<Real>, auto& random) const {
        const Vec3<Real> on_far_side = mix(vec3<Real>(x2, y2, z2), vec3<Real>(x3, y3, z3), random.uniform());
        return weight * mix(vec3<Real>(x1, y1, z1), on_far_side, sqrt(random.uniform()));
    }
};

/// Blurs away from a centre, the more the farther the point is. `r` adds a blur in all directions.
template <class Real> struct Exblur {
    KILN_VARIATION("exblur", from::jwildfire, (power, 0.5, .name = "dist"), (scatter, 0.25, .name = "r"), (x_origin, 0),
                   (y_origin, 0), (z_origin, 0));
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Vec3<Real> offset = p - vec3<Real>(x_origin, -y_origin, z_origin);
        const Real squared = dot(offset, offset), latitude = tau * random.uniform();
        const Vec3<Real> shake{from_polar(sin(latitude), tau * random.uniform()), cos(latitude)};
        return weight * random.bell() * pow(squared, power) * (rsqrt(squared + tiny) * offset + scatter * shake);
    }
};

/// Draws rings like those that a drop makes on water.
template <class Real> struct WaveblurWf {
    KILN_VARIATION("waveblur_wf", from::jwildfire, (count, 5, .limits = integers(1)), (phase, 0, .kind = Kind::angle),
                   (amplitude_z, 0.5), (damping_z, 0, .limits = reals(0)), (direct_color, 0, .limits = integers(0, 1)),
                   (color_scale, 0.5), (color_offset, 0));
    KILN_TRAITS(trait::writes_colour);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Real level = 1 - 2 * random.uniform(), ring = trunc(count * random.uniform()) + 1;
        const Real radius = weight * (acos(random_sign(random) * level) - pi * ring + phase) / (pi * count);
        if (direct_color == 1) state.colour = clamp(color_scale * acos(level) + color_offset, 0, 1);
        state.write(stage, Vec3<Real>{from_polar(radius, tau * random.uniform()),
                                      weight * amplitude_z * (cos(level) - 0.5) * exp(damping_z * radius)});
    }
};

/// Fills the heart into which xheart maps a square.
template <class Real> struct XheartBlurWf {
    KILN_VARIATION("xheart_blur_wf", from::jwildfire, (angle, 0), (ratio, 0));
    KILN_TRAITS(trait::flat);
    Vec2<Real> axes{4, 6 + 2 * ratio}, turn = cis(pi * (2 + angle) / 8);

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Vec2<Real> p = Vec2<Real>{2, 2} - 4 * random_pair(random),
                         in_ellipse = scaled(p, axes) / (norm(p) + 4) * turn;
        return weight * (in_ellipse.x > 0 ? in_ellipse : conjugate(in_ellipse));
    }
};

/// A tube that narrows as it winds up around the z axis.
template <class Real> struct Seashell3D {
    KILN_VARIATION("seashell3D", from::jwildfire, (final_radius, 0.25), (height, 3.5), (inner_radius, 0.4),
                   (turns, 3, .name = "nSpirals", .limits = truncated()));

    Vec3<Real> operator()(Vec3<Real>, auto& random) const {
        const Real along = random.uniform(), tube_radius = final_radius * (1 - along);
        const Vec2<Real> section = from_polar(tube_radius, tau * random.uniform());
        return weight * Vec3<Real>{from_polar(inner_radius + tube_radius + section.x, tau * turns * along),
                                   height * along + section.y};
    }
};

/// A board whose squares lie at two heights, with walls between them.
template <class Real> struct CheckerboardWf {
    KILN_VARIATION("checkerboard_wf", from::jwildfire, (position, 3), (size, 10),
                   (axis, 2, .kind = Kind::mode, .limits = integers(0, 2)), (checker_size, 0.1), (displ_amount, 0.05),
                   (checker_color1, 0.25, .limits = reals(0, 1)), (checker_color2, 0.75, .limits = reals(0, 1)),
                   (side_color, 0.5, .limits = reals(0, 1)), (with_sides, 1, .limits = integers(0, 1)));
    KILN_TRAITS(trait::writes_colour);
    Real squares = round(1 / checker_size), walls = squares * checker_size >= 1 ? squares : squares + 1;
    Real wall_share = with_sides == 1 && walls > 1 ? 4 * displ_amount / (1 + 4 * displ_amount) : 0;

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        Vec2<Real> place = random_pair(random);
        Real lift;
        if (random.uniform() < wall_share) {
            place.x = checker_size * trunc(walls * place.x);
            if (random.coin()) place = swapped(place);
            lift = random.uniform();
            state.colour = side_color;
        } else {
            const bool is_low = is_odd(floor(place.x / checker_size) + floor(place.y / checker_size));
            lift = is_low ? 0 : 1;
            state.colour = is_low ? checker_color2 : checker_color1;
        }
        const Real u = size * (place.x - 0.5), v = size * (place.y - 0.5),
                   height = position + size * displ_amount * lift;
        state.write(stage, weight * (axis == 0   ? vec3<Real>(u, v, height)
                                     : axis == 1 ? vec3<Real>(height, u, v)
                                                 : vec3<Real>(v, height, u)));
    }
};

} // namespace kiln::variations
