#pragma once
// One xform as the back ends run it: a record of numbers, and a layout that says what they mean.

#include "sampling/kernel/features.hpp"
#include "sampling/kernel/rgb.hpp"
#include "variations/kernel/formula.hpp"

namespace kiln {

template <class Real> struct Point {
    Vec2<Real> position;
    Real z, colour;
    Real hidden{}; ///< See XformState::hidden.
    Real clock{};  ///< See passes_test().
    Vec3<Real> rgb{};
    Modifiers<Real> modifiers{};
};

/// The same as for_each_number(), for the numbers after the position, z and colour.
template <bool is_basic = false, class Visit, class... Points>
KILN_HD void for_each_further_number(const StepFeatures& features, const Visit& visit, Points&... points) {
    if (features.hides) visit(points.hidden...);
    if (features.tests_periodically) visit(points.clock...);
    if constexpr (!is_basic) {
        if (!features.plots_rgb) return;
        visit(points.rgb.xy.x...);
        visit(points.rgb.xy.y...);
        visit(points.rgb.z...);
        if (!features.modifies_colours) return;
        visit(points.modifiers.gamma...);
        visit(points.modifiers.contrast...);
        visit(points.modifiers.saturation...);
        visit(points.modifiers.hue...);
    }
}

/// Calls `visit` for each number of a Point that a flame uses, with that number of each of `points`.
template <bool is_basic = false, class Visit, class... Points>
KILN_HD void for_each_number(const StepFeatures& features, const Visit& visit, Points&... points) {
    visit(points.position.x...);
    visit(points.position.y...);
    visit(points.colour...);
    if (features.has_depth) visit(points.z...);
    for_each_further_number<is_basic>(features, visit, points...);
}

/// An affine map of three dimensions. Each of the first three members is a row of its matrix.
template <class Real> struct SpaceAffine {
    Vec3<Real> x, y, z, offset;

    KILN_HD Vec3<Real> operator()(Vec3<Real> p) const {
        return {{apply_row(x, p, offset.xy.x), apply_row(y, p, offset.xy.y)}, apply_row(z, p, offset.z)};
    }
    static KILN_HD Real apply_row(Vec3<Real> row, Vec3<Real> p, Real add) {
        return fma(row.xy.x, p.xy.x, fma(row.xy.y, p.xy.y, fma(row.z, p.z, add)));
    }
};

/// The start of every xform's record.
template <class Real> struct XformHead {
    Affine<Real> affine;
    Pull<Real> colour;
};

/// What an xform does to a point's RGB, unless one of its variations sets it.
enum class RgbRule : u8 {
    absent, ///< The flame's points carry no RGB.
    keep,
    look_up,  ///< The palette's colour at the point's coordinate.
    distance, ///< The palette's entry at an index, which is a Pull of how far the point has moved.
    blend     ///< An RgbBlend.
};

template <class Real> struct RgbBlend {
    Real keep;
    Vec3<Real> add;
};

/// Offsets count values from the start of the xform's record. An offset of 0 means that the xform lacks that part.
struct XformLayout {
    u32 first_operation, operation_count;
    bool is_affine;           ///< Whether the head's affine is all that moves the point.
    u32 post_offset;          ///< Of an Affine.
    u32 direct_colour_offset; ///< Of the share that a variation's own colour coordinate gets.

    u32 space_offset = 0, space_post_offset = 0; ///< Of SpaceAffines, which take the place of the flat ones.
    u32 rgb_offset = 0, modifiers_offset = 0;
    RgbRule rgb_rule = RgbRule::absent;
    bool wraps_colour = false; ///< Whether the colour coordinate is wrapped into [0, 1).

    /// The same without the parts that few flames have.
    KILN_HD constexpr XformLayout basic() const {
        return {first_operation, operation_count, is_affine, post_offset, direct_colour_offset};
    }
    bool operator==(const XformLayout&) const = default;
};

/// Points to the tables of one time sample, in the memory of the device that runs it.
template <class Real> struct EvaluatorTables {
    const Real* values; ///< A record for each xform and final xform, and then an RgbPalette if the flame plots RGB.
    const XformLayout* layouts;
    const Operation* operations;
    const Table* variation_tables;
    const u32* choices;
    const u32* weight_classes;
    u32 record_size, column_bits, xform_count;
    StepFeatures features;

    KILN_HD u32 palette_offset() const { return (xform_count + features.final_count) * record_size; }
};

/// Views stored values as a struct of Reals. The SIMD back end has a counterpart that spreads them over lanes.
template <class Real> struct Record {
    const Real* values;

    template <class T> KILN_HD const T& view(u32 offset) const { return *reinterpret_cast<const T*>(values + offset); }
};

/// The RGB that an xform's rule gives to a point that it has moved from `start`.
template <class Real>
KILN_HD Vec3<Real> rgb_by_rule(const Point<Real>& point, Vec3<Real> start, Record<Real> record,
                               const XformLayout& layout, const RgbPalette<Real>& palette) {
    if (layout.rgb_rule == RgbRule::look_up) return palette.at_coordinate(point.colour);
    if (layout.rgb_rule == RgbRule::distance) {
        const Vec3<Real> move = Vec3<Real>{point.position, point.z} - start;
        return palette.at_entry(record.template view<Pull<Real>>(layout.rgb_offset)(sqrt(dot(move, move))));
    }
    if (layout.rgb_rule == RgbRule::keep) return point.rgb;
    const auto& blend = record.template view<RgbBlend<Real>>(layout.rgb_offset);
    return blend.keep * point.rgb + blend.add;
}

/// The part of transform() that few flames have, for a point that has moved from `start`.
template <class Real>
KILN_HD void recolour(Point<Real>& point, Vec3<Real> start, const XformState<Real>& state, Record<Real> record,
                      const XformLayout& layout, Record<Real> palette) {
    if (layout.rgb_rule != RgbRule::absent) {
        const Vec3<Real> by_rule =
            rgb_by_rule(point, start, record, layout, palette.template view<RgbPalette<Real>>(0));
        point.rgb = variations::choose(state.has_rgb != Real(0), state.rgb, by_rule);
    }
    if (layout.modifiers_offset != 0) {
        const auto& pulls = record.template view<Modifiers<Pull<Real>>>(layout.modifiers_offset);
        const Modifiers<Real> own = point.modifiers;
        point.modifiers = {pulls.gamma(own.gamma), pulls.contrast(own.contrast), pulls.saturation(own.saturation),
                           pulls.hue(own.hue)};
    }
}

/// Moves a point by one xform. `apply_variations(state)` runs the operations that the layout names. With `is_basic`,
/// only the code for XformLayout::basic() is compiled.
template <bool is_basic, class Real, class Variations>
KILN_HD void transform(Point<Real>& point, Record<Real> record, const XformLayout& layout,
                       [[maybe_unused]] Record<Real> palette, const Variations& apply_variations) {
    const auto& head = record.template view<XformHead<Real>>(0);
    [[maybe_unused]] const Vec3<Real> start{point.position, point.z};
    Vec3<Real> moved{head.affine(point.position), point.z};
    point.colour = head.colour(point.colour);
    if constexpr (!is_basic) {
        if (layout.space_offset != 0) moved = record.template view<SpaceAffine<Real>>(layout.space_offset)(start);
        if (layout.wraps_colour) point.colour = variations::fraction(point.colour);
    }

    XformState<Real> state{moved.xy, moved.z, {Real(-0.0), Real(-0.0)}, Real(-0.0), point.colour, point.hidden};
    if (layout.is_affine) {
        moved.z = Real(0);
    } else {
        apply_variations(state);
        moved = {state.sum, state.sum_z};
        point.hidden = state.hidden;
        if (layout.post_offset != 0) moved.xy = record.template view<Affine<Real>>(layout.post_offset)(moved.xy);
        if constexpr (!is_basic)
            if (layout.space_post_offset != 0)
                moved = record.template view<SpaceAffine<Real>>(layout.space_post_offset)(moved);
        if (layout.direct_colour_offset != 0) {
            const Real share = record.template view<Real>(layout.direct_colour_offset);
            const Real mixed = fma(share, state.colour - point.colour, point.colour);
            point.colour = select(abs(mixed) >= Real(0), mixed, Real(0));
        }
    }
    point.position = moved.xy;
    point.z = moved.z;
    if constexpr (!is_basic) recolour(point, start, state, record, layout, palette);
}

} // namespace kiln
