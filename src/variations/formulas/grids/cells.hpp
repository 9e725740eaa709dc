#pragma once
// Variations that treat each cell of a square grid by itself.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// A square grid whose cells' centres are exact enough to hash.
template <class Real> struct HashedGrid {
    Real side, seed_given;
    Exact<Real> exact_side = exactly(side), seed = exactly(seed_given);

    Vec2<Real> centre(Vec2<Real> p) const { return side * (each_floor(p / side) + Vec2<Real>{0.5, 0.5}); }
    Vec2<double> exact_centre(Vec2<Real> p) const {
        return exact_side() * Vec2<double>{double(floor(p.x / side)) + 0.5, double(floor(p.y / side)) + 0.5};
    }
    /// With `is_mirrored`, the cells that are mirror images in an axis have the same hash.
    Real hash(Vec2<Real> p, bool is_mirrored) const {
        const Vec2<double> place = exact_centre(p), key = is_mirrored ? scaled(place, place) : place;
        return cell_hash(key.x, key.y, seed());
    }
};

/// What bwraps divides by so that a bubble fills its circle. `reach` is the bubble's gain times the circle's radius.
template <class Real> Real bubble_peak(Real reach) { return reach > 2 ? 1 : 4 * reach / (4 + square(reach)); }

/// Bwraps with a hashed size for each bubble.
template <class Real> struct BwrapsRand {
    KILN_VARIATION("bwraps_rand", from::plugins, (cellsize, 1), (space, 0), (gain, 2), (inner_twist, 0),
                   (outer_twist, 0), (symm, 0, .kind = Kind::toggle), (seed, 1, .kind = Kind::seed));
    HashedGrid<Real> grid{cellsize, seed};
    Real max_radius = cellsize / (2 + 2 * square(space));

    Vec2<Real> operator()(Vec2<Real> p) const {
        if (cellsize == 0) return weight * p;
        const Vec2<Real> centre = grid.centre(p), swollen = square(gain) * (p - centre);
        const Real radius = max_radius * grid.hash(p, symm != 0);
        if (length(p - centre) > abs(radius)) return weight * p;
        const Vec2<Real> unit = 4 / nonzero(bubble_peak(square(gain) * radius) * (4 + norm(swollen))) * swollen;
        return weight * (centre + radius * turned_by(unit, -mix(inner_twist, outer_twist, norm(unit))));
    }
};

/// Bwraps in which a hash gives each cell a size, a turn, and a bubble, a loonie or a flower.
template <class Real> struct Bwrands {
    KILN_VARIATION("bwrands", from::jwildfire, (cellsize, 1), (space, 0), (gain, 1.25), (inner_twist, 0),
                   (outer_twist, 0), (seed, 3210, .kind = Kind::seed, .limits = integers()),
                   (rrot, 1, .limits = reals(0, 1)), (rmin, 0.25, .limits = reals(0, 1)),
                   (loonie_chance, 0.5, .limits = reals(0, 1)), (petals_chance, 0.5, .limits = reals(0, 1)),
                   (minpetals, 3, .limits = integers(1, 1000)), (maxpetals, 20, .limits = integers(1, 1000)));
    KILN_TRAITS(trait::flat);
    Real radius = cellsize / (2 + 2 * square(space)), swell = square(gain) / radius + 1e-6;
    Real bubble_gain = swell * radius / bubble_peak(swell * radius), low_seed = mod(seed, 65536);

    /// A cell's numbers. All but `petals` are from 0 to 1.
    struct Cell {
        Real area, turn, kind, petals;
    };

    /// Takes the 16 bits of the result from a where the mask is set, and otherwise from b.
    static u32 spliced(u32 a, u32 b, u32 mask) { return (a & mask) | (b & (0xffff - mask)); }
    /// Joins the low byte of a to the high byte of b.
    static u32 joined(u32 a, u32 b) { return (a << 8 & 0xffff) | b >> 8; }
    Cell hashed(Vec2<Real> cell) const {
        const u32 column = (u32(to_int(cell.x)) ^ 46657) & 0xffff, row = (u32(to_int(cell.y)) ^ 40321) & 0xffff;
        const u32 product = (column * row + u32(low_seed)) & 0xffff;
        const u32 first = joined(spliced(column, row, 0x5a5a), product);
        const u32 second = joined(product, spliced(row, column, 0x5a5a));
        const u32 a = spliced(first, second, 0xaaaa), b = spliced(second, first, 0xaaaa);
        const u32 kind = spliced(857 * a - 4, 8 - 977 * b, 0xff00);
        const u32 petals = spliced(857 * b - 4, 8 - 977 * a, 0xff00) / 8;
        return {mix(rmin, 1, Real(a) / 0xffff), Real(b) / 0xffff, Real(kind) / 0xffff,
                min(minpetals, maxpetals) + Real(petals % u32(1 + abs(maxpetals - minpetals)))};
    }
    Real flower_gain(Vec2<Real> offset, Cell cell, auto& random) const {
        const Real petal = abs(2 * fraction(cell.petals * (pi + argument(offset)) / tau) - 1);
        if (random.uniform() < petal / 2 + 0.25) return 1.1 * petal * (1 - length(offset));
        return sqrt(cell.area) * radius / length(offset) - 1 + petal;
    }
    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        if (cellsize == 0) return weight * p;
        const Vec2<Real> corner = each_floor(p / cellsize), centre = cellsize * (corner + Vec2<Real>{0.5, 0.5});
        const Vec2<Real> offset = p - centre;
        const Cell cell = hashed(corner);
        if (norm(offset) > cell.area * square(radius)) return weight * p;
        const bool is_loonie = cell.kind < loonie_chance;
        const bool is_bubble = cell.kind >= loonie_chance + petals_chance || cell.kind == loonie_chance;
        const Real stretch = is_loonie   ? sqrt(cell.area * square(radius) / norm(offset) - 1)
                             : is_bubble ? bubble_gain / (1 + norm(swell * offset) / (4 * cell.area))
                                         : flower_gain(offset, cell, random);
        const Real outward = (is_bubble ? sqrt(cell.area) : 1) * norm(stretch / radius * offset);
        return weight *
               (centre + stretch * turned_by(offset, -mix(inner_twist, outer_twist, outward) - tau * rrot * cell.turn));
    }
};

/// Cuts each cell into `num` nested square rings, and turns each ring a quarter further than the last.
template <class Real> struct Squares {
    KILN_VARIATION("squares", from::plugins, (cellsize, 0), (first, 0, .name = "min", .limits = reals(0)),
                   (last, 10, .name = "max", .limits = reals(0)), (num, 10), (seed, 1, .kind = Kind::seed), (zero, 0.5),
                   (zero_seed, 1, .kind = Kind::seed));
    HashedGrid<Real> extents{cellsize, seed}, omissions{cellsize, zero_seed};

    Vec2<Real> operator()(Vec2<Real> p) const {
        if (cellsize == 0) return weight * p;
        const Vec2<Real> centre = extents.centre(p);
        const Vec2<Real> rings = fold(each_floor(2 * num / cellsize * (p - centre) + Vec2<Real>{0.5, 0.5}));
        const Real ring = max(rings.x, rings.y);
        if (ring < first || ring > last + floor(extents.hash(p, true) * (num - last)) || omissions.hash(p, true) < zero)
            return weight * p;
        return weight * (centre + turned_by(p - centre, pi / 2 * (ring - first)));
    }
};

/// Checks on a blend of sinusoidal and spherical.
template <class Real> struct Sschecks {
    KILN_VARIATION("sschecks", from::plugins, (x, 0.5), (y, 0.5), (size, 0.5), (rnd, 0));

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> cell = each_round(p / nonzero(size));
        const Real jitter = rnd * random.uniform();
        const Vec2<Real> shift = is_odd(cell.x + cell.y) ? Vec2<Real>{jitter - x, -y} : Vec2<Real>{x, y + jitter};
        return weight * (weight / nonzero(norm(p)) * Vec2<Real>{sin(p.x), sin(p.y)} + shift);
    }
};

/// The sum of a bubble, boarders with its own widths, and an unweighted share of the point.
template <class Real> struct SplitBrdr {
    KILN_VARIATION("SplitBrdr", from::both, (x, 0.25), (y, 0.25), (px, 0), (py, 0));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_prefixes = {"splitb_"}, .jwildfire_names = {"splitbrdr"});

    Vec2<Real> toward_border(Vec2<Real> offset) const {
        if (abs(offset.x) >= abs(offset.y)) return {offset.x >= 0 ? x : -y, y * offset.y / nonzero(abs(offset.x))};
        return Vec2<Real>{(offset.y >= 0 ? y : x) * offset.x, y * offset.y} / abs(offset.y);
    }
    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> offset = p - Vec2<Real>{rint(p.x), rint(p.y)};
        const Vec2<Real> border = random.uniform() < 0.75 ? toward_border(offset) : Vec2<Real>{};
        return weight * (4 / (norm(p) + 4) * p + p - offset / 2 + border) + scaled(Vec2<Real>{px, py}, p);
    }
};

/// Draws a net of lines between hashed sites in neighbouring unit cells. The size of the weight has no effect.
template <class Real> struct Crackle2 {
    KILN_VARIATION("crackle2", from::plugins, (cellsize, 1, .limits = reals(0.0001)));

    Vec2<Real> site(Vec2<Real> cell) const {
        const double column = double(cell.x), row = double(cell.y);
        return cellsize * cell + Vec2<Real>{cell_hash(column, row, 34554), cell_hash(row, 3 * column, 34561)};
    }
    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> cell = each_floor(p), step{Real(random_sign(random)), 0};
        const Vec2<Real> neighbour = cell + (random.coin() ? swapped(step) : step);
        return mix(site(cell), site(neighbour), random.uniform());
    }
};

/// Gives only a displacement along one direction, of a length that is hashed for each block. Artists add linear to it.
template <class Real> struct PixelFlow {
    KILN_VARIATION("pixel_flow", from::both, (degrees, 90, .name = "angle"), (len, 0.1), (width, 200),
                   (seed, 42, .kind = Kind::seed, .limits = integers()), (enable_dc, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::writes_colour | trait::flat);
    Context<Real> context;
    Vec2<Real> stroke = from_polar(weight * len, radians(degrees));
    Exact<Real> exact_seed = exactly(seed);

    int times_seed(int n) const { return int(u32(n) * u32(to_int(exact_seed()))); }
    /// The number of the block that holds a coordinate, after a hashed shift that makes the blocks uneven.
    int block_of(Real t) const {
        const int block = to_int(floor(width * t));
        const double shift = 2 - 4 * wang_hash(int(u32(times_seed(block)) + 1));
        return to_int(block + (context.jwildfire() ? shift : trunc(shift)));
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const int column = block_of(p.x), row = block_of(p.y);
        const double half_row = times_seed(row) / 2.0;
        const int first_key = int(u32(row) - u32(times_seed(column)));
        const int second_key = to_int(column + (context.jwildfire() ? trunc(half_row) : half_row));
        const Real along = random.uniform(), reach = (wang_hash(first_key) + wang_hash(second_key)) / 2;
        if (enable_dc == 1) state.colour = along;
        state.write(stage, reach * square(square(along)) * stroke);
    }
};

/// Draws a city of blocks with hashed heights and colours. It ignores the point and the size of the weight.
template <class Real> struct RandCubes {
    KILN_VARIATION("randCubes", from::plugins, (block_size, 1, .name = "blockSize"),
                   (block_height, 1, .name = "blockHeight"), (spread, 3),
                   (seed, 1, .kind = Kind::seed, .limits = integers()), (density, 1));
    KILN_TRAITS(trait::writes_colour | trait::displaces | trait::overwrites_all);
    Exact<Real> exact_seed = exactly(seed);

    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> block = each_floor(spread * Vec2<Real>{laplace_variate(random), laplace_variate(random)});
        const u32 column = u32(to_int(block.x)), row = u32(to_int(block.y)), key = u32(to_int(exact_seed()));
        const Real storeys = wang_hash(int(column * key)) + wang_hash(int(column + row * key));
        const Vec3<Real> value{block_size * (density * block + random_pair(random)),
                               block_height * storeys * pow(random.uniform(), 0.125)};
        state.colour = storeys / 2;
        state.replace(stage, stage == Stage::regular ? value : state.input_of(stage) + value);
    }
};

/// Repeats the plane along a horizontal or a vertical band, at random. The weight has no effect on x and y.
template <class Real> struct Intersection {
    KILN_VARIATION("intersection", from::jwildfire, (xwidth, 5), (xtilesize, 0.5), (xmod1, 0.3), (xmod2, 1),
                   (xheight, 0.5), (yheight, 5), (ytilesize, 0.5), (ymod1, 0.3), (ymod2, 1), (ywidth, 0.5));
    KILN_TRAITS(trait::flat);

    static Real into_band(Real t, Real reach, Real period) {
        if (t > reach) return fmod(t + reach, period * reach) - reach;
        return t < -reach ? reach - fmod(reach - t, period * reach) : t;
    }
    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real tile = laplace_variate(random);
        if (random.coin()) return {xtilesize * (p.x + round(xwidth * tile)), xheight * into_band(p.y, xmod1, xmod2)};
        return {ywidth * into_band(p.x, ymod1, ymod2), ytilesize * (p.y + round(yheight * tile))};
    }
};

/// Repeats space on a lattice, and fades it away from the origin.
template <class Real> struct LogTile2 {
    KILN_VARIATION("log_tile2", from::jwildfire, (spreadx, 2), (spready, 2), (spreadz, 0));

    Vec3<Real> operator()(Vec3<Real> p, auto& random) const {
        const Vec3<Real> tile =
            each_round(Vec3<Real>{{laplace_variate(random), laplace_variate(random)}, laplace_variate(random)});
        return weight * (p + scaled(vec3<Real>(spreadx, spready, spreadz), tile));
    }
};

} // namespace kiln::variations
