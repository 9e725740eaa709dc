#pragma once
// Variations that ignore the input and draw one long orbit of a map of their own.
//
// The orbit spreads slowly, so walkers that all began at its start would draw only its beginning. The host therefore
// runs it once and notes milestones, and each walker follows it from a random one of those.

#include "variations/formulas/common/scalar.hpp"

namespace kiln::variations {

#ifdef KILN_CATALOG
/// The x and y of evenly spaced points on the first four million steps of an orbit. That is about as far as one of
/// JWildfire's threads gets in a picture of 500 by 500 pixels.
template <class Map> std::vector<float> orbit_milestones(const Map& map, Vec2<double> point) {
    constexpr int milestones = 1 << 16, steps_between = 64;
    std::vector<float> coordinates;
    for (int milestone = 0; milestone < milestones; ++milestone) {
        coordinates.insert(coordinates.end(), {float(point.x), float(point.y)});
        for (int step = 0; step < steps_between; ++step) point = map(point);
    }
    return coordinates;
}
#endif

/// A walker's place on the orbit.
template <class Real> struct OrbitCursor {
    Real has_started;
    Vec2<Real> point;

    /// Takes one step and returns the new point.
    template <class Map> Vec2<Real> advance(const Map& map, Table milestones, auto& random) {
        if (has_started == 0) {
            const int milestone = random_below(random, milestones.size / 2);
            point = {milestones[2 * milestone], milestones[2 * milestone + 1]};
            has_started = 1;
        }
        return point = map(point);
    }
};

/// Barry Martin's map, which fills ever wider rings with lace. `random` has no effect of its own.
template <class Real> struct Hopalong {
    KILN_VARIATION("hopalong", from::jwildfire, (seed, 1, .name = "random", .kind = Kind::seed, .limits = truncated()),
                   (a, 0.75, .limits = reals(-1, 1)), (b, 0.5, .limits = reals(-1, 1)),
                   (c, 0.25, .limits = reals(-1, 1)), (startx, 0), (starty, 0));
    struct Map {
        Real a, b, c;
        Vec2<Real> operator()(Vec2<Real> p) const { return {p.y - sign(p.x) * sqrt(abs(b * p.x - c)), a - p.x}; }
    } map{a, b, c};
    KILN_TABLE(orbit_milestones<Map>, map, Vec2<Real>{startx, starty});
    using Memory = OrbitCursor<Real>;

    Vec2<Real> operator()(Vec2<Real>, auto& random, Memory& cursor, Table milestones) const {
        return weight * cursor.advance(map, milestones, random);
    }
};

/// A relative of hopalong, with a sine in place of the square root.
template <class Real> struct Threeply {
    KILN_VARIATION("threeply", from::jwildfire, (a, -55), (b, -1), (c, -42));
    KILN_TRAITS(trait::flat | trait::overwrites_x | trait::overwrites_y);
    struct Map {
        Real a, c, ripple, slope;
        Vec2<Real> operator()(Vec2<Real> p) const {
            return {p.y - sign(p.x) * abs(sin(p.x) * ripple + c - p.x * slope), a - p.x};
        }
    } map{a, c, cos(b), sin(a + b + c)};
    KILN_TABLE(orbit_milestones<Map>, map, origin<Real>());
    using Memory = OrbitCursor<Real>;

    Vec2<Real> operator()(Vec2<Real>, auto& random, Memory& cursor, Table milestones) const {
        return weight / 1000 * cursor.advance(map, milestones, random);
    }
};

/// Devaney's map, whose chaotic region has the shape of a gingerbread man.
template <class Real> struct GingerbreadMan {
    KILN_VARIATION("gingerbread_man", from::jwildfire);
    KILN_TRAITS(trait::flat | trait::overwrites_x | trait::overwrites_y);
    struct Map {
        Real offset;
        Vec2<Real> operator()(Vec2<Real> p) const { return {offset - p.y + abs(p.x), p.x}; }
    } map{1};
    KILN_TABLE(orbit_milestones<Map>, map, Vec2<Real>{-0.1, 0});
    using Memory = OrbitCursor<Real>;

    Vec2<Real> operator()(Vec2<Real>, auto& random, Memory& cursor, Table milestones) const {
        return weight * cursor.advance(map, milestones, random);
    }
};

/// Every second point of an orbit of McMillan's map.
template <class Real> struct Macmillan {
    KILN_VARIATION("macmillan", from::jwildfire, (a, 1.6), (b, 0.4), (startx, 0.1), (starty, 0.1));
    struct Map {
        Real a, b;
        Vec2<Real> once(Vec2<Real> p) const { return {p.y, -p.x + 2 * a * (p.y / (1 + square(p.y))) + b * p.y}; }
        Vec2<Real> operator()(Vec2<Real> p) const { return once(once(p)); }
    } map{a, b};
    KILN_TABLE(orbit_milestones<Map>, map, Vec2<Real>{startx, starty});
    using Memory = OrbitCursor<Real>;

    Vec2<Real> operator()(Vec2<Real>, auto& random, Memory& cursor, Table milestones) const {
        return weight * cursor.advance(map, milestones, random);
    }
};

/// Gumowski and Mira's map, which draws shapes like plankton. As in JWildfire, `random` takes the place of `a`.
template <class Real> struct GumowskiMira {
    KILN_VARIATION("gumowski_mira", from::jwildfire,
                   (seed, 1, .name = "random", .kind = Kind::seed, .limits = truncated()),
                   (step, 0.001, .limits = reals(0, 1)), (a, 0.000001), (b, 0.05));
    KILN_TRAITS(trait::flat | trait::overwrites_x | trait::overwrites_y);
    struct Map {
        Real slope, drift, b;
        Real force(Real t) const { return slope * t + 2 * (1 - slope) * t * t / (1 + t * t); }
        Vec2<Real> operator()(Vec2<Real> p) const {
            const Real x = p.y + drift * (1 - b * square(p.y)) * p.y + force(p.x);
            return {x, force(x) - p.x};
        }
    } map{step - 0.078, 1e-6 * (1 + 0.99 * java_random(seed + 1, 1)), b};
    KILN_TABLE(orbit_milestones<Map>, map, Vec2<Real>{5, 5});
    using Memory = OrbitCursor<Real>;

    Vec2<Real> operator()(Vec2<Real>, auto& random, Memory& cursor, Table milestones) const {
        return weight * cursor.advance(map, milestones, random);
    }
};

} // namespace kiln::variations
