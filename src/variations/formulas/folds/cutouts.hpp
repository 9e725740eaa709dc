#pragma once
// Variations that keep the points of a shape, and send the others elsewhere.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// Keeps a ring. Other points go to the origin, or if `zero` is 0 onto the outer circle.
template <class Real> struct Circlecrop2 {
    KILN_VARIATION("circlecrop2", from::plugins, (inner, 0.5), (outer, 1),
                   (zero, 1, .kind = Kind::toggle, .limits = reals(0, 1)));
    Real min_radius = min(inner, outer), max_radius = max(inner, outer);

    Vec2<Real> operator()(Vec2<Real> p) const {
        if (length(p) >= min_radius && length(p) <= max_radius) return weight * p;
        return zero == 0 ? weight * max_radius * swapped(polar_unit(p)) : Vec2<Real>{};
    }
};

/// Cuts out the `n` circles that bound an ideal hyperbolic polygon. `zero` sends a point in one to its rim, the origin
/// or its centre.
template <class Real> struct Hypercrop {
    KILN_VARIATION("hypercrop", from::both, (n, 4, .jwildfire = {{}, integers()}), (rad, 1),
                   (zero, 0, .kind = Kind::mode));
    Real sector = tau / nonzero(n), reach = 1 / cos(sector / 2), radius = rad * tan(sector / 2);

    Vec3<Real> operator()(Vec3<Real> p) const {
        const Vec2<Real> centre = from_polar(reach, sector * (floor(argument(p.xy) / sector) + 0.5));
        if (length(p.xy - centre) >= radius) return weight * p;
        if (zero > 1.5) return {weight * centre, 0};
        return {zero > 0.5 ? Vec2<Real>{} : weight * (centre + radius * polar_unit(p.xy - centre)), 0};
    }
};

/// Keeps a hexagon. Any other point replaces the sum by (dropoff, dropoff), which is usually far out of the picture.
template <class Real> struct Hexcrop {
    KILN_VARIATION("hexcrop", from::plugins, (scale_x, 1), (scale_y, 1), (center_x, 0), (center_y, 0), (dropoff, 1e10));
    KILN_TRAITS(trait::overwrites_x | trait::overwrites_y);
    Vec2<Real> inverse_size{1 / nonzero(scale_x), sqrt(8) / 3 / nonzero(scale_y)};

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage);
        const Vec2<Real> shifted = p.xy + Vec2<Real>{center_x, center_y}, unit = fold(scaled(shifted, inverse_size));
        const bool is_outside = unit.y > 1 || unit.x > mix(sqrt(Real(2)), Real(0.5), unit.y);
        if (is_outside && stage == Stage::regular) state.sum = {};
        state.write(stage, Vec3<Real>{is_outside ? Vec2<Real>{dropoff, dropoff} : weight * shifted, weight * p.z});
    }
};

/// Blends a disc toward its polar coordinates, and doubles four triangles around it. Elsewhere it replaces the sum.
template <class Real> struct Octapol {
    KILN_VARIATION("octapol", from::both, (polarweight, 0), (radius, 1, .apophysis_name = "octapol_r"), (s, 0.5),
                   (t, 0.5));
    KILN_TRAITS(trait::overwrites_x | trait::overwrites_y);
    Real half_side = abs(s) / 2, disc_radius = abs(s * radius) / sqrt(2);
    Vec2<Real> inverse_legs{1 / nonzero(abs(t) - half_side), 1 / nonzero(abs(t))};

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec3<Real> p = state.input_of(stage);
        const Vec2<Real> shrunk = 0.15 * p.xy;
        const Vec2<Real> in_corner = scaled(fold(shrunk) - Vec2<Real>{half_side, half_side}, inverse_legs);
        const Real distance = length(shrunk);
        Vec2<Real> extra{};
        if (disc_radius > 0 && distance <= disc_radius)
            extra = mix(shrunk, Vec2<Real>{argument(p.xy), distance}, 2 * polarweight * log(distance / disc_radius));
        else if (in_corner.x > 0 && in_corner.y > 0 && in_corner.x + in_corner.y < 1)
            extra = shrunk;
        else if (stage == Stage::regular)
            state.sum = {};
        state.write(stage, weight * Vec3<Real>{shrunk + extra, p.z});
    }
};

/// The rectangle of both crob variations. Limits in the wrong order are exchanged, and equal ones mean -1 and 1.
template <class Real> struct CrobFrame {
    Real top, bottom, left, right, falloff;
    Vec2<Real> low{left == right ? -1 : min(left, right), top == bottom ? -1 : min(top, bottom)};
    Vec2<Real> high{left == right ? 1 : max(left, right), top == bottom ? 1 : max(top, bottom)};

    /// Some parameters reject every place in the margin.
    static constexpr int max_attempts = 50;

    bool is_outside(Vec2<Real> p, Real margin) const {
        return p.x < low.x + margin || p.x > high.x - margin || p.y < low.y + margin || p.y > high.y - margin;
    }
    /// Draws a distance along an edge as x, and a depth into the margin as y, such that the margins meet in a mitre.
    Vec2<Real> place_in_margin(Real half_edge, Real margin, auto& random) const {
        Vec2<Real> place{};
        for (int attempt = 0; attempt < max_attempts; ++attempt) {
            place = {half_edge * random.uniform(), margin * pow(random.uniform(), max(falloff, 0))};
            if (place.x >= place.y) break;
        }
        return place;
    }
    /// The point that lies `inset` inside a random corner.
    Vec2<Real> from_random_corner(Vec2<Real> inset, auto& random) const {
        return {random.coin() ? low.x + inset.x : high.x - inset.x, random.coin() ? low.y + inset.y : high.y - inset.y};
    }
};

/// Throws the points outside a rectangle onto its margin, and sends the others to 0. The size of the weight has no
/// effect.
template <class Real> struct Crob {
    KILN_VARIATION("crob", from::plugins, (top, -1), (bottom, 1), (left, -1), (right, 1),
                   (blur, 1, .limits = integers()), (margin_ratio, 0.5, .name = "ratioBlur", .limits = reals(0, 1)),
                   (falloff, 2, .name = "directBlur"));
    CrobFrame<Real> frame{top, bottom, left, right, falloff};
    Vec2<Real> half_size = (fold(frame.high) - frame.low) / 2;
    Real margin = blur == 0 ? 0 : margin_ratio * min(half_size.x, half_size.y);

    Vec2<Real> thrown(auto& random) const {
        const bool is_upright = random.uniform() * (half_size.x + half_size.y) < half_size.y;
        const Vec2<Real> place = frame.place_in_margin(is_upright ? half_size.y : half_size.x, margin, random);
        // Of the top and bottom margins, Fractorium reaches only the half at one corner.
        return is_upright ? frame.from_random_corner(swapped(place), random) : frame.high - place;
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const bool is_outside = frame.is_outside(state.input_of(stage).xy, margin);
        const Vec2<Real> value = is_outside && blur != 0 ? thrown(random) : Vec2<Real>{};
        // The regular variations after this one see the thrown point.
        if (is_outside && stage == Stage::regular) state.input = value;
        state.write(stage, value);
    }
};

/// Keeps a rectangle, and throws the other points onto its margin. The weight has no effect on x and y.
template <class Real> struct CrobJw {
    KILN_VARIATION("crob", from::jwildfire, (top, -1), (bottom, 1), (left, -1), (right, 1),
                   (blur, 1, .limits = integers()), (margin_ratio, 0.05, .name = "ratioBlur"),
                   (falloff, 2, .name = "directBlur"));
    KILN_TRAITS(trait::flat);
    CrobFrame<Real> frame{top, bottom, left, right, falloff};
    Vec2<Real> half_size = (frame.high - frame.low) / 2;
    Real mitre = min(half_size.x, half_size.y), margin = blur == 0 ? 0 : margin_ratio * mitre;

    Vec2<Real> operator()(Vec2<Real> p, auto& random) const {
        if (!frame.is_outside(p, margin)) return p;
        if (blur == 0) return {};
        const bool is_upright = random.uniform() * (half_size.x + half_size.y) < half_size.y;
        const Vec2<Real> place = frame.place_in_margin(is_upright ? half_size.y : half_size.x, margin, random);
        return frame.from_random_corner(is_upright ? swapped(place) : place, random);
    }
};

} // namespace kiln::variations
