#pragma once
// Crackle has a file to itself so that only kernels that use it compile its table.

#include "variations/formulas/core/crackle_noise.hpp"
#include "variations/kernel/declaration.hpp"
#include "variations/kernel/lanes.hpp"

namespace kiln::variations {

/// The offset of a cell's site. Beyond the measured table, a hash with the same spread gives the same texture.
template <class Scalar> KILN_HD Vec2<Scalar> crackle_noise(Vec2<Scalar> cell, u32 layer) {
    if (layer == 0 && abs(cell.x) <= crackle_reach && abs(cell.y) <= crackle_reach) {
        const short* offsets = measured_crackle_noise(int(cell.x), int(cell.y));
        return Scalar(crackle_unit) * Vec2<Scalar>{Scalar(offsets[0]), Scalar(offsets[1])};
    }
    u32 hash = u32(to_int(cell.x)) * 0x9e3779b1U + u32(to_int(cell.y)) * 0x85ebca77U + layer * 0xc2b2ae3dU;
    hash = (hash ^ hash >> 16) * 0x7feb352dU;
    hash = (hash ^ hash >> 15) * 0x846ca68bU;
    hash ^= hash >> 16;
    return Scalar(0x1p-16) * Vec2<Scalar>{Scalar(short(hash)), Scalar(short(hash >> 16))};
}

/// Blurs a disc, then shrinks each of its Voronoi cells toward the cell's site.
template <class Real> struct Crackle {
    KILN_VARIATION("crackle", from::both, (cellsize, 1), (power, 0.2), (distort, 0), (scale, 1),
                   (z, 0, .kind = Kind::seed));
    Real spacing = limited(cellsize, 0.0001) / 2, inverse = 1 / spacing;
    Real layer = z == 0 ? 0 : 1 + floor(65536 * fraction(z / pi));

    KILN_HD VariationNotes notes() const {
        if (distort == 0 || (z == 0 && cellsize >= 0.1)) return {};
        return {.warning = "crackle's cells will differ from other programs': they match only where crackle_z is 0 and "
                           "crackle_cellsize is at least 0.1"};
    }

    /// One of the three by three cells around `cell`, numbered from 0 to 8. Number 4 is `cell` itself.
    static KILN_HD Vec2<Real> neighbour(Vec2<Real> cell, int number) {
        const int across = number / 3 - 1, up = number % 3 - 1;
        return cell + Vec2<Real>{Real(float(across)), Real(float(up))};
    }
    KILN_HD Vec2<Real> site_of(Vec2<Real> cell) const {
        const u32 key = u32(int_of(layer));
        return scale_add(distort, lane_by_lane(cell, [key](LanePoint<Real> one) { return crackle_noise(one, key); }),
                         cell);
    }

    /// A point's cell, that cell's site, and the point's offset from the site, all in units of the spacing.
    struct Place {
        Vec2<Real> cell, site, offset;
    };
    KILN_HD Place random_place(auto& random) const {
        const Real first = random.uniform(), second = random.uniform();
        const Real radius = inverse * fma(Real(0.5), first + second, Real(0.25) * (random.uniform() - Real(0.5)));
        const Vec2<Real> point = from_polar(radius, Real(tau) * random.uniform()),
                         start{floor(point.x), floor(point.y)};
        Vec2<Real> cell = start, site = start;
        Real min_squared = Real(huge);
        KILN_NO_UNROLL
        for (int number = 0; number < 9; ++number) {
            const Vec2<Real> candidate = site_of(neighbour(start, number));
            const Real squared = norm(point - candidate);
            cell = choose(squared < min_squared, neighbour(start, number), cell);
            site = choose(squared < min_squared, candidate, site);
            min_squared = min(squared, min_squared);
        }
        return {cell, site, point - site};
    }
    /// The level is 0 at the site and 1 on the cell's edge.
    KILN_HD Real level_of(const Place& place) const {
        Real level = Real(-huge);
        KILN_NO_UNROLL
        for (int number = 0; number < 9; ++number) {
            if (number == 4) continue;
            const Vec2<Real> apart = site_of(neighbour(place.cell, number)) - place.site;
            level = max(level, Real(2) * dot(place.offset, apart) * reciprocal(norm_plus(apart, Real(tiny))));
        }
        return level;
    }
    KILN_HD Vec2<Real> moved(const Place& place, Real level) const {
        return weight * spacing *
               scale_add(scale * pow(abs(level), power) * reciprocal(level + Real(tiny)), place.offset, place.site);
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        const Place place = random_place(random);
        return any(scale != Real(0)) ? moved(place, level_of(place)) : weight * spacing * place.site;
    }
};

} // namespace kiln::variations
