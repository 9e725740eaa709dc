#pragma once
// Variations that repeat over a square grid, or over stripes or rings.

#include "variations/kernel/declaration.hpp"

namespace kiln::variations {

template <class Real> KILN_HD Vec2<Real> cell_centre(Vec2<Real> p, Real size, Real inverse) {
    return size * Vec2<Real>{floor(p.x * inverse) + Real(0.5), floor(p.y * inverse) + Real(0.5)};
}

template <class Real> struct Bwraps {
    KILN_VARIATION("bwraps", from::both, (cellsize, 1, .typical = reals(0.5, 1.5)), (space, 0),
                   (gain, 1, .typical = reals(1, 2), .jwildfire = {2}), (inner_twist, 0), (outer_twist, 0));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.other_names = {"bwraps2", "bwraps7"}, .unflattens = {.regular = true},
               .apophysis_order = {.pre = 9, .post = 3}, .jwildfire_names = {"bwraps7", "pre_bwraps2", "post_bwraps2"});
    Context<Real> context;
    Real inverse = 1 / nonzero(cellsize), radius = cellsize / (2 + 2 * square(space));
    Real limit = cellsize == 0 ? -1 : square(radius);
    Real unit = context.apophysis()                                  ? radius + 1e-6
                : context.jwildfire() && !context.is(Stage::regular) ? nonzero(cellsize)
                                                                     : 1;
    Real zoom = square(gain) / unit + 1e-6;
    Real bulge = zoom * radius > 2 ? 4 * zoom : (4 + square(zoom * radius)) / nonzero(radius);
    Real outside_gain = context.apophysis() && !context.is(Stage::regular) ? 1 : weight;

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> centre = cell_centre(p.xy, cellsize, inverse), offset = p.xy - centre;
        const Real squared = norm(offset), scale = bulge * reciprocal(fma(square(zoom), squared, Real(4)));
        const Real twist = fma(inner_twist - outer_twist, square(scale) * squared, -inner_twist);
        const Vec2<Real> inside = times_add(offset, from_polar(radius * scale, twist), centre);
        return choose(squared > limit, outside_gain * p, weight * Vec3<Real>{inside, p.z});
    }
};

template <class Real> struct Gnarly {
    KILN_VARIATION("gnarly", from::plugins, (cellsize, 1), (twist, 1));
    Real inverse = 1 / nonzero(cellsize);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Vec2<Real> centre = cell_centre(p, cellsize, inverse), offset = p - centre;
        const Real t = norm_plus((inverse + inverse) * offset, Real(tiny));
        return weight * choose(t > Real(1), p, times_add(offset, cis(-twist * log(t)), centre));
    }
};

template <class Real> struct Boarders2 {
    KILN_VARIATION("boarders2", from::both, (c, 0.5, .jwildfire = {0.4}), (left, 0.5, .jwildfire = {0.65}),
                   (right, 0.5, .jwildfire = {0.35}));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"boarders2", "pre_boarders2"});
    Real scale = abs(c), border = scale * abs(left), chance = scale * (1 + abs(right));

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> centre{round(p.x), round(p.y)}, offset = p - centre;
        const Real to_border = fma(border, reciprocal(max(abs(offset.x), abs(offset.y))), scale);
        return weight * scale_add(select(random.uniform() < chance, to_border, scale), offset, centre);
    }
};

template <class Real> struct Checks {
    KILN_VARIATION("checks", from::plugins, (x, 0.5), (y, 0.5), (size, 0.5), (rnd, 0));
    KILN_TRAITS(trait::weights_z);
    Real inverse = 1 / nonzero(size);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real blur = rnd * random.uniform();
        return weight * (p + choose(is_odd(round(p.x * inverse) + round(p.y * inverse)), Vec2<Real>{blur - x, -y},
                                    Vec2<Real>{x, y + blur}));
    }
};

template <class Real> struct Shredlin {
    KILN_VARIATION("shredlin", from::plugins, (xdistance, 1), (xwidth, 0.5), (ydistance, 1), (ywidth, 0.5));
    KILN_TRAITS(trait::weights_z);
    Vec2<Real> inverse{1 / nonzero(xdistance), 1 / nonzero(ydistance)},
        width{limited(xwidth, -1, 1), limited(ywidth, -1, 1)};

    static KILN_HD Real shred(Real t, Real distance, Real per_unit, Real filled) {
        const Real strips = t * per_unit, strip = trunc(strips);
        return distance *
               (fma(filled, strips - strip, strip) + negate_if(t < Real(0), fma(Real(-0.5), filled, Real(0.5))));
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight *
               Vec2<Real>{shred(p.x, xdistance, inverse.x, width.x), shred(p.y, ydistance, inverse.y, width.y)};
    }
};

template <class Real> struct TileLog {
    KILN_VARIATION("tile_log", from::both, (spread, 1));
    Context<Real> context;
    Real z_gain = context.jwildfire() ? weight : context.neutral_z_gain();

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real reach = negate_if(random.coin(), spread);
        return weight * Vec2<Real>{p.x + round(reach * log(Real(1) - random.uniform())), p.y};
    }
};

template <class Real> struct TileHlp {
    KILN_VARIATION("tile_hlp", from::both, (width, 1));
    KILN_TRAITS(trait::flat);
    Real inverse = 1 / nonzero(width);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real tiles = p.x * inverse;
        const auto moves = cos(Real(pi) * (tiles - trunc(tiles))) < fma(Real(2), random.uniform(), Real(-1));
        return weight * Vec2<Real>{p.x - select(moves, select(tiles > Real(0), width, -width), Real(0)), p.y};
    }
};

/// The weight of Kaleidoscope only switches it on, and so does that of target.
template <class Real> struct Kaleidoscope {
    KILN_VARIATION("Kaleidoscope", from::both, (pull, 0), (rotate, 1), (line_up, 1), (x, 0), (y, 0));
    KILN_TRAITS(trait::flat);
    KILN_FACTS(.jwildfire_names = {"kaleidoscope"});
    Context<Real> context;
    // JWildfire turns by 45 radians, where the others turn by 45 degrees.
    Vec2<Real> turn = context.jwildfire() ? Vec2<Real>{rotate * cos(Real(45)), sin(Real(45))}
                                          : rsqrt(Real(2)) * Vec2<Real>{rotate, 1};
    Real shift_x = line_up + x, above = pull + line_up + y, below = -pull - line_up;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return times_add(p, turn, {shift_x, select(p.y > Real(0), above, below)});
    }
};

template <class Real> struct Target {
    KILN_VARIATION("target", from::both, (even, 0, .kind = Kind::angle), (odd, 0, .kind = Kind::angle), (size, 1));
    KILN_TRAITS(trait::flat);
    Vec2<Real> even_turn = cis(even), odd_turn = cis(odd);
    Real period = limited(size, 0), half = period / 2, inverse = 1 / nonzero(period);

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real level = Real(0.5) * log(norm_plus(p, Real(tiny))),
                   phase = remainder(select(level < Real(0), half - level, level), period, inverse);
        return times(p, choose(phase < half, even_turn, odd_turn));
    }
};

} // namespace kiln::variations
