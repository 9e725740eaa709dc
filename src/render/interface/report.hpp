#pragma once
// What passes between a render and its caller.

#include "backends/statistics.hpp"
#include "render/interface/options.hpp"
#include "util/warning.hpp"

#include <memory>
#include <stop_token>

namespace kiln {

/// How a caller follows a render and stops it. The functions are optional, and are called on the rendering thread.
struct RenderControl {
    ProgressCallback progress;
    std::stop_token stop;
    std::function<void(const Warning&)> warn;       ///< Hears warnings other than the job's own.
    std::function<void(const std::string&)> notify; ///< Hears notices, such as the number of strips.
};

/// The next rows of a picture, from the top. A picture that fits in memory is one strip.
struct PictureStrip {
    Image image;
    bool is_last = true;
    double quality = 0; ///< The quality that the render reached.
    /// The pixels in the memory that RenderJob::allocate_pixels gave. If it is set, `image` holds none.
    std::shared_ptr<void> on_device;
};

using StripSink = std::function<void(PictureStrip)>;

/// Counts and times that add up over pictures. The times overlap.
struct RenderTotals {
    std::size_t pictures = 0, strips = 0;
    /// Counts are summed over the ranks, and times are the slowest rank's.
    /// The mode is automatic if it differs between pictures.
    Statistics statistics;
    double plan_seconds = 0, reduce_seconds = 0, checkpoint_seconds = 0, encode_seconds = 0;

    RenderTotals& operator+=(const RenderTotals& more);
};

struct RenderReport {
    RenderTotals totals; ///< Of this run, without what a checkpoint held before.
    std::vector<u64> rank_iterations;
    double quality = 0; ///< The quality that the render reached.
    bool stopped = false;
    bool is_saved = false; ///< Whether the checkpoint holds that quality.
};

} // namespace kiln
