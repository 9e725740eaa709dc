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

    KILN_HD std::size_t walker(u32 lane) const { return std::size_t(first) + lane; }
    KILN_HD Bits load(const WalkerWords& words) const { return Bits::load_aligned(words.of + first); }
    KILN_HD void store(WalkerWords& words, Bits bits) const { bits.store_aligned(words.of + first); }
};

/// A vector of any walkers.
struct Listed {
    const u16* indices;

    KILN_HD std::size_t walker(u32 lane) const { return indices[lane]; }
    KILN_HD Bits load(const WalkerWords& words) const { return gather(words.of, widen(indices)); }
    KILN_HD void store(WalkerWords& words, Bits bits) const {
#if KILN_SIMD_LANES == 16
        _mm512_i32scatter_epi32(words.of, widen(indices), bits, sizeof(u32));
#else
        const auto [each] = __builtin_bit_cast(LaneArray, bits);
#pragma GCC unroll 16
        for (u32 lane = 0; lane < lanes; ++lane) words.of[indices[lane]] = each[lane];
#endif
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
    const StepFeatures& features;
    const bool box_muller, in_quads;

    Walkers(const LaneTables& tables, BatchState& batch)
        : state(batch), features(tables.evaluator.features), box_muller(tables.settings->box_muller),
          in_quads(!tables.is_paired) {}

    /// The features by which xforms read and write points. Code that `is_basic` keeps far fewer vectors in flight.
    template <bool is_basic> KILN_HD StepFeatures moved_by_xforms() const {
        return {.has_depth = features.has_depth,
                .hides = features.hides,
                .plots_rgb = !is_basic && features.plots_rgb,
                .modifies_colours = !is_basic && features.modifies_colours};
    }

    KILN_HD Point<Real> point_of(auto vector, const StepFeatures& used) const {
        Point<Real> point{};
        const auto load = [&](Real& number, const WalkerWords& words)
                              KILN_INLINED { number = from_bits(vector.load(words)); };
        if (in_quads) {
            const auto [x, y, z, colour] =
                load_quads([&](u32 lane) KILN_INLINED { return state.quads + vector.walker(lane); });
            point = {{x, y}, z, colour};
            for_each_further_number(used, load, point, state.active);
        } else {
            for_each_number(used, load, point, state.active);
        }
        return point;
    }
    KILN_HD void store(auto vector, const Point<Real>& point, const StepFeatures& used) const {
        const auto store_number = [&](Real number, WalkerWords& words)
                                      KILN_INLINED { vector.store(words, bits_of(number)); };
        if (!in_quads) return for_each_number(used, store_number, point, state.active);
        store_quads([&](u32 lane) KILN_INLINED { return state.quads + vector.walker(lane); },
                    {point.position.x, point.position.y, point.z, point.colour});
        for_each_further_number(used, store_number, point, state.active);
    }

    KILN_HD Point<float> point_of_one(u16 walker) const {
        Point<float> point{};
        const auto load = [walker](float& number, const WalkerWords& words)
                              KILN_INLINED { number = __builtin_bit_cast(float, words.of[walker]); };
        for_each_number(features, load, point, state.active);
        if (!in_quads) return point;
        const auto [x, y, z, colour] = state.quads[walker].of;
        return {{x, y}, z, colour, point.hidden, point.clock, point.rgb, point.modifiers};
    }
    KILN_HD void store_one(u16 walker, const Point<float>& point) const {
        const auto store = [walker](float number, WalkerWords& words)
                               KILN_INLINED { words.of[walker] = __builtin_bit_cast(u32, number); };
        for_each_number(features, store, point, state.active);
        state.quads[walker] = {{point.position.x, point.position.y, point.z, point.colour}};
    }

    KILN_HD Random<Real> random_of(auto vector) const {
        return {{vector.load(state.states), vector.load(state.increments)}, box_muller};
    }
    KILN_HD void store(auto vector, const Random<Real>& random) const {
        vector.store(state.states, random.stream.state);
    }

    /// Exchanges the active and resting walkers of some pairs.
    KILN_HD void swap_if(Mask condition, InOrder vector) const {
        const auto swap = [&](WalkerWords& active, WalkerWords& resting) KILN_INLINED {
            const Bits was_active = vector.load(active), was_resting = vector.load(resting);
            vector.store(active, select(condition, was_resting, was_active));
            vector.store(resting, select(condition, was_active, was_resting));
        };
        for_each_number(features, swap, state.active, state.resting);
        swap(state.active.xform, state.resting.xform);
        for (u32 word = 0; word < features.memory_size; ++word)
            swap(state.memories[word], state.resting_memories[word]);
    }
};

} // namespace kiln::cpu::KILN_SIMD_SET
