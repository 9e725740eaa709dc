#pragma once
// One use of a variation, as back ends run it.

#include "variations/kernel/state.hpp"

namespace kiln {

/// Where in its xform a formula runs. JWildfire can move a variation away from its own stage.
struct Placement {
    Stage form;            ///< The stage that the formula is told of.
    Stage stage = form;    ///< The stage at which it acts.
    bool leaves_z = false; ///< Whether to undo what the formula does to z.

    KILN_HD constexpr bool is_moved() const { return stage != form; }
    /// Whether calling the formula is all that there is to do.
    KILN_HD constexpr bool is_plain() const { return !is_moved() && !leaves_z; }
    bool operator==(const Placement&) const = default;
};

/// Runs a formula by calling `run(state)`. A moved formula sees the point that it acts on as both input and sum.
template <class Real, class Run> KILN_HD void run_placed(Placement placement, XformState<Real>& state, const Run& run) {
    const Vec3<Real> input = state.input_of(Stage::pre), sum = state.input_of(Stage::post),
                     before = state.output_of(placement.stage);
    if (placement.is_moved()) {
        state.replace(Stage::pre, before);
        state.replace(Stage::post, before);
    }
    run(state);
    if (placement.is_moved()) {
        const Vec3<Real> after = state.output_of(placement.form);
        state.replace(Stage::pre, input);
        state.replace(Stage::post, sum);
        state.replace(placement.stage, after);
    }
    if (placement.leaves_z) state.replace_z(placement.stage, before.z);
}

struct Operation {
    u32 type; ///< A VariationType::id.
    Placement placement;
    u32 offset;            ///< Where the variation's values start in its xform's record.
    u16 memory_offset = 0; ///< Where its share of a walker's memory starts.
    u16 table_index = 0;   ///< Which of the flame's tables is its own.

    template <class Real> KILN_HD Storage<Real> share_of(Storage<Real> all) const {
        return {all.memory + memory_offset, all.table + table_index};
    }
    bool operator==(const Operation&) const = default;
};

} // namespace kiln
