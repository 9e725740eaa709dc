#pragma once

#include "lab/kernels/kernel.hpp"

namespace kiln::lab {

/// Makes coalesced adds, with arithmetic load between them.
struct RoundsKernel {
    enum class Add { racy, atomic, atomic_awaited, racy_loaded_late, none };
    static constexpr u32 block_size = 256, adds = 512, word_count = 1 << 20;

    u32* words;
    StripedCounters counters; ///< Counts the adds that `none` does not make.
    Add add;
    u32 rounds;
    u32 zero = 0; ///< The compiler cannot know that this is 0, so it must compute whatever is masked with it.

    static KILN_HD u32 word_of(u32 block, u32 thread, u32 step) {
        return (242688 * block + thread + step * block_size) % word_count;
    }

    KILN_HD void run(const Thread& thread) const {
        switch (add) {
        case Add::racy: return loop<Add::racy>(thread);
        case Add::atomic: return loop<Add::atomic>(thread);
        case Add::atomic_awaited: return loop<Add::atomic_awaited>(thread);
        case Add::racy_loaded_late: return loop<Add::racy_loaded_late>(thread);
        case Add::none: return loop<Add::none>(thread);
        }
    }

    template <Add how> KILN_HD void loop(const Thread& thread) const {
        Random<float> random = thread.random();
        u32 before = 0, unwritten = 0;
        KILN_NO_UNROLL
        for (u32 step = 0; step < adds; ++step) {
            u32* word = words + word_of(thread.block, thread.index, step);
            if constexpr (how == Add::atomic_awaited) {
                random.stream.state += before & zero;
                word += before & zero;
            }
            const u32 amount = 1 + ((arithmetic_load(random, rounds) + step) & zero);
            if constexpr (how == Add::racy) racy_add(word, amount);
            if constexpr (how == Add::atomic) atomic_add(word, amount);
            if constexpr (how == Add::atomic_awaited) before = atomic_add(word, amount);
            // The compiler starts a load before the arithmetic unless its address depends on that.
            if constexpr (how == Add::racy_loaded_late) racy_add(word + (amount - 1), amount);
            if constexpr (how == Add::none) unwritten += amount;
        }
        counters.add(thread, 0, unwritten);
    }
};

} // namespace kiln::lab
