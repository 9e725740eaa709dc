#pragma once

#include "accumulation/host/mode.hpp"
#include "util/kernel/portable.hpp"

#include <algorithm>

namespace kiln {

struct Statistics {
    Mode mode = Mode::automatic; ///< The mode that ran.
    u64 iterations = 0;          ///< All steps but the warm-up.
    u64 deposits = 0;            ///< Samples that fell in the frame.
    u64 lost = 0;               ///< Deposits that the histogram does not hold. Of the real modes only `racy` loses any.
    double compile_seconds = 0; ///< Spent waiting for a kernel.
    double iterate_seconds = 0; ///< On the device's clock: clearing, warm-up, iteration and flushes, but no pauses.
    double filter_seconds = 0;  ///< On the device's clock: log density, density estimation, filter and tone.
    u64 walkers = 0;            ///< The most orbits that ran at once.
    bool specialised = false;   ///< Whether the last launch ran a kernel compiled for the flame.
    /// The bytes that a GPU's tiled mode read and wrote in its queues and bins, by the sizes of its launches.
    double traffic_bytes = 0;

    /// The sum of the histogram's counts.
    u64 held() const { return deposits - lost; }

    /// Adds the counts and times of a later pass or picture.
    Statistics& operator+=(const Statistics& later) {
        mode = later.mode;
        specialised = later.specialised;
        walkers = std::max(walkers, later.walkers);
        iterations += later.iterations;
        deposits += later.deposits;
        lost += later.lost;
        compile_seconds += later.compile_seconds;
        iterate_seconds += later.iterate_seconds;
        filter_seconds += later.filter_seconds;
        traffic_bytes += later.traffic_bytes;
        return *this;
    }
};

} // namespace kiln
