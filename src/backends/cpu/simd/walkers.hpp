#pragma once
// Loading and storing the walkers of a BatchState, a vector at a time.

#include "backends/cpu/simd/kernel.hpp"
#include "backends/cpu/simd/shuffles.hpp"

namespace kiln::cpu::KILN_SIMD_SET {

KILN_HD u32 at_most(u32 value, u32 limit) { return value < limit ? value : limit; }
/// A bit for each lane of a vector that starts `left` walkers from the end.
KILN_HD u32 occupied_lanes(u32 left) { return (1U << at_most(left, lanes)) - 1; }
inline constexpr u32 all_lanes = (1U << lanes) - 1;

/// A vector of neighbouring walkers.
struct InOrder {
    u32 first;

    KILN_HD u16 walker(u32 lane) const { return u16(first + lane); }
    KILN_HD Bits load(const WalkerWords& words) const { return Bits::load_aligned(words.of + first); }
    KILN_HD void store(WalkerWords& words, Bits bits) const { bits.store_aligned(words.of + first); }
};

/// A vector of any walkers.
struct Listed {
    const u16* indices;

    KILN_HD u16 walker(u32 lane) const { return indices[lane]; }
    KILN_HD Bits load(const WalkerWords& words) const { return gather(words.of, widen(indices)); }
    KILN_HD void store(WalkerWords& words, Bits bits) const {
        const auto [each] = __builtin_bit_cast(LaneArray, bits);
#pragma GCC unroll 16
        for (u32 lane = 0; lane < lanes; ++lane) words.of[indices[lane]] = each[lane];
    }
};

/// Fills the last vector of a list with copies of its last walker, which all come to the same result.
KILN_HD void pad(u16* end) {
    const u16 last = end[-1];
#pragma GCC unroll 16
    for (u32 lane = 0; lane < lanes; ++lane) end[lane] = last;
}

/// Reaches a batch's walkers by InOrder or Listed vectors. What a flame does not use is neither loaded nor stored.
struct Walkers {
    BatchState& state;
    const bool has_depth, hides, box_muller;

    Walkers(const LaneTables& tables, BatchState& batch)
        : state(batch), has_depth(tables.has_depth), hides(tables.hides), box_muller(tables.settings->box_muller) {}

    KILN_HD Point<Real> point_of(auto vector) const {
        const PointWords& words = state.active;
        return {{from_bits(vector.load(words.x)), from_bits(vector.load(words.y))},
                has_depth ? from_bits(vector.load(words.z)) : Real(0),
                from_bits(vector.load(words.colour)),
                hides ? from_bits(vector.load(words.hidden)) : Real(0)};
    }
    KILN_HD void store(auto vector, const Point<Real>& point) const {
        PointWords& words = state.active;
        vector.store(words.x, bits_of(point.position.x));
        vector.store(words.y, bits_of(point.position.y));
        vector.store(words.colour, bits_of(point.colour));
        if (has_depth) vector.store(words.z, bits_of(point.z));
        if (hides) vector.store(words.hidden, bits_of(point.hidden));
    }

    KILN_HD Random<Real> random_of(auto vector) const {
        return {{vector.load(state.states), vector.load(state.increments)}, box_muller};
    }
    KILN_HD void store(auto vector, const Random<Real>& random) const {
        vector.store(state.states, random.stream.state);
    }

    /// Exchanges the active and resting walkers of some pairs.
    KILN_HD void swap_if(Mask condition, InOrder vector) const {
        const auto swap = [&](WalkerWords PointWords::*words) KILN_INLINED {
            const Bits active = vector.load(state.active.*words), resting = vector.load(state.resting.*words);
            vector.store(state.active.*words, select(condition, resting, active));
            vector.store(state.resting.*words, select(condition, active, resting));
        };
        swap(&PointWords::x);
        swap(&PointWords::y);
        swap(&PointWords::colour);
        swap(&PointWords::xform);
        if (has_depth) swap(&PointWords::z);
        if (hides) swap(&PointWords::hidden);
    }
};

} // namespace kiln::cpu::KILN_SIMD_SET
