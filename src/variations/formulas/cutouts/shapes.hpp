#pragma once
// Variations that hide the points on one side of a shape or a pattern.

#include "variations/formulas/common/plane.hpp"

namespace kiln::variations {

/// Replaces the sum's x and y by `value`, or by the origin if the point is hidden.
template <class Real> void write_unless_hidden(XformState<Real>& state, bool hides, Vec2<Real> value) {
    state.hide(hides);
    state.sum = hides ? origin<Real>() : value;
}

/// Hides the points outside a shape, or with `invert` those inside it.
template <class Shape, class Real> void crop_to_shape(const Shape& shape, Stage stage, XformState<Real>& state) {
    const Vec2<Real> p = state.input_of(stage).xy;
    write_unless_hidden(state, shape.is_outside(p) == (shape.invert == 0), shape.weight * p);
}

template <class Real> struct CropBox {
    KILN_VARIATION("crop_box", from::jwildfire, (width, 0.5), (height, 0.5), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);

    bool is_outside(Vec2<Real> p) const { return abs(p.x) > width || abs(p.y) > height; }
    void apply(Stage stage, XformState<Real>& state, auto&) const { crop_to_shape(*this, stage, state); }
};

template <class Real> struct CropRhombus {
    KILN_VARIATION("crop_rhombus", from::jwildfire, (width, 0.5), (height, 0.5), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);

    bool is_outside(Vec2<Real> p) const { return abs(p.x) / width + abs(p.y) / height > 1; }
    void apply(Stage stage, XformState<Real>& state, auto&) const { crop_to_shape(*this, stage, state); }
};

/// The types are a circle, a pentagon, a hexagon, an octagon and a star of two triangles.
template <class Real> struct CropPolygon {
    KILN_VARIATION("crop_polygon", from::jwildfire, (type, 4, .kind = Kind::mode, .limits = truncated(0, 4)),
                   (radius, 0.35), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);

    /// The inradius of the regular polygon through p that has a side facing the angle `facing`.
    static Real inradius(Vec2<Real> p, int sides, Real facing) {
        const Real sector = Real(tau) / sides;
        return length(p) * cos(mod(argument(p) - facing + sector / 2, sector) - sector / 2);
    }
    bool is_outside(Vec2<Real> p) const {
        switch (int(type)) {
        case 0: return length(p) > radius;
        case 1: return inradius(p, 5, -pi / 2) > radius;
        case 2: return inradius(p, 6, pi / 2) > radius;
        case 3: return inradius(p, 8, 0) > radius;
        default: return min(inradius(p, 3, pi / 2), inradius(p, 3, -pi / 2)) > radius;
        }
    }
    void apply(Stage stage, XformState<Real>& state, auto&) const { crop_to_shape(*this, stage, state); }
};

/// An upright cross with rounded corners.
template <class Real> struct CropCross {
    KILN_VARIATION("crop_cross", from::jwildfire, (width, 0.5), (size, 0.5, .name = "Size"),
                   (rounding, 0.001, .name = "round"), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);
    Real arm_length = max(width, size), arm_width = min(width, size), margin = sin(1.2 * rounding) / 10;

    bool is_outside(Vec2<Real> p) const {
        const Real along = max(abs(p.x), abs(p.y)), across = min(abs(p.x), abs(p.y));
        const Real excess = max(along - arm_length, across - arm_width);
        const Vec2<Real> to_edge =
            excess > 0 ? Vec2<Real>{along - arm_length, across - arm_width} : Vec2<Real>{arm_width - along, -excess};
        return sign(excess) * length(Vec2<Real>{max(to_edge.x, 0), max(to_edge.y, 0)}) + margin > 0;
    }
    void apply(Stage stage, XformState<Real>& state, auto&) const { crop_to_shape(*this, stage, state); }
};

/// A star with `n` points, which `r2` blunts.
template <class Real> struct CropStars {
    KILN_VARIATION("crop_stars", from::jwildfire, (radius, 0.35), (points, 3, .name = "n", .limits = truncated(3, 9)),
                   (bluntness, 0.333, .name = "r2", .limits = reals(0, 1)), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);
    Real half_sector = pi / points;
    Vec2<Real> tip = from_polar(radius, half_sector), edge = cis(tau / (4 + square(bluntness) * (2 * points - 4)));

    bool is_outside(Vec2<Real> p) const {
        const Real folded_angle = abs(mod(bearing(p), 2 * half_sector) - half_sector);
        const Vec2<Real> from_tip = from_polar(length(p), folded_angle) - tip;
        return from_tip.x + edge.x * clamp(-dot(from_tip, edge), 0, tip.y / edge.y) > 0;
    }
    void apply(Stage stage, XformState<Real>& state, auto&) const { crop_to_shape(*this, stage, state); }
};

template <class Real> struct CropTrapezoid {
    KILN_VARIATION("crop_trapezoid", from::jwildfire, (top, 0.5, .name = "Base Sup."),
                   (bottom, 0.2, .name = "Base Inf."), (height, 0.5), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);

    bool is_outside(Vec2<Real> p) const {
        return abs(p.y) > height || abs(p.x) > mix(top, bottom, (p.y + height) / (2 * height));
    }
    void apply(Stage stage, XformState<Real>& state, auto&) const { crop_to_shape(*this, stage, state); }
};

/// The lens in which two discs overlap.
template <class Real> struct CropVesica {
    KILN_VARIATION("crop_vesica", from::jwildfire, (width, 0.2), (height, 0.1), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);

    bool is_outside(Vec2<Real> p) const { return length(Vec2<Real>{abs(p.x) + 0.8 + width, p.y}) > 1 + height; }
    void apply(Stage stage, XformState<Real>& state, auto&) const { crop_to_shape(*this, stage, state); }
};

/// A diagonal cross with round ends. Hidden points keep their place.
template <class Real> struct CropX {
    KILN_VARIATION("crop_x", from::jwildfire, (radius, 0.1), (width, 0.5, .name = "w", .limits = reals(0, 1)),
                   (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);

    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Real along = min(abs(p.x) + abs(p.y), width) / 2;
        state.hide((length(fold(p) - Vec2<Real>{along, along}) > radius) == (invert == 0));
        state.sum = weight * p;
    }
};

/// Shows a point if the three triangles that it makes with the sides add up to the whole. JWildfire compares the areas
/// exactly, so rounding hides a share of the inner points too, which darkens the triangle.
template <class Real> struct CropTriangle {
    KILN_VARIATION("crop_triangle", from::jwildfire, (x1, 0), (y1, 0.5), (x2, 0.5), (y2, 0.5), (x3, 0), (y3, -0.5));
    KILN_TRAITS(trait::hides);

    static double area(Vec2<double> a, Vec2<double> b, Vec2<double> c) {
        return abs((a.x * (b.y - c.y) + b.x * (c.y - a.y) + c.x * (a.y - b.y)) / 2);
    }
    /// A number that came from a float has too few digits to cause any rounding, so this makes up the missing ones.
    static double with_all_digits(Real t) {
        const double value = double(t);
        return value == double(float(value)) ? value * (1 + 1e-9 * pi) : value;
    }
    void apply(Stage stage, XformState<Real>& state, auto&) const {
        const Vec2<Real> p = state.input_of(stage).xy;
        const Vec2<double> a{double(x1), double(y1)}, b{double(x2), double(y2)}, c{double(x3), double(y3)},
            point{with_all_digits(p.x), with_all_digits(p.y)};
        state.hide(area(a, b, c) != area(point, b, c) + area(a, point, c) + area(a, b, point));
        state.write(stage, weight * p);
    }
};

/// Cuts out random squares of a grid, which merge into blobs. With `mode` 1 it draws them and ignores the input.
template <class Real> struct CutFun {
    KILN_VARIATION("cut_fun", from::jwildfire, (seed, 1000, .kind = Kind::seed, .limits = truncated()),
                   (mode, 1, .limits = integers(0, 1)), (zoom, 10), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);
    Vec2<Real> shift = seed * Vec2<Real>{java_random(seed, 1), java_random(seed, 2)},
               shift_within = each_fraction(shift);
    Exact<Real> first_column = exactly(floor(shift.x)), first_row = exactly(floor(shift.y));

    bool is_filled(Vec2<Real> cell) const {
        return cell_hash(first_column() + double(cell.x), first_row() + double(cell.y), 0) >= 0.5;
    }
    /// The corner of an empty square is filled if the three squares around it are.
    bool is_in_blob(Vec2<Real> p) const {
        const Vec2<Real> cell = each_floor(p), from_centre = 2 * (p - cell) - Vec2<Real>{1, 1};
        if (is_filled(cell)) return true;
        if (length(from_centre) <= 1.01) return false;
        const Vec2<Real> diagonal{cell.x + sign(from_centre.x), cell.y + sign(from_centre.y)};
        return is_filled(diagonal) && is_filled({diagonal.x, cell.y}) && is_filled({cell.x, diagonal.y});
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = mode == 0 ? state.input_of(stage).xy : random_pair(random);
        write_unless_hidden(state, is_in_blob(zoom * p + shift_within) == (invert == 0), weight * p);
        if (mode == 1) state.sum -= weight * Vec2<Real>{0.5, 0.5};
    }
};

/// Cuts out the cafe wall illusion: rows of squares that slide with `time`. With `mode` 1 it ignores the input.
template <class Real> struct CutTileillusion {
    KILN_VARIATION("cut_tileillusion", from::jwildfire, (time, 0), (mode, 1, .limits = integers(0, 1)),
                   (zoom, 15, .limits = reals(0.1, 50)), (invert, 0, .limits = integers(0, 1)));
    KILN_TRAITS(trait::flat | trait::hides);

    /// How far the rows' numbering runs ahead of y, which makes their heights vary.
    static Real row_lead(Real y) { return sin(1.6 * y) / 10; }
    /// The y at which a row begins. Each round of the iteration gains nearly a digit.
    static Real row_start(Real row) {
        Real y = row;
        for (int rounds = 0; rounds < 10; ++rounds) y = row - row_lead(y);
        return y;
    }
    void apply(Stage stage, XformState<Real>& state, auto& random) const {
        const Vec2<Real> p = mode == 0 ? state.input_of(stage).xy : random_pair(random) - Vec2<Real>{0.5, 0.5};
        const Real rows = zoom * p.y + row_lead(zoom * p.y), row = floor(rows);
        const Real column = floor(zoom * p.x / (row_start(row + 1) - row_start(row)) + (is_odd(row) ? time : -time));
        const bool is_in_square = rows - row > 0.05 && is_odd(column + row);
        write_unless_hidden(state, is_in_square == (invert == 1), weight * p);
    }
};

} // namespace kiln::variations
