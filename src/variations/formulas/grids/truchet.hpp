#pragma once
// Truchet's square tiles, each of which holds two arcs in one of two orientations.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// The arcs of the tiles, and the seed that chooses each tile's orientation.
template <class Real> struct TruchetArcs {
    Real exponent, arc_width, seed_given;
    Real power = clamp(exponent, 0.001, 2);
    Real half_width = min(clamp(arc_width, 0.001, 1) * (pow(2, 1 / power) - 1) / 2, huge);
    Exact<Real> seed = exactly(seed_given), ratio = exactly(sqrt(3 / (8 * nonzero(seed_given))));

    /// The usual key of a tile. It is NaN for a negative seed, which turns every tile.
    double key_of(Vec2<Real> tile) const {
        const double column = ratio() * double(tile.x), row = ratio() * double(tile.y);
        return (seed() + column + row + column * row) * ratio() / 2;
    }
    bool is_turned(double key) const {
        if (seed_given == 0 || seed_given == 1) return seed_given == 1;
        return !(fmod(fmod(32747 * key + 12345, 65535.0), 2.0) < 1);
    }
    /// The number of arcs, from 0 to 2, on which a place in the unit square lies.
    int count(Vec2<Real> place, double key) const {
        const auto on_arc = [&](Real across, Real up) {
            return int(abs(pow(pow(across, power) + pow(up, power), 1 / power) - 0.5) < half_width);
        };
        const Real across = is_turned(key) ? 1 - place.x : place.x;
        return on_arc(across, place.y) + on_arc(1 - across, 1 - place.y);
    }
    /// Keeps the points on the arcs, and turns the others half a turn about the origin. `period` is the pattern's.
    Vec2<Real> filled(Vec2<Real> p, Real period, double key) const {
        const Vec2<Real> place = each_fraction(p / nonzero(period));
        return Real(2 * count(place, key)) * (place + each_floor(p)) - p;
    }
};

template <class Real> struct TruchetFill {
    KILN_VARIATION("Truchet_fill", from::both, (exponent, 2, .jwildfire = {0}), (arc_width, 0.5, .jwildfire = {0}),
                   (seed, 0, .kind = Kind::seed));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_prefixes = {"tf_"}, .jwildfire_names = {"truchet_fill"});
    Context<Real> context;
    TruchetArcs<Real> arcs{context.jwildfire() ? exponent : wrapped(exponent, 0.001, 2),
                           context.jwildfire() ? arc_width : wrapped(arc_width, 0.001, 1), seed};

    Vec2<Real> operator()(Vec2<Real> p) const { return arcs.filled(p, weight, arcs.key_of(each_round(fold(p)))); }
};

/// Keeps the points between the arcs, and sends the others to the origin.
template <class Real> struct TruchetInv {
    KILN_VARIATION("Truchet_inv", from::plugins, (exponent, 2, .limits = reals(0, 2)), (arc_width, 0.5),
                   (rotation, 0, .kind = Kind::angle), (size, 1, .limits = reals(0)), (seed, 1, .kind = Kind::seed));
    TruchetArcs<Real> arcs{exponent, arc_width, seed};
    Real frequency = (cos(rotation) + sin(rotation)) / nonzero(weight);

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> place = each_fraction(frequency * p);
        return arcs.count(place, arcs.key_of(each_floor(p + Vec2<Real>{0.5, 0.5}))) == 0
                   ? size * (place + each_floor(p))
                   : Vec2<Real>{};
    }
};

/// Acts as Truchet_fill does inside a diamond in each cell of side `amp`.
template <class Real> struct TruchetGlyph {
    KILN_VARIATION("Truchet_glyph", from::plugins, (exponent, 2, .limits = reals(0, 2)), (arc_width, 0.5),
                   (amp, 6, .limits = reals(0)), (extent, 0.9, .name = "max", .limits = reals(0)),
                   (degrees, 45, .name = "angle"), (seed, 1, .kind = Kind::seed));
    TruchetArcs<Real> arcs{exponent, arc_width, seed};
    Real side = epsilon_if_small(amp);
    Vec2<Real> turn = cis(-radians(degrees));

    Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> offset = fold((each_fraction(p / side) - Vec2<Real>{0.5, 0.5}) * turn);
        const Vec2<Real> tile = each_round(fold(p));
        if (offset.x + offset.y >= extent / 2) return p;
        return arcs.filled(p, weight, cell_hash(double(tile.x), double(tile.y), arcs.seed()));
    }
};

/// Replaces each unit cell by a bar, upright and level in turn, which draws a weave.
template <class Real> struct TruchetKnot {
    KILN_VARIATION("truchet_knot", from::plugins);

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> cell = each_floor(p);
        const Vec2<Real> bar = scaled(Vec2<Real>{0.5, 1.3}, random_pair(random) - Vec2<Real>{0.5, 0.5});
        return weight * (cell + (is_odd(cell.x + cell.y) ? times_i(bar) : bar));
    }
};

} // namespace kiln::variations
