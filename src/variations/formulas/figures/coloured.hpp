#pragma once
// Figures that set the colour coordinate from the part of them on which a point lands.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/common/simplex.hpp"
#include "variations/formulas/core/colour.hpp"

namespace kiln::variations {

/// Draws the faces of a cube, each in its own colour.
template <class Real> struct DcCube {
    KILN_VARIATION("dc_cube", from::both, (c1, 0, .jwildfire = {0.1}), (c2, 0, .jwildfire = {0.2}),
                   (c3, 0, .jwildfire = {0.3}), (c4, 0, .jwildfire = {0.4}), (c5, 0, .jwildfire = {0.5}),
                   (c6, 0, .jwildfire = {0.6}), (x, 1), (y, 1), (z, 1));
    KILN_TRAITS(trait::writes_colour | trait::displaces);
    Real face_colours[6] = {c1, c2, c3, c4, c5, c6};

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const int face = random_below(random, 6), axis = face / 2;
        const Real side = face % 2 == 0 ? -1 : 1;
        const auto [u, v] = 2 * random_pair(random) - Vec2<Real>{1, 1};
        const Vec3<Real> unit = axis == 0   ? vec3<Real>(side, u, v)
                                : axis == 1 ? vec3<Real>(u, side, v)
                                            : vec3<Real>(u, v, side);
        const Vec3<Real> value = weight * scaled(vec3<Real>(x, y, z), unit);
        state.colour = clamp(face_colours[face], 0, 1);
        state.write(stage, stage == Stage::regular ? value : state.input_of(stage) + value);
    }
};

/// The xform's affine as dc_carpet and dc_triangle read it. Fractorium takes the coefficients in the wrong order.
template <class Real> Affine<Real> affine_as_read(Affine<Real> affine, Context<Real> context) {
    return context.jwildfire() ? affine : Affine<Real>{affine.a, affine.b, affine.e, affine.c, affine.d, affine.f};
}

/// Copies the point to the four corners of a square, and colours the two diagonals differently.
template <class Real> struct DcCarpet {
    KILN_VARIATION("dc_carpet", from::both, (contrast, 0, .name = "origin", .jwildfire = {1}));
    KILN_TRAITS(trait::writes_colour | trait::flat);
    Affine<Real> affine;
    Context<Real> context;
    Affine<Real> map = affine_as_read(affine, context);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> corner{Real(random_sign(random)), Real(random_sign(random))};
        const Real shift = contrast / 5;
        state.colour =
            fraction(abs(corner.x == corner.y ? state.colour / 2 : state.colour * (1 + shift) / 2 + shift - 1));
        state.write(stage, weight * map(state.input_of(stage).xy + corner));
    }
};

/// Pushes the point into the triangle of the xform's affine, and colours it by its place there.
template <class Real> struct DcTriangle {
    KILN_VARIATION("dc_triangle", from::both, (scatter_area, 0, .limits = reals(-1, 1)),
                   (zero_edges, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::writes_colour | trait::flat);
    Affine<Real> affine;
    Context<Real> context;
    Affine<Real> map = affine_as_read(affine, context);
    Vec2<Real> corner{map.c, map.f}, first_edge{map.a, map.b}, second_edge{-map.d, -map.e};

    // A place is the pair of multiples of the two edges that leads to a point.
    static bool is_beyond_third_edge(Vec2<Real> place) { return place.x + place.y > 1; }
    static Vec2<Real> onto_third_edge(Vec2<Real> place) {
        const Real larger = min(max(place.x, place.y), 1);
        return place.x > place.y ? Vec2<Real>{larger, 1 - larger} : Vec2<Real>{1 - larger, larger};
    }
    static Vec2<Real> clamped(Vec2<Real> place, Real low) { return {clamp(place.x, low, 1), clamp(place.y, low, 1)}; }
    Vec2<Real> scattered(Vec2<Real> place, Real direction, auto& random) const {
        const Vec2<Real> moved = clamped(place + direction * scatter_area * random_pair(random), -1);
        return is_beyond_third_edge(moved) && scatter_area > 0 ? onto_third_edge(moved) : moved;
    }
    /// JWildfire scatters the points that were inside the triangle, and Fractorium those that were not.
    Vec2<Real> pushed_in(Vec2<Real> place, auto& random) const {
        const bool is_beyond = is_beyond_third_edge(place);
        if (!is_beyond && !(place.x < 0) && !(place.y < 0))
            return context.jwildfire() ? scattered(place, 1, random) : place;
        if (zero_edges == 1) return {};
        const Vec2<Real> on_edge = is_beyond ? onto_third_edge(place) : clamped(place, 0);
        return context.jwildfire() ? on_edge : scattered(on_edge, is_beyond ? -1 : 1, random);
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec3<Real> p = state.input_of(stage);
        const Vec2<Real> offset = p.xy - corner, areas{perp_dot(offset, second_edge), perp_dot(first_edge, offset)};
        const Vec2<Real> place = pushed_in(areas / perp_dot(first_edge, second_edge), random);
        state.colour = fraction(abs(place.x + place.y));
        state.write(stage, weight * Vec3<Real>{corner + place.x * first_edge + place.y * second_edge, p.z});
    }
};

/// Like dc_cylinder, but the blur multiplies y.
template <class Real> struct DcCylinder2 {
    KILN_VARIATION("dc_cylinder2", from::jwildfire, (offset, 0), (angle, 0, .kind = Kind::angle), (scale, 0.5),
                   (x, 0.125), (y, 0.125), (blur, 1));
    KILN_TRAITS(trait::writes_colour);
    ColourRamp<Real> ramp{offset, angle, scale};

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Real spread = blur * random.bell();
        const Vec2<Real> shake = from_polar(spread, tau * random.uniform());
        const Vec2<Real> value{weight * x * sin(p.x + shake.y), spread * y * p.y};
        state.colour = ramp(state.sum + value);
        state.write(stage, Vec3<Real>{value, weight * cos(p.x + shake.x)});
    }
};

/// Draws a square, a disc or a blur where simplex noise lies in a chosen range, and colours it by the noise.
template <class Real> struct DcPerlin {
    KILN_VARIATION("dc_perlin", from::both, (shape, 0, .kind = Kind::mode, .limits = integers(0, 2)),
                   (map, 0, .kind = Kind::mode, .limits = integers(0, 5)), (select_centre, 0, .limits = reals(-1, 1)),
                   (select_range, 1, .limits = reals(0.1, 2)), (centre, 0.25), (range, 0.25), (edge, 0), (scale, 1),
                   (octaves, 2, .limits = integers(1, 5)), (amps, 2), (freqs, 2), (z, 0),
                   (select_bailout, 10, .limits = integers(2, 1000)),
                   (color_only, 0, .limits = integers(0, 1), .jwildfire = {.is_extra = true}));
    KILN_TRAITS(trait::writes_colour | trait::flat);
    Context<Real> context;
    Real min_level = select_centre - select_range < -2 ? -3 : min(select_centre - select_range, 0.75);
    Real max_level = max(select_centre + select_range, -0.75);
    /// Fractorium stretches x twice for each octave, and z not at all.
    Vec3<Real> octave_stretch =
        context.jwildfire() ? vec3<Real>(freqs, freqs, freqs) : vec3<Real>(square(freqs), freqs, 1);

    Vec2<Real> candidate(Vec2<Real> p, auto& random) const {
        if (weight == 0) return p;
        if (shape == 0) return (1 + edge) * ((color_only == 1 ? p : random_pair(random)) - Vec2<Real>{0.5, 0.5});
        const Real diameter = shape == 1 ? sqrt(random.uniform()) : random.uniform();
        return from_polar((1 + edge) * diameter / 2, tau * random.uniform());
    }
    /// How far a point lies in the border, where the shape frays. JWildfire's square frays on two sides only.
    Real fraying(Vec2<Real> point) const {
        const Real farther = abs(point.x) > abs(point.y) ? point.x : point.y;
        const Real reach = shape != 0 ? 2 * length(point) : context.jwildfire() ? farther : abs(farther);
        return reach > 1 - edge ? (reach - 1 + edge) / nonzero(2 * edge) : 0;
    }
    /// Maps 1 to 3 invert the plane, and maps 4 and 5 lift it onto a ball.
    Vec3<Real> noise_position(Vec2<Real> point) const {
        const Real squared = norm(point);
        if (map >= 4) return scale * Vec3<Real>{point, z + (map - 3) * sqrt(abs(0.25 - squared))};
        return scale * Vec3<Real>{map == 0 ? point
                                           : point / nonzero(squared + (map == 1   ? 0
                                                                        : map == 2 ? 0.5
                                                                                   : 0.25)),
                                  z};
    }
    Real noise_at(Vec2<Real> point) const {
        Vec3<Real> position = noise_position(point);
        Real sum = 0, divisor = 1;
        for (int octave = 0; octave < int(octaves); ++octave) {
            sum += simplex_noise(position) / nonzero(divisor);
            position = scaled(position, octave_stretch);
            divisor *= amps;
        }
        return sum;
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        Vec2<Real> point{};
        Real noise = 0;
        for (int attempt = 0; attempt <= int(select_bailout); ++attempt) {
            point = candidate(state.input_of(stage).xy, random);
            noise = noise_at(point);
            const Real fray = fraying(point), level = noise * (1 + 20 * square(fray)) + (noise > 0 ? 2 : -2) * fray;
            if (level >= min_level && level <= max_level) break;
        }
        state.colour = fraction(centre + range * noise);
        state.write(stage, weight * point);
    }
};

} // namespace kiln::variations
