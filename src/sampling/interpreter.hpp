#pragma once
// The Evaluator (see walker.hpp) that runs any flame, by reading its layout as data.

#include "sampling/kernel/choice.hpp"
#include "sampling/kernel/walker.hpp"
#include "sampling/scalar_variations.hpp"

namespace kiln {

/// This is not inlined, because the GPU's general kernel would then hold a copy of its variations for every call.
template <class Variations, bool is_basic, class Real>
KILN_HD_OUTLINED void interpret_xform(const Real* values, const XformLayout& layout, const Operation* operations,
                                      const Real* palette, Point<Real>& point, Random<Real>& random,
                                      Storage<Real> storage) {
    Random<Real> local = random;
    transform<is_basic>(point, {values}, layout, {palette}, [&](XformState<Real>& state) {
        for (u32 i = 0; i < layout.operation_count; ++i) {
            const Operation operation = operations[layout.first_operation + i];
            Variations::apply(operation, values + operation.offset, state, local, operation.share_of(storage));
        }
    });
    random = local;
}

/// `Variations::apply(operation, values, state, random, storage)` runs one variation. An interpreter that is
/// `basic_only` has only the code for StepFeatures::basic().
template <class Real, class Variations = HostVariations, bool basic_only = false> struct Interpreter {
    static constexpr bool is_basic = basic_only, may_test_periodically = true;
    static constexpr u32 memory_bound = max_memory_size;
    EvaluatorTables<Real> tables;

    KILN_HD const StepFeatures& features() const { return tables.features; }
    KILN_HD bool may_move() const { return true; }
    KILN_HD bool may_be_strip() const { return true; }
    KILN_HD u32 weight_class(u32 xform) const { return tables.weight_classes[xform]; }
    KILN_HD u32 choose(u32 row, u32 draw) const { return choose_xform(tables.choices, tables.column_bits, row, draw); }

    KILN_HD void apply(u32 xform, Point<Real>& point, Random<Real>& random, Real* memory) const {
        interpret_xform<Variations, is_basic>(tables.values + xform * tables.record_size, tables.layouts[xform],
                                              tables.operations, tables.values + tables.palette_offset(), point, random,
                                              Storage<Real>{memory, tables.variation_tables});
    }
    KILN_HD void apply_finals(Point<Real>& point, Random<Real>& random, Real* memory) const {
        KILN_NO_UNROLL
        for (u32 i = 0; i < tables.features.final_count; ++i) apply(tables.xform_count + i, point, random, memory);
    }
};

} // namespace kiln
