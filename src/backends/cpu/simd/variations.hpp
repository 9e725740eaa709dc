#pragma once

#include "backends/cpu/simd/transcendental.hpp"
#include "variations/kernel/formula.hpp"

namespace kiln::cpu::KILN_SIMD_SET {

/// A batch of walkers on its way through an xform.
struct Passage {
    XformState<Real> state;
    Random<Real> random;
};

struct LaneVariation {
    /// Runs the variation whose members start at `values` on every passage from `first` to `end`.
    void (*apply)(const Real* values, Stage stage, Passage* first, Passage* end);
    bool may_draw;
};

/// By id.
extern const LaneVariation* const lane_variations;

} // namespace kiln::cpu::KILN_SIMD_SET
