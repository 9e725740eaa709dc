#pragma once

#include "lab/kernels/memory.hpp"

namespace kiln::lab {

/// Each thread walks at random on a cubic lattice that wraps round, and adds 1 to each cell that it visits.
struct WalkKernel {
    enum Counter : u32 { window_clocks, all_clocks };
    u32* cells;
    StripedCounters counters;
    u32 side; ///< A power of two.
    u32 steps, rounds;
    bool is_atomic;
    u32 zero = 0; ///< Hides from the compiler that the arithmetic load has no effect.

    KILN_HD void run(const Thread& thread) const {
        Random<float> random = thread.random();
        u32 x = below(side, random.stream.next()), y = below(side, random.stream.next());
        u32 z = below(side, random.stream.next()), window = 0;
        const u32 start = clocks_now(), mask = side - 1;
        KILN_NO_UNROLL
        for (u32 step = 0; step < steps; ++step) {
            const u32 way = below(6, random.stream.next()), move = way % 2 == 0 ? 1 : mask;
            x = (x + (way / 2 == 0 ? move : 0)) & mask;
            y = (y + (way / 2 == 1 ? move : 0)) & mask;
            z = (z + (way / 2 == 2 ? move : 0)) & mask;
            u32* cell = cells + (z * side + y) * side + x + (arithmetic_load(random, rounds) & zero);
            if (is_atomic) {
                atomic_add(cell, 1U);
            } else {
                const u32 opened = clocks_now();
                racy_add(cell, 1);
                window += clocks_now() - opened;
            }
        }
        counters.add(thread, all_clocks, clocks_now() - start);
        counters.add(thread, window_clocks, window);
    }
};

/// Several threads, the racers, each `+=` their own tag into a word that starts at 0.
struct TagRaceKernel {
    u32* words;
    u32 racers;  ///< At most 32.
    u32 spacing; ///< The number of threads from one racer to the next.
    u32 steps;

    /// A tag holds a count of 1 and two copies of `racer + 1`, so that a sum of tags can be told from garbage.
    static KILN_HD u32 tag_of(u32 racer) { return 1 | (racer + 1) << 8 | (racer + 1) << 20; }

    KILN_HD void run(const Thread& thread) const {
        const u32 racer = thread.id / spacing % racers;
        const u32 word = thread.id / (spacing * racers) * spacing + thread.id % spacing;
        for (u32 step = 0; step < steps; ++step) racy_add(words + step * (thread.count / racers) + word, tag_of(racer));
    }
};

/// Threads load and store a few shared slots. All bytes of a stored value are equal, so a load where they differ is
/// torn.
struct TearKernel {
    enum class Width { bits32, bits64, bits128, four_words };
    enum Counter : u32 { torn, foreign };
    Quad* slots;
    StripedCounters counters;
    Width width;
    u32 slot_count, steps;

    KILN_HD void run(const Thread& thread) const {
        Stream<u32> stream = thread.random().stream;
        const u32 tag = (thread.id % 255 + 1) * 0x01010101U;
        u32 torn_loads = 0, foreign_loads = 0;
        KILN_NO_UNROLL
        for (u32 step = 0; step < steps; ++step) {
            const Quad seen = load_then_store(slots + below(slot_count, stream.next()), tag);
            const u32 whole = (seen.of[0] & 255) * 0x01010101U;
            torn_loads += seen.of[0] != whole || seen.of[1] != whole || seen.of[2] != whole || seen.of[3] != whole;
            foreign_loads += whole != tag && whole != 0;
        }
        counters.add(thread, torn, torn_loads);
        counters.add(thread, foreign, foreign_loads);
    }

    /// Loads the slot and then stores the tag. A value narrower than a Quad is repeated to fill the result.
    KILN_HD Quad load_then_store(Quad* slot, u32 tag) const {
        Quad seen{};
        if (width == Width::bits32) {
            const u32 value = relaxed_load(slot->of);
            relaxed_store(slot->of, tag);
            seen = {{value, value, value, value}};
        } else if (width == Width::bits64) {
            const u64 value = relaxed_load(reinterpret_cast<u64*>(slot));
            relaxed_store(reinterpret_cast<u64*>(slot), u64(tag) << 32 | tag);
            seen = {{u32(value), u32(value >> 32), u32(value), u32(value >> 32)}};
        } else if (width == Width::bits128) {
            seen = same_bits<Quad>(relaxed_load(reinterpret_cast<Float4*>(slot)));
            relaxed_store(reinterpret_cast<Float4*>(slot), same_bits<Float4>(Quad{{tag, tag, tag, tag}}));
        } else {
            for (int i = 0; i < 4; ++i) seen.of[i] = relaxed_load(slot->of + i);
            for (u32& word : slot->of) relaxed_store(&word, tag);
        }
        return seen;
    }
};

} // namespace kiln::lab
