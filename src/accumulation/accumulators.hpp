#pragma once
// The direct accumulation modes, as policies with one method, add(Sample), for the GPU and the CPU alike. Each
// adds to small bins that are later emptied into the histogram's 64-bit totals.

#include "accumulation/bins.hpp"
#include "accumulation/memory_ops.hpp"

namespace kiln {

/// Where samples go.
struct Bins {
    u64* totals; ///< Bin::channels for each cell, row by row.
    void* small; ///< Packed words or float vectors, as the mode has it.
    IncrementTables tables;
    bool vector_atomics;
};

/// Credits the carries_out() of one word of a packed bin, if any. `totals()` gives the cell's wide totals.
template <class Bin, class Word, class Totals>
KILN_HD void settle_carries(Word carries, int word_index, const Totals& totals) {
    if (carries != 0) [[unlikely]]
        credit_carries<Bin>(carries, totals() + word_index * fields_in<Bin, Word>,
                            [](u64* total, u64 amount) { atomic_add(total, amount); });
}

template <class BinFormat> struct PackedAccumulator {
    using Bin = BinFormat;
    static constexpr int words = words_in<Bin, u64>;
    Bins bins;

    /// An add whose carries are not yet credited.
    struct PendingAdd {
        u32 cell;
        u64 before[words], added[words];
    };

    KILN_HD PendingAdd begin_add(u32 cell, const BinIncrement<Bin>& increment) const {
        PendingAdd pending{cell};
        KILN_UNROLL
        for (int index = 0; index < words; ++index) {
            pending.added[index] = increment.template word<u64>(index);
            pending.before[index] =
                atomic_add(static_cast<u64*>(bins.small) + u64(cell) * words + index, pending.added[index]);
        }
        return pending;
    }
    KILN_HD PendingAdd begin_add(const Sample& sample) const {
        return begin_add(sample.cell, increment_of<Bin>(bins.tables, sample.colour_code, sample.weight_class));
    }

    KILN_HD void settle(const PendingAdd& pending) const {
        KILN_UNROLL
        for (int index = 0; index < words; ++index)
            settle_carries<Bin>(carries_out<Bin>(pending.before[index], pending.added[index]), index,
                                [&] { return bins.totals + u64(pending.cell) * Bin::channels; });
    }

    KILN_HD void add(const Sample& sample) const { settle(begin_add(sample)); }

    /// Empties the small bin kept at `slot` into the cell's totals. Nothing may be adding meanwhile.
    KILN_HD void drain(u32 slot, u32 cell) const {
        KILN_UNROLL
        for (int index = 0; index < words; ++index) {
            u64& stored = static_cast<u64*>(bins.small)[u64(slot) * words + index];
            const u64 word = stored;
            if (word == 0) continue;
            stored = 0;
            u64* totals = bins.totals + u64(cell) * Bin::channels + index * fields_in<Bin, u64>;
            KILN_UNROLL
            for (int field = 0; field < fields_in<Bin, u64>; ++field) totals[field] += field_of<Bin>(word, field);
        }
    }
};

/// What `atomic` and `racy` share: a bin of floats.
template <class BinFormat> struct FloatBins {
    using Bin = BinFormat;
    static constexpr int vectors = divide_up(Bin::channels, 4);
    /// Below this count a plain bin's colour sums are still whole floats, so they have not rounded.
    static constexpr float exact_count = 1 << 16;
    /// Adding 1 to a float does nothing from 2^24 on, so racy bins at `exact_count` must drain this often.
    static constexpr u64 samples_between_drains = (1 << 24) - (1 << 16);
    Bins bins;

    KILN_HD Float4* bin(u32 cell) const { return static_cast<Float4*>(bins.small) + u64(cell) * vectors; }

    KILN_HD Float4 vector_of(const Sample& sample, int index) const {
        const auto increment = increment_of<Bin>(bins.tables, sample.colour_code, sample.weight_class);
        Float4 vector{};
        KILN_UNROLL
        for (int i = 0; i < 4; ++i)
            if (4 * index + i < Bin::channels) vector.of[i] = float(increment.of[4 * index + i]);
        return vector;
    }

    /// Empties a bin into its totals if it has counted at least `least`. Nothing may be adding meanwhile.
    /// The last drain must take all: an atomic bin can be left with colour but no count.
    KILN_HD void drain(u32 cell, float least) const {
        Float4* vector = bin(cell);
        if (vector->of[channel::count] < least) return;
        KILN_UNROLL
        for (int i = 0; i < Bin::channels; ++i) {
            float& sum = vector[i / 4].of[i % 4];
            if (sum == 0) continue;
            bins.totals[u64(cell) * Bin::channels + i] += u64(sum);
            sum = 0;
        }
    }
};

template <class Bin> struct AtomicAccumulator : FloatBins<Bin> {
    KILN_HD void add(const Sample& sample) const {
        Float4* bin = this->bin(sample.cell);
        KILN_UNROLL
        for (int index = 0; index < FloatBins<Bin>::vectors; ++index) {
            if (this->bins.vector_atomics)
                atomic_add_vector(bin + index, this->vector_of(sample, index));
            else
                atomic_add_scalars(bin + index, this->vector_of(sample, index));
        }
        // One sample in 1,024 drains its bin, so bins drain as fast as they fill and none nears 2^24 (the chance of
        // 2^16 hits in a row is e^-64). This needs neither the value that an atomic returns nor a pass over the image.
        if ((sample.noise & spare_noise) == 0) [[unlikely]] {
            KILN_UNROLL
            for (int i = 0; i < Bin::channels; ++i)
                atomic_add(this->bins.totals + u64(sample.cell) * Bin::channels + i,
                           u64(atomic_take(&bin[i / 4].of[i % 4])));
        }
    }
};

/// Loses an update whenever another thread stores between the load and the store. A stale store would bring back
/// what was drained, so its bins drain only while nothing runs.
template <class Bin> struct RacyAccumulator : FloatBins<Bin> {
    KILN_HD void add(const Sample& sample) const {
        KILN_UNROLL
        for (int index = 0; index < FloatBins<Bin>::vectors; ++index) {
            const Float4 amount = this->vector_of(sample, index);
            Float4 sum = relaxed_load(this->bin(sample.cell) + index);
            KILN_UNROLL
            for (int i = 0; i < 4; ++i) sum.of[i] += amount.of[i];
            relaxed_store(this->bin(sample.cell) + index, sum);
        }
    }
};

} // namespace kiln
