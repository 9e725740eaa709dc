#pragma once
// Variations that ignore the point, and draw a figure of their own.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/core/scatter.hpp"
#include "variations/formulas/core/shapes.hpp"

namespace kiln::variations {

template <class Real> struct BlurSquare {
    KILN_VARIATION("blur_square", from::plugins);
    KILN_TRAITS(trait::displaces);

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        return weight * (2 * random_pair(random) - Vec2<Real>{1, 1});
    }
};

template <class Real> struct Square3D {
    KILN_VARIATION("square3D", from::both);
    KILN_TRAITS(trait::displaces);

    Vec3<Real> operator()(Vec3<Real>, auto& random) const {
        return weight * (Vec3<Real>{random_pair(random), random.uniform()} - vec3<Real>(0.5, 0.5, 0.5));
    }
};

/// Draws a square whose top and bottom are pressed in to the outline of a heart.
template <class Real> struct BlurHeart {
    KILN_VARIATION("blur_heart", from::plugins, (power, 0.5, .name = "p"), (dip, -0.6, .name = "a"),
                   (roundness, 0.7, .name = "b"));
    KILN_TRAITS(trait::displaces);
    Real size = nonzero(abs(dip) + abs(roundness));

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const auto [x, y] = 2 * random_pair(random) - Vec2<Real>{1, 1};
        const Real rim = (dip * (pow(abs(x), power) - 1) + sign_or_one(y) * roundness * sqrt(1 - x * x)) / size;
        return weight * Vec2<Real>{x, y >= 0 ? min(y, rim) : max(y, rim)};
    }
};

template <class Real> struct Pie3D {
    KILN_VARIATION("pie3D", from::both, (slices, 6, .limits = integers(1), .jwildfire = {7, reals()}),
                   (rotation, 0.5, .kind = Kind::angle, .jwildfire = {0}),
                   (thickness, 0.5, .limits = reals(0, 1), .jwildfire = {{}, reals()}));
    KILN_TRAITS(trait::displaces);
    Context<Real> context;

    Vec3<Real> operator()(Vec3<Real>, auto& random) const {
        const Real slice = trunc(slices * random.uniform() + 0.5);
        const Real angle = rotation + tau * (slice + thickness * random.uniform()) / slices;
        const Real radius = weight * random.uniform();
        return {from_polar(radius, angle), (context.jwildfire() ? radius : weight) * sin(radius)};
    }
};

/// Draws a double spiral that passes through infinity.
template <class Real> struct CothSpiral {
    KILN_VARIATION("coth_spiral", from::plugins, (a, 4));

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real t = pi * (random.uniform() - 0.5);
        return weight * unit_inversion(complex_tanh(Vec2<Real>{t, -a * t}));
    }
};

/// Draws a double spiral from -1 to 1.
template <class Real> struct TanhSpiral {
    KILN_VARIATION("tanh_spiral", from::plugins, (a, 4));

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real t = pi * (random.uniform() - 0.5);
        return weight * complex_tanh(Vec2<Real>{t, a * t});
    }
};

template <class Real> struct Lissajous {
    KILN_VARIATION("Lissajous", from::both, (tmin, -pi), (tmax, pi), (a, 3), (b, 2), (drift, 0, .name = "c"),
                   (phase, 0, .name = "d", .kind = Kind::angle), (thickness, 0, .name = "e"));
    KILN_TRAITS(trait::displaces | trait::flat);
    KILN_FACTS(.jwildfire_names = {"lissajous"});

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real t = mix(tmin, tmax, random.uniform());
        const Real shift = drift * t + thickness * (random.uniform() - 0.5);
        return weight * Vec2<Real>{sin(a * t + phase) + shift, sin(b * t) + shift};
    }
};

/// Draws a line from the origin. Its angles are in half turns.
template <class Real> struct Line {
    KILN_VARIATION("line", from::both, (delta, 0), (phi, 0));
    KILN_TRAITS(trait::displaces);
    Real azimuth = pi * delta, elevation = pi * phi;
    Vec3<Real> end{from_polar(weight * cos(elevation), azimuth), sin(elevation) * weight};

    Vec3<Real> operator()(Vec3<Real>, auto& random) const { return random.uniform() * end; }
};

/// Draws `density` circles that step down a cone.
template <class Real> struct Concentric {
    KILN_VARIATION("concentric", from::plugins, (radius, 1), (density, 10), (radial_blur, 0, .name = "R_blur"),
                   (z_blur, 0, .name = "Z_blur"));
    KILN_TRAITS(trait::displaces | trait::overwrites_all);
    Real circles = epsilon_if_small(density);

    Vec3<Real> operator()(Vec3<Real>, auto& random) const {
        const Real level = floor(circles * random.uniform()) / circles;
        const Real distance = radius * level + radial_blur * (2 * sqrt(random.uniform()) - 1);
        return weight *
               Vec3<Real>{from_polar(distance, tau * random.uniform()), z_blur * (2 * random.uniform() - 1) - level};
    }
};

/// Draws a star with a hole, cut into stripes along its rays.
template <class Real> struct Starblur2 {
    KILN_VARIATION("starblur2", from::plugins, (power, 5), (range, 0.4016228317724546), (hole, 0.5), (stripes, 5),
                   (width, 0.2));
    Star<Real> star{power, range};
    Real stripe_count = nonzero(abs(stripes)), hole_area = min(square(hole), 1);

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real along = star.edges * random.uniform(), edge = floor(along);
        const Real stripe = stripe_count * (along - edge), within = width * fraction(stripe);
        const Real share = (floor(stripe) + (is_odd(edge) ? 1 - within : within)) / stripe_count;
        return star.on_edge(weight * sqrt(mix(hole_area, 1, random.uniform())), edge, share, is_odd(edge));
    }
};

/// Gielis's superformula, with a divisor for each of its terms.
template <class Real> struct SuperRadius {
    Real m, a, b, exponent, n2, n3;

    Real operator()(Real angle) const {
        const Vec2<Real> turn = cis(m * angle / 4);
        return pow(pow(abs(turn.x / a), n2) + pow(abs(turn.y / b), n3), exponent);
    }
};

/// Draws the product of two supershapes, as a ball or a torus. Fractorium takes n1 itself as the exponent.
template <class Real> struct SuperShape3D {
    KILN_VARIATION("SuperShape3D", from::both, (rho, 9.9), (phi, 2.5), (m1, 6), (m2, 3), (a1, 1), (a2, 1), (b1, 1),
                   (b2, 1), (n1_1, 1), (n1_2, 1), (n2_1, 1), (n2_2, 1), (n3_1, 1), (n3_2, 1), (spiral, 0),
                   (toroidmap, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::displaces);
    KILN_FACTS(.jwildfire_names = {"superShape3d"});
    Context<Real> context;
    SuperRadius<Real> equator{m1, a1, b1, context.jwildfire() ? -1 / n1_1 : n1_1, n2_1, n3_1};
    SuperRadius<Real> meridian{m2, a2, b2, context.jwildfire() ? -1 / n1_2 : n1_2, n2_2, n3_2};

    Vec3<Real> operator()(Vec3<Real>, auto& random) const {
        const Real longitude = 2 / pi * rho * random.uniform();
        const Real latitude = 2 / pi * phi * (2 * random.uniform() - 1);
        const Real radius = equator(longitude) + spiral * longitude;
        const Vec2<Real> section = from_polar(meridian(latitude), latitude);
        return weight *
               Vec3<Real>{from_polar(toroidmap == 1 ? radius + section.x : radius * section.x, longitude), section.y};
    }
};

} // namespace kiln::variations
