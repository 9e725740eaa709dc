#pragma once
// The `packed` mode: a bin's channels are fields of one 64-bit word, so a plain sample takes a single atomic add.
// Whoever overflows a field sees that in the word's old value, and credits the carry to the cell's totals.

#include "accumulation/bins.hpp"
#include "accumulation/memory_ops.hpp"

namespace kiln {

/// The top bit of each field that overflowed when `added` was added to `before`.
template <class Bin, class Word> KILN_HD Word carries_out(Word before, Word added) {
    constexpr Word top_bits = Word(Bin::field_bits == 16 ? 0x8000800080008000ULL : 0x8000000080000000ULL);
    return ((before & added) | ((before | added) & ~(before + added))) & top_bits;
}

/// Makes up for overflows in a cell's wide totals, which start at the word's first channel: a field that carried is
/// 2^field_bits short, and the next field of the word is 1 over. Exactly one adder sees each carry, so totals plus
/// fields stay exact however many threads are in flight.
template <class Bin, class Word, class Add> KILN_HD void credit_carries(Word carries, u64* totals, const Add& add) {
    u64 carried_in = 0;
    KILN_UNROLL
    for (int field = 0; field < fields_in<Bin, Word>; ++field) {
        const u64 carried = field_of<Bin>(carries, field) >> (Bin::field_bits - 1);
        if (carried | carried_in) add(totals + field, (carried << Bin::field_bits) - carried_in);
        carried_in = carried;
    }
}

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

    /// An add whose carries have not been credited yet; settle() does that.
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

} // namespace kiln
