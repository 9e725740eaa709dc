#pragma once
// The `atomic` mode: atomicAdd on a bin of floats. It loses nothing, but threads that hit one bin take turns.

#include "accumulation/float_bins.hpp"

namespace kiln {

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

} // namespace kiln
