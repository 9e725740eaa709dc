#pragma once
// Keeps a device busy with frames: while it renders one, other threads plan the next ones and write the last ones.

#include "render/studio.hpp"

namespace kiln {

using WarningCallback = std::function<void(std::span<const std::string>)>;

struct FrameWork {
    std::size_t count = 0;
    /// Takes an index from 0. Called on several threads at once.
    std::function<Shot(std::size_t)> plan;
    /// Called on several threads at once, unless `in_order`.
    std::function<void(std::size_t, const RenderedPicture&)> deliver;
    bool in_order = false;
    int threads = 0; ///< 0 for every core.
    /// Hears the warnings of the first frame that has any, on the rendering thread. Later frames would repeat them.
    WarningCallback warn;
};

/// Sums over the frames that were delivered. The times overlap.
struct FrameTotals {
    std::size_t frames = 0;
    Statistics statistics; ///< Its mode is `automatic` if the frames' differ.
    double plan_seconds = 0, filter_seconds = 0, encode_seconds = 0;

    FrameTotals& operator+=(const FrameTotals& more);
};

/// Memory does not grow with the count. After a stop, or before the first failure is thrown, the frames already
/// rendered are delivered. `progress` is called on this thread.
FrameTotals render_frames(Device& device, const FrameWork& work, const ProgressCallback& progress = {},
                          const std::stop_token& stop = {});

} // namespace kiln
