#pragma once
// Cutting a picture into strips that fit in memory.

#include "backends/device.hpp"
#include "render/job.hpp"
#include "render/mpi/ranks.hpp"

namespace kiln {

struct Strip {
    int top = 0, rows = 0; ///< The rows of the picture that the strip supplies.
    Grid grid;             ///< Those rows, and the overlap that the density estimator and the filter bring light from.
};

/// The bytes that a render may take.
struct MemoryBudget {
    std::size_t device = 0, host = 0;
};

struct StripLayout {
    std::vector<Strip> strips;     ///< From the top.
    Grid tallest;                  ///< No strip's grid is taller than this one.
    std::size_t working_bytes = 0; ///< What the accumulator's queues may take.
    std::size_t device_bytes = 0;  ///< What the tallest strip takes beside the queues.
};

/// As few strips as fit on every rank. Throws InputError if not even the thinnest do.
StripLayout lay_out_strips(const RenderJob& job, const Device& device, const Ranks& ranks, const MemoryBudget& budget);

/// The strip's own rows of a picture of its grid.
Image without_overlap(Image image, const Strip& strip);

} // namespace kiln
