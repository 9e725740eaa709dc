#pragma once

#include "apps/cli/options.hpp"
#include "render/movie/pipeline.hpp"

namespace kiln::cli {

/// What a run of `kiln animate` did, over all of its processes.
struct AnimationRecord {
    FrameTotals totals;
    std::size_t skipped = 0;
};

} // namespace kiln::cli
