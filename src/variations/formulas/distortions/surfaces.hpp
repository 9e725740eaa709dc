#pragma once
// Variations that wrap the plane, or space, onto a surface.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

/// Rolls the plane into a cylinder about the y axis.
template <class Real> struct CylinderApo {
    KILN_VARIATION("cylinder_apo", from::jwildfire);

    Vec3<Real> operator()(Vec3<Real> p) const { return weight * vec3<Real>(sin(p.xy.x), p.xy.y, cos(p.xy.x)); }
};

/// Inverts in the unit sphere, with any power of the distance.
template <class Real> struct Spherical3DWf {
    KILN_VARIATION("spherical3D_wf", from::jwildfire, (invert, 0, .kind = Kind::toggle, .limits = integers()),
                   (exponent, 2));
    KILN_TRAITS(trait::reads_z);
    Real gain = invert == 0 ? weight : -weight;

    Vec3<Real> operator()(Vec3<Real> p) const { return gain * min(pow(dot(p, p), -exponent / 2), huge) * p; }
};

/// Inverts in an ellipsoid. As in JWildfire, the parameter `x` scales z too, and `z` has no effect.
template <class Real> struct Sph3D {
    KILN_VARIATION("sph3D", from::jwildfire, (x, 0.75), (y, 1), (z, 0.5));
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return weight / norm_plus(scaled(p, vec3<Real>(x, y, x)), Real(tiny)) * p;
    }
};

/// Wraps the plane onto a sphere as bubble does, and onto its mirror image in z.
template <class Real> struct BubbleWf {
    KILN_VARIATION("bubble_wf", from::jwildfire);

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real shrink = 4 / (norm(p.xy) + 4);
        return weight * Vec3<Real>{shrink * p.xy, random_sign(random) * (2 * shrink - 1)};
    }
};

/// Draws butterfly with its wings raised.
template <class Real> struct Butterfly3D {
    KILN_VARIATION("butterfly3D", from::jwildfire);
    Real gain = 4 * weight / sqrt(3 * pi);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> tall{p.xy.x, 2 * p.xy.y};
        const Real size = gain * sqrt(abs(p.xy.x * p.xy.y) / (norm(tall) + tiny));
        return size * Vec3<Real>{tall, length(p.xy) * abs(p.xy.y) / 2};
    }
};

/// A saddle, loosely after Enneper's surface.
template <class Real> struct Ennepers2 {
    KILN_VARIATION("ennepers2", from::jwildfire, (a, 1), (b, 0.3333), (c, 0.075));

    Vec3<Real> operator()(Vec3<Real> p) const {
        const auto [x, y] = p.xy;
        const Real saddle = (square(a * x) - square(b * y)) / (norm(p.xy) + tiny);
        return weight * vec3<Real>(x * (a * a - saddle - c * sqrt(abs(x))), y * (b * b - saddle - c * sqrt(abs(y))),
                                   saddle * length(p.xy) / 2);
    }
};

/// Dini's surface, a twisted horn. Points on the x axis, which would go to infinity, are hidden.
template <class Real> struct DinisSurfaceWf {
    KILN_VARIATION("dinis_surface_wf", from::jwildfire, (radius, 0.8, .name = "a"), (pitch, 0.2, .name = "b"));
    KILN_TRAITS(trait::hides);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const auto [x, y] = state.input_of(stage).xy;
        state.hide(abs(y) <= 1e-8);
        const Real depth = state.is_hidden() ? 0 : radius * (cos(y) + log(tan(abs(y) / 2))) + pitch * x;
        state.write(stage, weight * Vec3<Real>{from_polar(radius * sin(y), x), -depth});
    }
};

template <class Real> struct WhitneyUmbrella {
    KILN_VARIATION("whitney_umbrella", from::jwildfire);

    Vec3<Real> operator()(Vec3<Real> p) const { return weight * vec3<Real>(p.xy.x * p.xy.y, p.xy.x, square(p.xy.y)); }
};

/// Projects space onto the four sloping faces of a pyramid.
template <class Real> struct Pyramid {
    KILN_VARIATION("pyramid", from::jwildfire);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec3<Real> cubes = scaled(scaled(p, p), {p.xy, abs(p.z)});
        return weight / (abs(cubes.xy.x) + abs(cubes.xy.y) + cubes.z + 1e-9) * cubes;
    }
};

/// Draws petal, curled in z. `style` blends between two ways of curling.
template <class Real> struct Petal3DApo {
    KILN_VARIATION("petal3D_apo", from::jwildfire, (width, 1), (depth, 0.25, .name = "Zshape"), (scale1, 0.25),
                   (scale2, 0.25), (style, 0));
    Real slope = max(abs(scale1) - 1, 0), blend = min(2 * square(style), 1);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const auto cube = [](Real t) { return t * t * t; };
        const auto [x, y] = p.xy;
        const Vec2<Real> petal = weight * cos(x) * cube(cos(y)) * Vec2<Real>{cube(cos(x)), width * cube(sin(x))};
        const Real bend = (slope * x - sin(pi * scale1 * x)) / 2;
        const Real rippled = bend + sin(abs(pi * scale2 * y)),
                   tilted = sign_or_one(style) * (bend + scale2 * petal.y / 2);
        return {petal, weight * depth * mix(rippled, tilted, blend)};
    }
};

/// Wraps the plane onto a cone with its tip at the origin.
template <class Real> struct Cone {
    KILN_VARIATION("cone", from::jwildfire, (radius1, 0.5), (radius2, 1), (size1, 0.5), (size2, 2), (ywave, 1),
                   (xwave, 1), (height, 1), (warp, 1), (copies, 2, .name = "weight"));

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Real distance = weight * size2 / sqrt(warp * square(p.xy.x) + square(p.xy.y) + size1);
        const Real angle = radius1 * bearing(p.xy) + pi * radius2 * trunc(copies * random.uniform());
        return distance * vec3<Real>(cos(xwave * angle), sin(ywave * angle), height);
    }
};

/// Draws a flower on a stem, and folds its petals up beyond a radius.
template <class Real> struct FlowerDb {
    KILN_VARIATION("flower_db", from::jwildfire, (petals, 6), (petal_split, 0), (petal_spread, 1), (stem_thickness, 1),
                   (stem_length, 0), (petal_fold_strength, 0), (petal_fold_radius, 1));

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Real angle = argument(p),
                   outline = (petal_spread + sin(petals * angle)) * cos(petal_split * petals * angle);
        const Real radius = weight * length(p) * abs(outline);
        state.write(stage, swapped(from_polar(radius, angle)));
        const Vec3<Real> sum = state.output_of(stage);
        const Real height = sum.z - stem_thickness * (2 / radius - 1) +
                            petal_fold_strength * max(length(sum.xy) - petal_fold_radius, 0);
        state.replace_z(stage, stem_length == 0 ? height : max(height, -stem_length));
    }
};

} // namespace kiln::variations
