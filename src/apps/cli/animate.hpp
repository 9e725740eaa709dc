#pragma once

#include "render/report.hpp"

namespace kiln::cli {

/// What a run of `kiln animate` did, over all of its processes.
struct AnimationRecord {
    RenderTotals totals;
    std::size_t skipped = 0;
};

} // namespace kiln::cli
