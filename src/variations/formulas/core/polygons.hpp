#pragma once
// Variations built on regular polygons and stars.

#include "variations/formulas/core/shapes.hpp"
#include "variations/kernel/lanes.hpp"

namespace kiln::variations {

/// The outline of a polygon whose corners may be rounded.
template <class Real> struct Outline {
    Real sides, roundstr, roundwidth, distortion;
    Real sector = tau / nonzero(sides), rounding = 2 * roundstr / nonzero(sides * sin(sector / 2));

    /// The outline's distance from the centre, `u` sectors from the middle of a side.
    KILN_HD Real operator()(Real u) const {
        const Real blend = select(roundstr == Real(0), Real(0), rounding * pow(u + u, roundwidth));
        return pow(abs(fma(Real(1) - blend, reciprocal(cos(sector * u)), blend)), distortion);
    }
};

template <class Real> struct Smartshape {
    KILN_VARIATION("smartshape", from::plugins, (power, 4), (roundstr, 0), (roundwidth, 1), (distortion, 1),
                   (compensation, 0));
    KILN_FACTS(.other_names = {"sshape"});
    Outline<Real> outline{limited(power, 2), roundstr, roundwidth, distortion};
    Real inverse = 1 / outline.sector, slope = 2 * tan(outline.sector / 2);
    Real compensates = compensation > 0 && distortion >= 1 ? 1 : 0;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        const Real sectors = (argument(p) + Real(pi)) * inverse, side = rint(sectors), offset = sectors - side;
        const Real u = select(compensates > Real(0), atan2(abs(offset) * slope, Real(1)) * inverse, abs(offset));
        return from_polar(weight * length(p) * outline(u), fma(outline.sector, side + copysign(u, offset), Real(-pi)));
    }
};

/// A weighted sum of four outlines: a hyperbolic polygon, a star, a spiral and a supershape.
template <class Real> struct ShapeSum {
    Real hypergon, hypergon_n, hypergon_r, star, star_n, star_slope, lituus, lituus_a;
    Real super, super_m, super_n1, super_n2, super_n3;
    Context<Real> context;
    Real hypergon_sector = tau / limited(whole(hypergon_n), 3), reach = 1 + square(hypergon_r);
    Real star_sector = tau / limited(whole(star_n), 3);
    Real slope = tan(context.jwildfire()          ? star_slope
                     : star_slope > pi / 2 - 1e-6 ? pi / 2 - 0.05
                                                  : limited(star_slope, 0));
    Real super_rate = super_m / 4, super_exponent = -1 / nonzero(super_n1);

    static KILN_HD Real off_centre(Real angle, Real sector) {
        return abs(fma(Real(-0.5), sector, remainder(abs(angle), sector, reciprocal(sector))));
    }
    /// The distance of the outline from the origin at an angle from -pi to pi.
    KILN_HD Real operator()(Real angle) const {
        Real radius = Real(0);
        if (any(hypergon != Real(0))) {
            const Real cosine = cos(off_centre(angle, hypergon_sector)), excess = reach - reciprocal(square(cosine));
            radius = hypergon * select(excess <= Real(0), Real(1), (sqrt(reach) - sqrt(abs(excess))) * cosine);
        }
        if (any(star != Real(0))) {
            const Vec2<Real> ray = cis(off_centre(angle, star_sector));
            radius = fma(star * abs(slope), reciprocal(abs(fma(slope, ray.x, ray.y)) + Real(tiny)), radius);
        }
        if (any(lituus != Real(0)))
            radius = fma(lituus, pow(abs(fma(angle, Real(1 / pi), Real(1))), -lituus_a), radius);
        if (any(super != Real(0)))
            radius = fma(super, pow(superformula(angle * super_rate, super_n2, super_n3), super_exponent), radius);
        return radius;
    }
};

/// The parameters of a variation that is built on a ShapeSum, and the initialiser that hands them to it.
#define KILN_SHAPE_SUM_PARAMETERS                                                                                      \
    (hypergon, 0), (hypergon_n, 4, .kind = Kind::integer, .jwildfire = {{}, integers(3)}), (hypergon_r, 1), (star, 0), \
        (star_n, 5, .kind = Kind::integer, .jwildfire = {{}, integers(3)}),                                            \
        (star_slope, pi / 2, .kind = Kind::angle, .jwildfire = {2}), (lituus, 0), (lituus_a, 1), (super, 0),           \
        (super_m, 1), (super_n1, 1), (super_n2, 1), (super_n3, 1, .jwildfire = {0})
#define KILN_SHAPE_SUM_MEMBERS                                                                                         \
    hypergon, hypergon_n, hypergon_r, star, star_n, star_slope, lituus, lituus_a, super, super_m, super_n1, super_n2,  \
        super_n3, context

/// Inverts the point in an outline. Its name in files really is "y".
template <class Real> struct ShapeInversion {
    KILN_VARIATION("y", from::both, KILN_SHAPE_SUM_PARAMETERS);
    KILN_TRAITS(trait::flat);
    Context<Real> context;
    ShapeSum<Real> outline{KILN_SHAPE_SUM_MEMBERS};

    KILN_HD Vec2<Real> operator()(Vec2<Real> p) const {
        return weight * square(outline(argument(p))) * reciprocal(norm(p)) * p;
    }
};

/// Draws a filled polygon, which may have stripes and a hole.
template <class Real> struct NBlur {
    KILN_VARIATION("nBlur", from::both,
                   (edges_given, 3, .name = "numEdges", .kind = Kind::integer, .jwildfire = {{}, integers()}),
                   (stripes_given, 0, .name = "numStripes", .kind = Kind::integer, .jwildfire = {{}, integers()}),
                   (stripe_ratio, 1, .name = "ratioStripes", .jwildfire = {{}, reals(0, 2)}),
                   (hole_ratio, 0, .name = "ratioHole", .jwildfire = {{}, reals(0, 1)}),
                   (circle_given, 0, .name = "circumCircle", .kind = Kind::toggle, .jwildfire = {{}, integers(0, 1)}),
                   (adjusts, 1, .name = "adjustToLinear", .kind = Kind::toggle, .jwildfire = {{}, integers(0, 1)}),
                   (even_given, 1, .name = "equalBlur", .kind = Kind::toggle, .jwildfire = {{}, integers(0, 1)}),
                   (exact_given, 0, .name = "exactCalc", .kind = Kind::toggle, .jwildfire = {{}, integers(0, 1)}),
                   (highlight, 1, .name = "highlightEdges"));
    KILN_FACTS(.other_prefixes = {"nb_"});
    Context<Real> context;
    Real edges = limited(whole(edges_given), 3), sector = tau / edges, apothem = cos(sector / 2);
    Real circle = limited(whole(circle_given), 0, 1), even = limited(whole(even_given), 0, 1);
    Real exact = circle > 0 ? 0 : limited(whole(exact_given), 0, 1), hole = limited(hole_ratio, 0,
                                                                                    exact > 0 ? 0.95 : 1);
    Real stripes = whole(stripes_given), quarter = sector / (4 * nonzero(abs(stripes)));
    Real stripe = stripes < 0 ? 2 - limited(stripe_ratio, 0, 2) : limited(stripe_ratio, 0, 2);
    Real squeeze = stripe / nonzero(1 - stripe);
    Real bias = (stripes < 0 ? 7.5 : 13) * (circle > 0 ? 0.1 : limited(highlight, 0.1)) / pow(edges, Real(1.3));
    Real bias_scale = sector / (2 * atan2(bias / 2, Real(1)));
    Real gain = whole(adjusts) < 1
                    ? weight
                    : weight / sin((fraction(edges / 4) == 0 ? edges / 2 - 1 : floor(edges / 2)) * sector / 2);
    Real z_gain = context.jwildfire() && context.preserves_z() ? gain : context.neutral_z_gain();

    /// This many attempts are ample, since at least one in 40 succeeds.
    static constexpr int max_attempts = 1000;

    KILN_HD Real onto_stripe(Real angle) const {
        const Real width = quarter + quarter;
        const Real nearest = round(angle * reciprocal(width)), off = fma(-width, nearest, angle);
        const Real shift =
            select(differ(is_odd(nearest), stripes < Real(0)), select(off < Real(0), Real(-1), Real(1)), Real(0));
        const Real within = fma(-shift, quarter, off), beyond = fma(-stripe, quarter, abs(within));
        const Real narrowed = select(stripe < Real(1) && beyond > Real(0), copysign(beyond * squeeze, within), within);
        return fma(width, nearest + shift, select(stripe > Real(1), stripe * within, narrowed));
    }
    KILN_HD Real spread(Real u) const { return select(even > Real(0), sqrt(u), u); }

    KILN_HD Vec2<Real> operator()(Vec2<Real>, auto& random) const {
        Real angle = Real(0), radius = Real(-1);
        KILN_NO_UNROLL
        for (int attempt = 0; attempt < max_attempts && any(radius < Real(0)); ++attempt) {
            const auto earlier = random;
            const Real u = random.uniform();
            Real a = select(exact > Real(0), sector * u,
                            fma(bias_scale, atan2(bias * (u - Real(0.5)), Real(1)), Real(0.5) * sector));
            if (any(stripes != Real(0))) a = onto_stripe(a);
            const Real edge = abs(apothem * reciprocal(cos(fma(Real(-0.5), sector, a)))), inner = hole * edge;
            const Real outer = select(circle > Real(0) || exact > Real(0), Real(1), edge),
                       first = outer * spread(random.uniform());
            const Real mended = select(first < inner, fma(outer - inner, spread(random.uniform()), inner), first);
            const Real accepted = select(first >= inner && first <= edge, first, Real(-1));
            rewind(!(radius < Real(0)), random, earlier);
            angle = select(radius < Real(0), a, angle);
            radius = select(radius < Real(0), select(exact > Real(0), accepted, abs(mended)), radius);
        }
        return from_polar(gain * radius,
                          fma(sector, Real(0.5) - trunc(edges * random.uniform()), Real(pi / 2) - angle));
    }
};

} // namespace kiln::variations
