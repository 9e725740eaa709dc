#pragma once
// The variations as functions of SIMD batches.

#include "backends/cpu/simd/transcendental.hpp"
#include "variations/kernel/formula.hpp"

namespace kiln::cpu::KILN_SIMD_SET {

/// A batch of walkers on its way through an xform.
struct XformLanes {
    XformState<Real> state;
    Random<Real> random;
    Real memory[max_memory_size];
};

struct LaneVariation {
    /// Runs the variation whose members start at `values` on every batch from `first` to `end`.
    void (*apply)(const Real* values, Stage stage, u32 memory_offset, XformLanes* first, XformLanes* end);
    bool may_draw; ///< False if the variation surely draws no random number.
};

template <class Variation>
static void apply_to_batches(const Real* __restrict values, Stage stage, u32 memory_offset,
                             XformLanes* __restrict batch, XformLanes* end) {
    const auto& variation = *reinterpret_cast<const Variation*>(values);
    do apply_variation(variation, stage, batch->state, batch->random, {batch->memory + memory_offset, nullptr});
    while (++batch != end);
}

template <class Variation, class Point>
concept MapsWithoutRandom = requires(const Variation& variation, Point point) {
    variation(point);
};

template <class Variation> constexpr LaneVariation lane_variation() {
    return {apply_to_batches<Variation>,
            !MapsWithoutRandom<Variation, Vec2<Real>> && !MapsWithoutRandom<Variation, Vec3<Real>>};
}

/// CMake generates this table, indexed by VariationType::id. The entries outside formulas/core are null.
extern const LaneVariation* const lane_variations[];

} // namespace kiln::cpu::KILN_SIMD_SET
