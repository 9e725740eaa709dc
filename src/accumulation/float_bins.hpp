#pragma once

#include "accumulation/bins.hpp"
#include "accumulation/memory_ops.hpp"

namespace kiln {

/// The bins of the `atomic` and `racy` modes, with a float for each channel.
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

    /// Empties a bin into its totals if it has counted at least `min_count`. Nothing may be adding meanwhile.
    /// The last drain must pass 0, since an atomic bin can be left with colour but no count.
    KILN_HD void drain(u32 cell, float min_count) const {
        Float4* vector = bin(cell);
        if (vector->of[channel::count] < min_count) return;
        KILN_UNROLL
        for (int i = 0; i < Bin::channels; ++i) {
            float& sum = vector[i / 4].of[i % 4];
            if (sum == 0) continue;
            bins.totals[u64(cell) * Bin::channels + i] += u64(sum);
            sum = 0;
        }
    }
};

} // namespace kiln
