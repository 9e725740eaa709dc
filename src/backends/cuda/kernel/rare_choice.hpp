#pragma once
// A warp runs every xform that any of its threads chose, so a handful of rare ones can cost more than the common ones.
// Here each orbit still decides alone whether its next xform is a rare one, but 32 neighbours that do so at the same
// step take the same. Every orbit remains an exact chaos game, and two of them share at most one choice in 64.

#include "backends/cuda/kernel/arguments.hpp"
#include "sampling/kernel/choice.hpp"

namespace kiln::cuda {

class RareChoice {
public:
    RareChoice() = default;
    KILN_HD RareChoice(const Orbits& orbits, u64 orbit)
        : key_(u32(derive_key(~orbits.key, (orbits.first_orbit + orbit) / warp_size)) +
               orbits.skipped_in(orbit) * stride) {}

    /// A bit for each rare xform, from a table that with_rare_choices() made.
    static KILN_HD u32 xforms(const u32* table, u32 column_bits) { return table[2U << column_bits]; }

    /// The xform to run in place of the orbit's own choice.
    KILN_HD u32 operator()(u32 own, u32 rare_xforms, const u32* table, u32 column_bits,
                           const StepCounter& counter) const {
        if ((rare_xforms >> own & 1) == 0) return own;
        u32 draw = key_ + u32(counter.step) * stride + u32(counter.failures()) * 0x85ebca6bU;
        draw = (draw ^ draw >> 16) * 0x7feb352dU;
        draw = (draw ^ draw >> 15) * 0x846ca68bU;
        return choose_xform(table, column_bits, 1, draw);
    }

private:
    static constexpr u32 stride = 0x9e3779b9U;

    u32 key_ = 0;
};

} // namespace kiln::cuda
