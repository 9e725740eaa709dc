#pragma once

#include "sampling/plan.hpp"
#include "util/error.hpp"

namespace kiln {

/// A plain bin's amounts are bytes, so its limit is that of counting samples in a double, long before a total wraps.
inline u64 max_samples(const HistogramFormat& format) { return format.weighted() ? max_iterations : 1ULL << 52; }

inline void check_samples(double samples, const HistogramFormat& format, const Location& where) {
    if (!(samples < double(max_samples(format))))
        throw InputError(where, "quality and zoom ask for {:.3g} iterations; the limit is {:.3g}{}", samples,
                         double(max_samples(format)), format.weighted() ? " where samples differ in weight" : "");
}

} // namespace kiln
