#pragma once
// Cutting a picture into strips that fit in memory.

#include "render/studio.hpp"

namespace kiln {

struct Strip {
    int top = 0, rows = 0; ///< The picture's rows that it supplies.
    Grid band;             ///< Those rows, and all that the density estimator and the filter bring light from.
};

/// In bytes.
struct Room {
    Backend backend = Backend::cpu;
    std::size_t device = 0, host = 0;
};

struct StripLayout {
    std::vector<Strip> strips;     ///< From the top.
    std::size_t working_bytes = 0; ///< For Accumulation.
    std::size_t device_bytes = 0;  ///< What the largest strip takes beside those.

    const Grid& tallest() const;
};

/// As few strips as fit, for a histogram of so many channels. Throws InputError if not even the thinnest do.
StripLayout lay_out_strips(const Flame& flame, const RenderSettings& settings, int channels, const Room& room);

} // namespace kiln
