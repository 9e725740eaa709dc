#pragma once
// Variations that put a dot of hashed size in some of the cells of a square grid.

#include "variations/formulas/common/plane.hpp"
#include "variations/formulas/core/scatter.hpp"

namespace kiln::variations {

/// The grid of CircleRand, CircleTrans1 and CircleLinear. A cell is the pair of its column and row.
template <class Real> struct DotGrid {
    Real half_side_given, seed_given;
    Real half_side = epsilon_if_small(half_side_given);
    Exact<Real> seed = exactly(seed_given);

    static Real hash(Vec2<Real> cell, int salt) {
        return voron_hash<Real>(u32(to_int(cell.x)) + 57 * u32(to_int(cell.y)) + u32(salt));
    }
    Vec2<Real> cell_of(Vec2<Real> p) const { return each_floor(p / (2 * half_side)); }
    Vec2<Real> centre(Vec2<Real> cell) const { return half_side * (2 * cell + Vec2<Real>{1, 1}); }
    /// A cell has a dot if its rank is below the density.
    Real rank(Vec2<Real> cell) const { return hash(cell, to_int(seed())); }
    /// The radius of a cell's dot, as a share of the largest that fits.
    static Real girth(Vec2<Real> cell) { return 0.3 + 0.7 * hash(cell, 181); }
    bool is_in_dot(Vec2<Real> p, Real density) const {
        const Vec2<Real> cell = cell_of(p);
        return rank(cell) <= density && length(p - centre(cell)) <= half_side * girth(cell);
    }
};

/// Draws points of a rectangle until one passes a test. After the program's number of attempts, the last one stands.
template <class Real, class Test>
Vec2<Real> search_rectangle(Vec2<Real> reach, Context<Real> context, auto& random, Test passes) {
    Vec2<Real> point{};
    for (int attempts = context.jwildfire() ? 101 : 11; attempts > 0; --attempts) {
        point = scaled(reach, Vec2<Real>{1, 1} - 2 * random_pair(random));
        if (passes(point)) break;
    }
    return point;
}

/// Draws the dots, and ignores the point.
template <class Real> struct CircleRand {
    KILN_VARIATION("CircleRand", from::both, (half_side, 1, .name = "Sc"), (density, 0.5, .name = "Dens"),
                   (x, 10, .name = "X"), (y, 10, .name = "Y"),
                   (seed, 0, .name = "Seed", .kind = Kind::seed, .limits = integers()));
    KILN_TRAITS(trait::displaces | trait::flat);
    KILN_FACTS(.jwildfire_names = {"circleRand"});
    Context<Real> context;
    DotGrid<Real> grid{half_side, seed};

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        return weight * search_rectangle({x, y}, context, random,
                                         [&](Vec2<Real> point) { return grid.is_in_dot(point, density); });
    }
};

/// Shrinks the plane toward (X, Y), and moves each point that lands in a dot to the outline of a random one.
template <class Real> struct CircleTrans1 {
    KILN_VARIATION("CircleTrans1", from::both, (half_side, 1, .name = "Sc"), (density, 0.5, .name = "Dens"),
                   (x, 10, .name = "X"), (y, 10, .name = "Y"),
                   (seed, 0, .name = "Seed", .kind = Kind::seed, .limits = integers()));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"circleTrans1"});
    Context<Real> context;
    DotGrid<Real> grid{half_side, seed};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> halfway = (p + Vec2<Real>{x, y}) / 2;
        if (!grid.is_in_dot(halfway, density)) return weight * halfway;
        const auto has_dot = [&](Vec2<Real> point) { return grid.rank(grid.cell_of(point)) <= density; };
        const Vec2<Real> cell = grid.cell_of(search_rectangle({x, y}, context, random, has_dot));
        return weight * (grid.centre(cell) + from_polar(grid.girth(cell), tau * random.uniform()));
    }
};

/// Shrinks the inside of each dot, toward either its centre or its rim. The parameters X and Y have no effect.
template <class Real> struct CircleLinear {
    KILN_VARIATION("CircleLinear", from::both, (half_side, 1, .name = "Sc"), (kept, 0.5, .name = "K"),
                   (density, 0.5, .name = "Dens1"), (centred_share, 0.5, .name = "Dens2"),
                   (reverse, 1, .name = "Reverse", .kind = Kind::toggle),
                   (x, 10, .name = "X", .jwildfire = {.is_absent = true}),
                   (y, 10, .name = "Y", .jwildfire = {.is_absent = true}),
                   (seed, 0, .name = "Seed", .kind = Kind::seed, .limits = integers()));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"circleLinear"});
    DotGrid<Real> grid{half_side, seed};

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> cell = grid.cell_of(p), offset = p - grid.centre(cell);
        const Real radius = grid.half_side * grid.girth(cell), rank = grid.rank(cell);
        if (rank >= density || length(offset) >= radius) return weight * p;
        const bool is_centred = reverse > 0 ? rank < density * centred_share : rank > density * centred_share;
        return weight *
               (grid.centre(cell) + mix(is_centred ? Vec2<Real>{} : radius * radial_unit(offset), offset, kept));
    }
};

/// Draws dots on a grid of X by Y cells, and ignores the point. Its name differs from CircleRand's by the underscore.
template <class Real> struct CircleRandGrid {
    KILN_VARIATION("Circle_Rand", from::plugins, (columns, 10, .name = "X"), (rows, 10, .name = "Y"),
                   (size, 1, .limits = reals(0)), (power, 1), (density, 1, .limits = reals(0, 1)),
                   (seed, 1, .kind = Kind::seed));
    Exact<Real> exact_columns = exactly(columns), exact_rows = exactly(rows), exact_seed = exactly(seed);

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const double x = 2 * double(floor(columns * random.uniform() + 0.5)) - exact_columns();
        const double y = 2 * double(floor(rows * random.uniform() + 0.5)) - exact_rows();
        const Real radius = size * pow(Real(cell_hash(x, y, exact_seed())), power);
        if (cell_hash(y, x, exact_seed()) >= density || !(radius > 0)) return {};
        return weight * (Vec2<Real>{x, y} + point_in_disc(radius, random));
    }
};

/// Winds the plane into a disc of radius `n`, and blurs each unit cell of that into a dot of hashed size and place.
template <class Real> struct RCircleblur {
    KILN_VARIATION("r_circleblur", from::jwildfire, (n, 1), (seed, 0, .kind = Kind::seed), (dist, 0.5),
                   (min_size, 0.1, .name = "min"), (max_size, 1, .name = "max"));
    KILN_TRAITS(trait::flat);
    Exact<Real> exact_seed = exactly(seed);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real radius = fmod(length(p), abs(n));
        const Vec2<Real> cell = each_round(from_polar(radius, argument(p) + radius));
        const auto hash = [&](double a, double b) {
            return Real(signed_sine_hash(a * double(cell.x) + b * double(cell.y) + exact_seed()));
        };
        const Vec2<Real> centre = cell + dist * Vec2<Real>{hash(269.5, 183.3), hash(127.1, 311.7)};
        return weight * (centre + point_in_disc(mix(min_size, max_size, hash(78.233, 12.9898)) / 2, random));
    }
};

/// Sends each unit cell to one hashed speck in a disc.
template <class Real> struct Dust {
    KILN_VARIATION("dust", from::plugins, (density, 5), (distortion, 1), (power, 1));
    Exact<Real> period = exactly(epsilon_if_small(density));

    double phase(Real t) const { return fmod(double(floor(abs(t))), period()) / period(); }
    Vec2<Real> operator()(Vec2<Real> p) const {
        const double around = phase(p.x), outward = phase(p.y);
        const Real radius = exp(power * log(Real(outward) + distortion * Real(cell_hash(outward, around, 2))));
        return from_polar(weight * radius, tau * (Real(around) + distortion * Real(cell_hash(around, outward, 1))));
    }
};

} // namespace kiln::variations
