#pragma once
// Variations that cut the plane into hexagons, triangles, Voronoi cells or Truchet tiles.

#include "variations/kernel/declaration.hpp"
#include "variations/kernel/lanes.hpp"

namespace kiln::variations {

template <class Real> struct Hexes {
    KILN_VARIATION("hexes", from::both, (cellsize, 1), (power, 1), (rotate, 0.166), (scale, 1));
    Real gain = cellsize == 0 ? 0 : weight, side = cellsize == 0 ? 1 : abs(cellsize);
    Vec2<Real> period{3 * side, sqrt(Real(3)) * side}, inverse{1 / period.x, 1 / period.y}, turn = cis(-tau * rotate);

    /// The level is 0 at a hexagon's centre and 1 on its edge.
    KILN_HD Real level(Vec2<Real> offset) const {
        const Real across = Real(3) * inverse.x * abs(offset.x), up = inverse.y * abs(offset.y);
        return max(across + up, up + up) + Real(tiny);
    }
    /// A point's hexagon, its offset from the centre once turned, and its levels before and after the turn.
    struct Place {
        Vec2<Real> centre, turned;
        Real before, after;
    };
    KILN_HD Place locate(Vec2<Real> p) const {
        // The centres form two rectangular lattices, half a period apart.
        const Vec2<Real> first{period.x * rint(p.x * inverse.x), period.y * rint(p.y * inverse.y)},
            to_first = p - first;
        const Vec2<Real> second =
            scale_add(Real(0.5), {copysign(period.x, to_first.x), copysign(period.y, to_first.y)}, first);
        const Vec2<Real> centre = choose(norm(to_first) <= norm(p - second), first, second),
                         turned = times(p - centre, turn);
        return {centre, turned, level(p - centre), level(turned)};
    }
    KILN_HD Vec2<Real> moved(const Place& place) const {
        const auto& [centre, turned, before, after] = place;
        const Real blend = clamp((max(before, after) - Real(0.5)) * Real(1 / 0.3), Real(0), Real(1));
        const Real stretch =
            scale * pow(before, power) * fma(Real(1) - blend, reciprocal(before), blend * reciprocal(after));
        return gain * scale_add(stretch, turned, centre);
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const { return moved(locate(p)); }
};

template <class Scalar>
KILN_HD Vec2<Scalar> nearest_voron_site(Vec2<Scalar> p, Scalar step, Scalar max_sites, u32 seed_x, u32 seed_y) {
    const Scalar column = floor(p.x / step), row = floor(p.y / step);
    Vec2<Scalar> nearest{0, 0};
    Scalar min_squared = 20 * 20;
    KILN_NO_UNROLL
    for (int cell = 0; cell < 9; ++cell) {
        const int across = cell / 3 - 1, up = cell % 3 - 1;
        const Vec2<Scalar> corner{column + Scalar(across), row + Scalar(up)};
        const u32 j = u32(to_int(corner.x)), k = u32(to_int(corner.y));
        const u32 last = u32(max_sites * voron_hash<Scalar>(19 * j + 257 * k + seed_x));
        KILN_NO_UNROLL
        for (u32 i = 0; i <= last; ++i) {
            const Vec2<Scalar> site = step * (corner + Vec2<Scalar>{voron_hash<Scalar>(i + 64 * j + 15 * k + seed_x),
                                                                    voron_hash<Scalar>(i + 21 * j + 33 * k + seed_y)});
            if (norm(p - site) < min_squared) {
                min_squared = norm(p - site);
                nearest = site;
            }
        }
    }
    return nearest;
}

template <class Real> struct Voron {
    KILN_VARIATION("Voron", from::both, (kept, 0.99, .name = "K", .jwildfire = {{}, {}, "k"}),
                   (step_given, 0.25, .name = "Step", .jwildfire = {{}, {}, "step"}),
                   (sites_given, 1, .name = "Num", .kind = Kind::integer, .jwildfire = {{}, integers(1, 25), "num"}),
                   (x_seed, 3, .name = "XSeed", .kind = Kind::seed, .jwildfire = {{}, integers(1), "xseed"}),
                   (y_seed, 7, .name = "YSeed", .kind = Kind::seed, .jwildfire = {{}, integers(1), "yseed"}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"voron"});
    Real step = nonzero(step_given), sites = limited(whole(sites_given), 1, 25), seed_x = whole(x_seed),
         seed_y = whole(y_seed);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> site = lane_by_lane(p, [&](LanePoint<Real> point) {
            return nearest_voron_site(point, scalar_of(step), scalar_of(sites), u32(int_of(seed_x)),
                                      u32(int_of(seed_y)));
        });
        return weight * scale_add(kept, p - site, site);
    }
};

/// Draws tiles of two arcs each. The parameter `arc_width` has no effect, as in Fractorium.
template <class Real> struct Truchet {
    KILN_VARIATION("Truchet", from::plugins, (extended, 1, .kind = Kind::toggle), (exponent, 2), (arc_width, 1),
                   (rotation, 0, .kind = Kind::angle), (size, 1), (seed, 50, .kind = Kind::seed));
    Real frequency = (cos(rotation) + sin(rotation)) / nonzero(weight), gain = limited(size, 0);
    Real power = nonzero(limited(exponent, 0, 2)), inverse = 1 / power;
    Real half_width = limited(min(power, Real(1)) * (pow(Real(2), inverse) - 1) / 2, 0);
    Real key = abs(seed), ratio = sqrt(3 / (8 * nonzero(key)));
    // The simple hash multiplies by 32747 and looks at the units, which takes more digits than a float has.
    Exact<Real> per_sum = exactly(32747 * ratio * ratio / 2), per_product = exactly(per_sum() * ratio);
    Exact<Real> constant = exactly(32747 * key * ratio / 2 + 12345);

    /// Whether the tile at (j, k) has the first of the two orientations.
    KILN_HD bool is_plain(i64 j, i64 k) const {
        const bool iterated = int_of(extended) != 0;
        if (scalar_of(key) == 0 || scalar_of(key) == 1) return iterated == (scalar_of(key) == 1);
        if (!iterated) {
            const double hash = per_sum() * double(j + k) + per_product() * double(j * k) + constant();
            return remainder(remainder(hash, 65535.0, 1.0 / 65535), 2.0, 0.5) < 1;
        }
        const i64 index = j + k + j * k;
        const u64 n = u64(index < 0 ? -index : index), start = u64(int_of(key)) + n;
        u32 hash = n == 0 ? u32(start) : u32(start % 65535);
        KILN_NO_UNROLL
        for (u32 i = 0; i < 20 && i < n; ++i) hash = (32747 * hash + 12345) % 65535;
        return (hash & 1) != 0;
    }
    KILN_HD Real on_arc(Real across, Real up) const {
        return select(abs(pow(pow(across, power) + pow(up, power), inverse) - Real(0.5)) < half_width, Real(1),
                      Real(0));
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real plain = lane_by_lane(Vec2<Real>{round(p.x), round(p.y)}, [&](LanePoint<Real> tile) {
                               tile.x = is_plain(to_int(tile.x), to_int(tile.y)) ? 1 : 0;
                               return tile;
                           }).x;
        const Real u = fraction(frequency * p.x), v = fraction(frequency * p.y),
                   across = select(plain > Real(0), u, Real(1) - u);
        return gain * (on_arc(across, v) + on_arc(Real(1) - across, Real(1) - v)) *
               Vec2<Real>{u + floor(p.x), v + floor(p.y)};
    }
};

/// Applies boarders on a grid of triangles, and then julian.
template <class Real> struct Xtrb {
    KILN_VARIATION("xtrb", from::both, (power, 2, .kind = Kind::integer, .jwildfire = {{}, integers()}), (radius, 1),
                   (width, 0.5), (dist, 1), (a, 1), (b, 1));
    KILN_TRAITS(trait::flat);
    Real angle_b = 0.047 + a, angle_c = 0.047 + b;
    Real tan_a = tan((pi - angle_b - angle_c) / 2), tan_b = tan(angle_b / 2), tan_c = tan(angle_c / 2);
    Real side1 = radius * (tan_b + tan_c), side2 = radius * (tan_a + tan_c), side3 = radius * (tan_a + tan_b);
    Real perimeter = side1 + side2 + side3, twice_area = radius * perimeter;
    Real height1 = twice_area / nonzero(side1), height2 = twice_area / nonzero(side2);
    Vec2<Real> corner = cis(angle_c);
    Real order = whole_nonzero(power), inverse = 1 / order, exponent = dist / (2 * order);

    /// Moves a point given by its distances `t` from two sides of its triangle and `t3` from the third. Returns the new
    /// `t`.
    KILN_HD Vec2<Real> toward_border(Vec2<Real> t, Real t3, auto& random) const {
        const auto low1 = t.x <= t.y && t.x <= t3, low2 = !low1 && t.y <= t3;
        const auto high3 = t3 >= t.x && t3 >= t.y, high2 = !high3 && t.y >= t.x, high1 = !high3 && !high2;
        const Real low_side = select(low1, side1, select(low2, side2, side3)),
                   high_side = select(high3, side3, select(high2, side2, side1));
        const Real smallest = min(min(t.x, t.y), t3), middle = max(min(t.x, t.y), min(max(t.x, t.y), t3));
        const Real ratio = smallest * reciprocal(middle + Real(tiny)), third = width * twice_area * Real(1.0 / 3);
        const Vec2<Real> border{ratio * reciprocal(low_side), (Real(3) - ratio) * reciprocal(perimeter - low_side)};
        const Vec2<Real> moved = choose(random.uniform() < square(width), width * Vec2<Real>{smallest, middle},
                                        scale_add(Real(1) - width, {smallest, middle}, third * border));
        const Real largest =
            (twice_area - dot(moved, {low_side, perimeter - low_side - high_side})) * reciprocal(high_side);
        return {select(low1, moved.x, select(high1, largest, moved.y)),
                select(low2, moved.x, select(high2, largest, moved.y))};
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> heights{height1, height2},
            lines{p.y + radius, fma(p.x, corner.y, fma(-p.y, corner.x, radius))};
        const Vec2<Real> base{height1 * floor(lines.x * reciprocal(height1)),
                              height2 * floor(lines.y * reciprocal(height2))};
        const Vec2<Real> t = lines - base;
        const Real t3 = (twice_area - dot(t, {side1, side2})) * reciprocal(side3);
        const auto flipped = t3 <= Real(0);
        const Vec2<Real> moved = toward_border(choose(flipped, heights - t, t), abs(t3), random);
        const Vec2<Real> placed = base + choose(flipped, heights - moved, moved) - Vec2<Real>{radius, radius};
        const Vec2<Real> u{fma(placed.x, corner.x, placed.y) * reciprocal(corner.y), placed.x};
        return from_polar(square(weight) * pow(norm(u), exponent),
                          fma(Real(tau), trunc(abs(order) * random.uniform()), argument(u)) * inverse);
    }
};

} // namespace kiln::variations
