#pragma once
// One xform as the back ends run it: a record of numbers, and a layout that says what they mean.

#include "variations/kernel/formula.hpp"

namespace kiln {

template <class Real> struct Point {
    Vec2<Real> position;
    Real z, colour;
    Real hidden{}; ///< See XformState::hidden.
};

/// The start of every xform's record.
template <class Real> struct XformHead {
    Affine<Real> affine;
    Real colour_keep, colour_add;
};

/// Offsets count values from the start of the xform's record.
struct XformLayout {
    u32 first_operation, operation_count; ///< With none, the head's affine is the whole xform.
    u32 post_offset;                      ///< 0 if there is no post affine.
    u32 direct_colour_offset;             ///< 0 if no variation writes the colour.

    bool operator==(const XformLayout&) const = default;
};

/// Points to the tables of one time sample, in the memory of the device that runs it.
template <class Real> struct EvaluatorTables {
    const Real* values;
    const XformLayout* layouts;
    const Operation* operations;
    const Table* variation_tables;
    const u32* choices;
    const u32* weight_classes;
    u32 record_size, column_bits, xform_count;
    bool has_final, has_xaos, has_depth_camera;
};

/// Views stored values as a struct of Reals. The SIMD back end has a counterpart that spreads them over lanes.
template <class Real> struct Record {
    const Real* values;

    template <class T> KILN_HD T read(u32 offset) const { return *reinterpret_cast<const T*>(values + offset); }
};

/// Moves a point by one xform. `apply_variations(state)` runs the operations that the layout names.
template <class Real, class Source, class Variations>
KILN_HD void transform(Point<Real>& point, const Source& record, const XformLayout& layout,
                       const Variations& apply_variations) {
    const auto head = record.template read<XformHead<Real>>(0);
    const Vec2<Real> input = head.affine(point.position);
    const Real colour = fma(point.colour, head.colour_keep, head.colour_add);
    if (layout.operation_count == 0) {
        point = {input, Real(0), colour, point.hidden};
        return;
    }

    XformState<Real> state{input, point.z, {Real(-0.0), Real(-0.0)}, Real(-0.0), colour, point.hidden};
    apply_variations(state);
    point = {state.sum, state.sum_z, colour, state.hidden};
    if (layout.post_offset != 0) point.position = record.template read<Affine<Real>>(layout.post_offset)(state.sum);
    if (layout.direct_colour_offset != 0) {
        const Real mixed = fma(record.template read<Real>(layout.direct_colour_offset), state.colour - colour, colour);
        point.colour = select(abs(mixed) >= Real(0), mixed, Real(0));
    }
}

} // namespace kiln
