#pragma once
// Relatives of spherical and scry, which turn the plane or space inside out.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

template <class Real> struct Ovoid {
    KILN_VARIATION("ovoid", from::both, (x, 1, .jwildfire = {0.94}), (y, 1, .jwildfire = {0.94}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return weight * scaled(Vec2<Real>{x, y}, unit_inversion(p)); }
};

template <class Real> struct Ovoid3D {
    KILN_VARIATION("ovoid3d", from::both, (x, 1, .jwildfire = {0.92}), (y, 1, .jwildfire = {0.92}),
                   (z, 1, .jwildfire = {0.92}));
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const { return weight / nonzero(dot(p, p)) * scaled(vec3<Real>(x, y, z), p); }
};

/// Spherical3D with another power of the distance for each coordinate.
template <class Real> struct Sphyp3D {
    KILN_VARIATION("sphyp3D", from::plugins, (power_x, 1, .name = "stretchX"), (power_y, 1, .name = "stretchY"),
                   (power_z, 1, .name = "stretchZ"), (gives_z, 1, .name = "zOn", .limits = integers(0, 1)));
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const auto inverted = [&](Real t, Real power) { return weight * t / nonzero(pow(dot(p, p), power)); };
        return {{inverted(p.xy.x, power_x), inverted(p.xy.y, power_y)}, gives_z == 1 ? inverted(p.z, power_z) : 0};
    }
};

/// Draws `power` copies of an inversion around the origin.
template <class Real> struct SphericalN {
    KILN_VARIATION("SphericalN", from::both, (power, 1, .name = "Power", .jwildfire = {3, {}, "power"}),
                   (dist, 1, .name = "Dist", .jwildfire = {.name = "dist"}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"sphericalN"});
    Real step = tau / nonzero(floor(power));

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return from_polar(weight / nonzero(pow(length(p), dist)), argument(p) + step * floor(power * random.uniform()));
    }
};

/// Drops the inside of the unit circle, and fills it with half of the points from outside.
template <class Real> struct Spher {
    KILN_VARIATION("spher", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        if (norm(p) <= 1) return {};
        return weight * (random.coin() ? unit_inversion(p) : p);
    }
};

/// Chooses at random between spherical and linear.
template <class Real> struct DSpherical {
    KILN_VARIATION("d_spherical", from::both, (chance, 0.5, .name = "weight", .jwildfire = {.name = "d_spher_weight"}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_prefixes = {"d_spher_"});

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        return weight * (random.uniform() < chance ? unit_inversion(p) : p);
    }
};

/// An inversion without its pole, which folds the plane into a disc.
template <class Real> struct Roundspher {
    KILN_VARIATION("roundspher", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const { return square(weight) / (1 + 4 / (pi * pi) * norm(p)) * p; }
};

/// Where the point or the sum has no z, this takes the cosine of the radius for it.
template <class Real> struct Roundspher3D {
    KILN_VARIATION("roundspher3D", from::both);
    KILN_TRAITS(trait::reads_z | trait::overwrites_z);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage);
        const auto or_cosine = [&](Real z) { return z == 0 ? cos(length(p.xy)) : z; };
        const Vec3<Real> raised{p.xy, or_cosine(p.z)};
        const Vec3<Real> value = square(weight) / (1 + 4 / (pi * pi) * dot(raised, raised)) * raised;
        state.replace_z(stage, or_cosine(state.output_of(stage).z) + value.z);
        state.write(stage, value.xy);
    }
};

/// Pushes space outward, which leaves an empty ball at the origin.
template <class Real> struct Spherivoid {
    KILN_VARIATION("spherivoid", from::plugins, (radius, 0));
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real distance = length(p);
        return weight * (distance == 0 ? vec3<Real>(0, 0, -radius) : (1 + radius / distance) * p);
    }
};

template <class Real> struct Scry3D {
    KILN_VARIATION("scry_3D", from::both);
    KILN_TRAITS(trait::reads_z);
    Real pad = 1 / nonzero(weight);

    Vec3<Real> operator()(Vec3<Real> p) const {
        return Vec3<Real>{p.xy, p.z == 0 ? argument(p.xy) : p.z} / nonzero(length(p) * (dot(p, p) + pad));
    }
};

/// Turns the plane inside out into a regular polygon.
template <class Real> struct Scry2 {
    KILN_VARIATION("scry2", from::plugins, (sides, 4, .name = "power"));
    Real sector = tau / nonzero(sides), edge = 2 * tan(sector / 2);

    Vec2<Real> operator()(Vec2<Real> p) const {
        if (norm(p) == 0) return {};
        const Real sectors = (argument(p) + pi) / sector, side = ceil(sectors - 0.5);
        return Vec2<Real>{1, edge * (sectors - side)} * from_polar(weight / (norm(p) + 1), sector * side - pi);
    }
};

/// A distance from the origin whose contours are polygons, which may be drawn toward stars or circles.
template <class Real> struct PolygonalDistance {
    Real sides, star, circle;
    Vec2<Real> step = cis(tau / sides), normal = cis(-pi / 2 * star), shares = cis(pi / 2 * circle);

    Real operator()(Vec2<Real> p) const {
        Real farthest = -huge;
        Vec2<Real> turned = p;
        for (int side = 0; side < int(sides); ++side, turned *= step)
            farthest = max(farthest, dot(Vec2<Real>{turned.x, abs(turned.y)}, normal));
        return dot(Vec2<Real>{farthest, length(p)}, shares);
    }
    /// The square of a distance. With fewer than three sides it keeps the distance's sign.
    Real squared(Real distance) const { return distance * (sides > 2 ? distance : abs(distance)); }
};

template <class Real> struct Scry2Jw {
    KILN_VARIATION("scry2", from::jwildfire, (sides, 4, .limits = integers(1, 50)), (star, 0, .limits = reals(-1, 1)),
                   (circle, 0, .limits = reals(-1, 1)));
    KILN_TRAITS(trait::flat);
    PolygonalDistance<Real> polygon{sides, star, circle};
    Real pad = 1 / nonzero(weight);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real distance = polygon(p);
        return p / nonzero(distance * (polygon.squared(distance) + pad));
    }
};

/// The factor by which loonie turns a disc inside out, at this squared distance from its centre.
template <class Real> Real loonie_gain(Real squared, Real radius) {
    return squared < square(radius) ? sqrt(square(radius) / squared - 1) : 1;
}

/// A loonie in the shape of a polygon. The parameter `power` has no effect.
template <class Real> struct Loonie2 {
    KILN_VARIATION("loonie2", from::both, (sides, 4, .limits = integers(1, 50)),
                   (star, 0, .limits = reals(-1, 1), .jwildfire = {0.15}),
                   (circle, 0, .limits = reals(-1, 1), .jwildfire = {0.25}),
                   (power, 4, .jwildfire = {.is_absent = true}));
    KILN_TRAITS(trait::flat);
    PolygonalDistance<Real> polygon{sides, star, circle};

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Real squared = polygon.squared(polygon(p));
        if (squared < 0) return weight * rsqrt(-square(weight) / squared - 1) * p;
        return weight * (squared > 0 ? loonie_gain(squared, weight) : 1) * p;
    }
};

/// A loonie in a disc that touches the origin from the right.
template <class Real> struct Loonie3 {
    KILN_VARIATION("loonie3", from::both);
    KILN_TRAITS(trait::flat);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * (p.x > 0x1p-52 ? loonie_gain(square(norm(p) / p.x), weight) : 1) * p;
    }
};

template <class Real> struct Loonie3D {
    KILN_VARIATION("loonie_3D", from::both);
    KILN_TRAITS(trait::reads_z);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real height = p.z == 0 ? argument(p.xy) : p.z;
        return weight * loonie_gain(norm(p.xy) + square(height), weight) * Vec3<Real>{p.xy, height / 2};
    }
};

/// Applies spherical, loonie, lazysusan and linear, each in one quadrant.
template <class Real> struct Fourth {
    KILN_VARIATION("fourth", from::both, (spin, pi, .kind = Kind::angle), (space, 0, .jwildfire = {0.1}),
                   (twist, 0, .jwildfire = {0.2}), (x, 0, .jwildfire = {0.3}), (y, 0, .jwildfire = {0.12}));
    KILN_TRAITS(trait::flat);

    Vec2<Real> lazy_susan(Vec2<Real> p) const {
        const Vec2<Real> centre{x, -y}, offset = p - centre;
        const Real distance = length(offset);
        if (distance < weight) return centre + weight * turned_by(offset, spin + twist * (weight - distance));
        return centre + weight * (offset + space * radial_unit(offset));
    }
    Vec2<Real> operator()(Vec2<Real> p) const {
        if (p.x > 0 && p.y > 0) return weight * unit_inversion(p);
        if (p.x > 0 && p.y < 0) return weight * loonie_gain(norm(p), weight) * p;
        return p.x < 0 && p.y > 0 ? lazy_susan(p) : weight * p;
    }
};

/// The measure in which both octagon variations invert. Its contours are rounded squares.
template <class Real> Real octagon_quartic(Vec3<Real> p) { return norm(scaled(p.xy, p.xy)) + 2 * square(p.z); }
/// Moves each coordinate away from 0, as splits3D does.
template <class Real> Vec3<Real> octagon_split(Vec3<Real> p, Vec3<Real> gap) {
    return p + scaled(gap, vec3<Real>(sign_or_one(p.xy.x), sign_or_one(p.xy.y), sign_or_one(p.z)));
}

/// Inverts the outside of a rounded square, and splits the inside along the axes.
template <class Real> struct Octagon {
    KILN_VARIATION("octagon", from::plugins, (x, 0), (y, 0), (z, 0));
    KILN_TRAITS(trait::reads_z);
    KILN_FACTS(.other_prefixes = {"octa_"});

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real gain = weight / nonzero(octagon_quartic(p));
        return gain < 2 ? gain * p : weight * octagon_split(p, vec3<Real>(x, y, z));
    }
};

/// JWildfire's octagon mixes inversions in a rounded square and in a diamond. The mode says which acts where.
template <class Real> struct OctagonJw {
    KILN_VARIATION("octagon", from::jwildfire, (x, 0), (y, 0), (z, 0),
                   (mode, 1, .kind = Kind::mode, .limits = integers(0, 6)));
    KILN_TRAITS(trait::reads_z);

    Real inner_gain(Real quartic, Real diamond) const {
        if (mode == 4) return 1 / quartic;
        return mode == 3 || mode == 5 ? 1 / diamond : 1 + 1 / diamond;
    }
    Real outer_gain(Real quartic, Real diamond) const {
        if (mode == 1 && weight >= 0) return 1 / quartic + 1 / diamond;
        return mode == 1 || mode == 2 || mode == 6 ? 1 + 1 / quartic : 1 / quartic;
    }
    Vec3<Real> operator()(Vec3<Real> p) const {
        const Real quartic = nonzero(octagon_quartic(p));
        const Real diamond = nonzero(abs(p.xy.x) + abs(p.xy.y) + 2 * sqrt(mode > 1 ? abs(p.z) : p.z));
        const bool inside = (mode > 4 ? diamond : quartic) <= weight / 2;
        const Vec3<Real> inverted = (inside ? inner_gain(quartic, diamond) : outer_gain(quartic, diamond)) * p;
        return weight * (inside || mode == 1 ? inverted + octagon_split(p, vec3<Real>(x, y, z)) : inverted);
    }
};

} // namespace kiln::variations
