#pragma once
// Variations that move the points outside a shape onto its edge, or to the origin.

#include "variations/formulas/core/polygons.hpp"

namespace kiln::variations {

template <class Real> struct Crop {
    KILN_VARIATION("crop", from::plugins, (left, -1), (top, -1), (right, 1), (bottom, 1), (scatter_area, 0),
                   (zero, 0, .kind = Kind::toggle));
    KILN_FACTS(.unflattens = {.pre = true, .regular = true, .post = true}, .apophysis_order = {.pre = 10, .post = 6});
    Context<Real> context;
    Vec2<Real> low{min(left, right), min(top, bottom)}, high{max(left, right), max(top, bottom)};
    Vec2<Real> scatter = scatter_area / 2 * (high - low);
    Real outside_gain = whole(zero) >= 1 ? 0 : weight;
    Real z_gain = context.apophysis() && !context.is(Stage::regular) ? 1 : weight;

    static KILN_HD Real confine(Real t, Real from, Real to, Real inset) {
        return select(t < from, from + inset, select(t > to, to - inset, t));
    }
    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const auto outside = p.x < low.x || p.x > high.x || p.y < low.y || p.y > high.y;
        return select(outside, outside_gain, weight) *
               Vec2<Real>{confine(p.x, low.x, high.x, scatter.x * random.uniform()),
                          confine(p.y, low.y, high.y, scatter.y * random.uniform())};
    }
};

template <class Real> struct Circlecrop {
    KILN_VARIATION("circlecrop", from::plugins, (radius, 1), (x, 0), (y, 0), (scatter_area, 0),
                   (zero, 1, .kind = Kind::toggle));
    KILN_TRAITS(trait::overwrites_x | trait::overwrites_y);
    Real scatter = limited(scatter_area, -1, 1) / 2;

    KILN_HD void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec3<Real> p = state.input_of(stage);
        const Vec2<Real> centre{x, y}, offset = p.xy - centre;
        const Real distance = length(offset),
                   onto_edge = fma(scatter, random.uniform(), radius) * reciprocal(distance + Real(tiny));
        const auto outside = distance > radius, dropped = outside && zero >= Real(1);
        const Vec2<Real> value = scale_add(weight * select(outside, onto_edge, Real(1)), offset, centre);
        if (stage == Stage::regular) {
            state.sum = choose(dropped, origin<Real>(), state.sum + value);
            state.sum_z = fma(weight, p.z, state.sum_z);
        } else {
            state.write(stage, choose(dropped, origin<Real>(), value));
        }
    }
};

template <class Real> struct Cropn {
    KILN_VARIATION("cropn", from::plugins, (power, 5), (radius, 1), (scatterdist, 0), (zero, 0, .kind = Kind::toggle));
    Real sector = tau / limited(abs(power), 2), inverse = 1 / sector, cropped_gain = zero == 1 ? 0 : weight;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Real sectors = (argument(p) + Real(pi)) * inverse, cosine = cos(sector * (sectors - rint(sectors)));
        const Real edge = select(cosine > Real(0), radius * reciprocal(cosine), Real(1)), r = length(p);
        const Real onto_edge =
            cropped_gain * fma(Real(0.5) * scatterdist, random.uniform(), edge) * reciprocal(r + Real(tiny));
        return select(differ(r > edge, power > Real(0)), weight, onto_edge) * p;
    }
};

template <class Real> struct Bcircle {
    KILN_VARIATION("bcircle", from::plugins, (scale, 1), (borderwidth, 0));
    Real border = abs(borderwidth) / 5, outside_gain = borderwidth == 0 ? 0 : weight;

    KILN_HD Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        const Vec2<Real> scaled = scale * p;
        const Real squared = norm(scaled);
        return select(squared <= Real(1), weight,
                      outside_gain * fma(border, random.uniform(), Real(1)) * rsqrt(squared)) *
               scaled;
    }
};

/// Crops to a polygon with `power` sides, or to a sector if `power` is below 2.
template <class Real> struct Smartcrop {
    KILN_VARIATION("smartcrop", from::plugins, (power, 4), (radius, 1), (roundstr, 0), (roundwidth, 1), (distortion, 1),
                   (edge, 0), (scatter, 0), (offset, 0), (rotation, 0), (cropmode, 1, .kind = Kind::mode),
                   (stasis, 1, .name = "static", .kind = Kind::mode));
    KILN_TRAITS(trait::writes_colour | trait::post_only);
    KILN_FACTS(.other_names = {"scrop"});
    Outline<Real> outline{abs(power), roundstr, roundwidth, distortion};
    Real inverts = (power > 0) == (radius > 0) ? 0 : 1, twist = rotation * outline.sector;

    /// The last point that was not cropped.
    struct Memory {
        Vec3<Real> point;
        Real colour;
    };

    KILN_HD VariationNotes notes() const { return {.forgets = cropmode < 2}; }

    KILN_HD void apply(Stage, XformState<Real>& state, auto& random, Memory& memory) const {
        const Vec3<Real> seen = state.input_of(Stage::regular), so_far = state.input_of(Stage::post),
                         none{origin<Real>(), Real(0)};
        const Vec3<Real> p = choose(stasis > Real(1), so_far, seen);
        const Real r = length(p.xy), angle = argument(p.xy), n = outline.sides;
        const Real blur = edge * (random.uniform() - Real(0.5)), shift = fma(scatter, random.uniform(), blur + offset);

        auto beyond = Real(2) * fraction(fma(angle, Real(1 / tau), blur)) > n;
        Real new_radius = r, new_angle = Real(pi) * select(random.coin(), n + shift, -shift), gain = weight;
        if (any(n >= Real(2))) {
            const Real sectors = n * fma(angle, Real(1 / tau), Real(0.5)),
                       reach = outline(abs(sectors - rint(sectors)));
            beyond = r > reach * (abs(radius) + blur);
            new_radius = select(cropmode <= Real(-1), r, reach * (abs(radius) + shift));
            new_angle = angle + twist;
            gain = select(cropmode == Real(0), Real(0), weight);
        }
        const auto cropped = differ(beyond, inverts > Real(0)), recalls = cropmode >= Real(2);

        const Vec3<Real> kept = weight * choose(stasis >= Real(3), seen, p);
        const Vec3<Real> moved =
            choose(recalls, memory.point, gain * Vec3<Real>{from_polar(new_radius, new_angle), p.z});
        const auto replaces = (cropped && (stasis > Real(1) || stasis <= Real(-1))) || (!cropped && stasis > Real(0));
        state.write(Stage::post, choose(replaces, none, so_far) + choose(cropped, moved, kept));
        state.colour = select(cropped && recalls, memory.colour, state.colour);
        const auto records = recalls && !cropped;
        memory = {choose(records, kept, memory.point), select(records, state.colour, memory.colour)};
    }
};

} // namespace kiln::variations
