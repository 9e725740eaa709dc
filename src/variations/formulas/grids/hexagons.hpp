#pragma once
// Variations on a grid of hexagons.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

inline constexpr double hexagon_width = 1.7320508075688772;

/// A hexagon of side 1 that stands on a corner. Each row starts half a width to the right of the row below.
template <class Real> struct Hexagon {
    Real column, row;

    static Hexagon nearest(Vec2<Real> p) {
        // The even rows form one rectangular lattice, and the odd rows another.
        const Real across = p.x / hexagon_width, even_row = 2 * round(p.y / 3), odd_row = 2 * floor(p.y / 3) + 1;
        const Hexagon even{round(across - even_row / 2), even_row}, odd{round(across - odd_row / 2), odd_row};
        return norm(p - even.centre()) < norm(p - odd.centre()) ? even : odd;
    }
    Vec2<Real> centre() const { return {hexagon_width * (column + row / 2), 1.5 * row}; }
};

/// Whether a hexagonal Truchet tile has its second orientation. Seed 0 turns none, and seed 1 a regular quarter of
/// them.
template <class Real> bool is_hexagon_turned(Hexagon<Real> tile, bool is_even, double seed) {
    if (seed == 1) return is_even;
    return seed >= 2 &&
           cell_hash(hexagon_width * double(tile.column + tile.row / 2), 1.5 * double(tile.row), seed) < 0.5;
}

/// Wraps the plane into one hexagon.
template <class Real> struct HexModulus {
    KILN_VARIATION("hex_modulus", from::both, (size, 1));
    KILN_TRAITS(trait::flat);
    Real zoom = hexagon_width / 2 / nonzero(size);

    Vec2<Real> operator()(Vec2<Real> p) const {
        return 2 / hexagon_width * weight * (zoom * p - Hexagon<Real>::nearest(zoom * p).centre());
    }
};

/// Cuts three arcs out of each hexagon. The mode sends their points to its centre, to a corner or to an arc's edge.
template <class Real> struct TruchetHexCrop {
    KILN_VARIATION("Truchet_hex_crop", from::both,
                   (half_width, 0.2, .name = "wd", .limits = reals(0, 5), .jwildfire = {0.05}),
                   (mode, 0, .kind = Kind::mode, .limits = integers(0, 2)), (inv, 0, .limits = integers(0, 1)),
                   (seed, 0, .kind = Kind::seed, .limits = integers(), .jwildfire = {13, truncated()}));
    KILN_FACTS(.jwildfire_names = {"truchet_hex_crop"});
    Exact<Real> exact_seed = exactly(seed);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Hexagon<Real> tile = Hexagon<Real>::nearest(p);
        const Real first_corner =
            is_hexagon_turned(tile, !is_odd(tile.column) && !is_odd(tile.row), exact_seed()) ? pi / 2 : pi / 6;
        const Real third = floor((argument(p - tile.centre()) - first_corner + pi / 3) / (tau / 3));
        const Vec2<Real> corner = tile.centre() + cis(first_corner + tau / 3 * third);
        const bool is_on_arc = abs(length(p - corner) - 0.5) < half_width;
        if (is_on_arc == (inv == 1)) return weight * p;
        if (mode < 2) return weight * (mode == 0 ? tile.centre() : corner);
        return weight * (corner + (0.5 + random_sign(random) * half_width) * polar_unit(p - corner));
    }
};

/// Bends `n` copies of the unit square along each arc of a hexagonal Truchet tiling, which fades away from the origin.
template <class Real> struct TruchetHexFill {
    KILN_VARIATION("Truchet_hex_fill", from::both, (n, 3, .limits = integers(), .jwildfire = {{}, truncated()}),
                   (flipx, 1, .limits = integers(0, 1)), (flipy, 1, .limits = integers(0, 1)), (spreadx, 1),
                   (spready, 1), (seed, 0, .kind = Kind::seed, .limits = integers(), .jwildfire = {13, truncated()}));
    KILN_FACTS(.jwildfire_names = {"truchet_hex_fill"});
    Context<Real> context;
    Exact<Real> exact_seed = exactly(seed);
    Real copies = 3 * n, half_sector = pi / nonzero(copies);
    /// The factors on x and y in a turned tile. The two programs read the toggles in opposite ways.
    Vec2<Real> mirror{(flipx == 1) != context.jwildfire() ? -1.0 : 1.0,
                      (flipy == 1) != context.jwildfire() ? -1.0 : 1.0};

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real column = floor(spreadx * laplace_variate(random));
        const Real row = floor(spready * laplace_variate(random));
        const Hexagon<Real> tile{random.coin() ? column - row : column, row};
        const bool is_turned = is_hexagon_turned(tile, !is_odd(column) && !is_odd(row), exact_seed());
        const Vec2<Real> bent = half_sector * (is_turned ? scaled(mirror, p) : p);
        const Real radius = context.jwildfire() ? exp(bent.x) / cosh(half_sector) : 1 + bent.x;
        // A whole ring is cut in three, and each third moves to a corner of the tile.
        const Vec2<Real> on_ring = from_polar(radius / 2, bent.y + 2 * half_sector * floor(copies * random.uniform()));
        const Vec2<Real> on_arc = on_ring - cis(tau / 3 * (floor(argument(on_ring) / (tau / 3)) + 0.5));
        return weight * (tile.centre() + turned_by(on_arc, is_turned ? -pi / 6 : pi / 6));
    }
};

/// Draws a patch of hexagonal Truchet tiles, and ignores the point. The rounded constants are Fractorium's.
template <class Real> struct HexTruchet {
    KILN_VARIATION("hex_truchet", from::plugins, (size, 1, .limits = reals(-1, 1)), (side, 1),
                   (seed, 1, .kind = Kind::seed));
    Real inset = 0.425 * (1 - size);
    Exact<Real> exact_side = exactly(side), exact_seed = exactly(seed);

    double random_index(auto& random) const {
        return 2 * (double(floor((2 * side + 1) * random.uniform())) - exact_side());
    }
    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Real angle = tau * random.uniform();
        const Real radius = sqrt(mix(square(0.15 + inset), square(1 - inset), random.uniform()));
        const Vec2<Real> corner = angle < 2.0943   ? Vec2<Real>{1, 0.5773}
                                  : angle < 4.1887 ? Vec2<Real>{-1, 0.5773}
                                                   : Vec2<Real>{0, -1.1547};
        const Vec2<Real> on_arc = corner + from_polar(radius, angle + 2.6179);
        const Vec2<double> tile{random_index(random), random_index(random)};
        const bool is_turned = cell_hash(tile.x, tile.y, exact_seed()) >= 0.5;
        return weight *
               (Vec2<Real>{tile.x + tile.y / 2, 0.866 * tile.y} + (is_turned ? turned_by(on_arc, -1.0471) : on_arc));
    }
};

/// Draws a grid of hexagons with hashed sizes, and ignores the point.
template <class Real> struct HexRand {
    KILN_VARIATION("hex_rand", from::plugins, (columns, 10, .name = "x"), (rows, 10, .name = "y"), (size, 1),
                   (power, 1), (density, 1, .limits = reals(0, 1)), (seed, 1, .kind = Kind::seed));
    Exact<Real> exact_columns = exactly(columns), exact_rows = exactly(rows), exact_seed = exactly(seed);

    Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const double column = double(floor(2 * columns * random.uniform())) - exact_columns();
        const double row = double(floor(2 * rows * random.uniform())) - exact_rows();
        const Vec2<double> centre{column + row / 2, hexagon_width * row / 2};
        if (cell_hash(centre.y, centre.x, exact_seed()) >= density) return {};
        const Real along = 2 * random.uniform() - 1;
        const Vec2<Real> on_rim = turned_by(Vec2<Real>{1 - abs(along) / 2, hexagon_width / 2 * along},
                                            Real(tau / 3) * random_below(random, 3) - pi / 2);
        const Real radius =
            size * sqrt(random.uniform() / 3) * pow(Real(cell_hash(centre.x, centre.y, exact_seed())), power);
        return weight * (Vec2<Real>{centre.x, centre.y} + radius * on_rim);
    }
};

} // namespace kiln::variations
