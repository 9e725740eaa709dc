#pragma once
// Paired orbits. Walkers that run side by side, in a warp or a vector, pay for every xform that any of them chose. So
// a group of lanes takes one xform at each step, from a stream that they share. To keep the lanes apart, each holds two
// walkers and gives the step to one of them by its own coin. A walker thus sees a random subsequence of independent
// choices, which is still an exact chaos game.

#include "sampling/kernel/walker.hpp"

namespace kiln {

/// The pairs whose numbers have the same quotient by this share their choices.
inline constexpr u32 pairs_per_group = 32;
inline constexpr u32 walkers_per_pair = 2;

template <class Real> struct Pair {
    Walker<Real> active; ///< Its stream serves both walkers.
    Point<Real> resting;
    u32 resting_row;
    Real resting_memory[max_memory_size] = {};
};

template <class Real> KILN_HD Pair<Real> start_pair(const StepSettings<Real>& settings, Stream<u32> stream) {
    const Walker<Real> first = start_walker(settings, stream);
    return {start_walker(settings, first.stream), first.point, 0};
}

/// The draws from which a group of pairs chooses its xforms. They have 16 bits, and any can be had at once.
struct GroupDraws {
    u64 key;

    /// `pair` is counted as in `orbits`.
    static KILN_HD GroupDraws of(const Orbits& orbits, u64 pair) {
        return {derive_key(~orbits.key, (orbits.first_orbit + pair) / pairs_per_group)};
    }

    /// The draws of steps 2n and, in the high half, 2n + 1. Steps count from the start of the warm-up.
    KILN_HD u32 two(u32 n) const { return u32(derive_key(key, n) >> 32); }
    /// One step's draw, in the top bits, where choose_xform() looks.
    KILN_HD u32 at(u32 step) const { return two(step / 2) >> (step % 2 * 16) << 16; }
};

/// Decides whether a pair swaps its walkers after a step.
///
/// In the warm-up they alternate, so that each gets exactly its own. After it they swap by a coin and, under xaos, only
/// at StepSettings::swap_rows. Those rows are all alike, so every lane of the group reaches them at the same steps. A
/// walker that the warm-up left at another row is woken at the first chance.
struct SwapRule {
    u32 swap_rows;
    u32 threshold; ///< A pair swaps if its vote() is at least this: 0 in the warm-up, and then the top bit.

    static KILN_HD SwapRule make(u32 swap_rows, bool warming_up) { return {swap_rows, warming_up ? 0 : 1U << 31}; }

    /// The top bit counts, which is where the coin is in the state of the pair's stream. Rows must be below 32.
    template <class Bits> KILN_HD Bits vote(bool has_xaos, Bits row, Bits resting_row, Bits state) const {
        if (!has_xaos) return state;
        return Bits(swap_rows) << row & (state | ~(Bits(swap_rows) << resting_row));
    }
};

/// Swaps two values if a condition holds, without a branch.
template <class T> KILN_HD void swap_if(bool condition, T& one, T& other) {
    const T was = one;
    one = condition ? other : was;
    other = condition ? was : other;
}

struct Nothing {
    KILN_HD void operator()() const {}
};

/// Takes a step by the group's `xform`, and counts it. A walker that goes bad chooses alone for its next try, and its
/// group waits. `after_move()` is called as soon as `xform` is no longer needed for that.
template <class Real, class Evaluator, class Deposit, class AfterMove = Nothing>
KILN_HD void step(const Evaluator& evaluator, const StepSettings<Real>& settings, Pair<Real>& pair,
                  StepCounter& counter, u32 xform, SwapRule rule, const Deposit& deposit,
                  const AfterMove& after_move = {}) {
    Walker<Real>& walker = pair.active;
    Random<Real> random{walker.stream, settings.box_muller};
    const u32 noise = random.stream.next();
    // The state's top bits are random enough for dither, and cost less than the draw, which most modes do not read.
    const StepBits bits{random.stream.state >> 16, noise};
    Point<Real> seen{};
    KILN_NO_UNROLL
    while (!try_move(evaluator, settings, walker, counter, xform, random, seen))
        xform = evaluator.choose(walker.row, random.stream.next());
    after_move();
    if (evaluator.features().has_xaos) walker.row = xform + 1;
    plot(evaluator, settings, seen, random, xform, bits, deposit);
    ++counter.step;
    walker.stream.state = random.stream.state;

    const bool swaps = rule.vote(evaluator.features().has_xaos, walker.row % 32, pair.resting_row % 32,
                                 walker.stream.state) >= rule.threshold;
    const auto swap = [swaps](Real& one, Real& other) { swap_if(swaps, one, other); };
    for_each_number<Evaluator::is_basic>(evaluator.features(), swap, walker.point, pair.resting);
    if (evaluator.features().has_xaos) swap_if(swaps, walker.row, pair.resting_row);
    KILN_UNROLL
    for (u32 word = 0; word != Evaluator::memory_bound; ++word)
        if (word < evaluator.features().memory_size) swap(walker.memory[word], pair.resting_memory[word]);
}

} // namespace kiln
