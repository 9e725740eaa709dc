#pragma once
// The `racy` mode: a plain += on a bin of floats. It loses an update whenever another thread stores between this
// thread's load and store. A stale store would also bring back what was drained, so bins drain only while nothing runs.

#include "accumulation/float_bins.hpp"

namespace kiln {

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
