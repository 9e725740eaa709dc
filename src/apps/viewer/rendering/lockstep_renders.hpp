#pragma once

#include "apps/viewer/rendering/live_picture.hpp"
#include "render/progressive.hpp"

#include <deque>

namespace kiln::viewer {

/// Renders one job in the chosen mode and optionally in a rival mode, with the same samples in both at every moment.
class LockstepRenders {
public:
    /// A stop cuts a slow filter() short, and leaves a useless picture.
    explicit LockstepRenders(Device& device, std::stop_token stop = {}) : device_(device), stop_(std::move(stop)) {}

    void start(const RenderJob& job, std::optional<Mode> rival);
    /// If it `flushes`, each mode finishes its slice before the next starts, so that their timers do not overlap.
    void advance(double seconds, bool flushes);
    void flush();
    /// The tone takes effect at the next tone_map(), and the rest at the next filter().
    void set_post_process(const PostProcessSettings& settings);

    /// Filters the histograms as of the last flush, and maps the losses.
    void filter();
    bool is_filtered() const { return is_filtered_; }
    /// Fills the buffers and statistics of a picture, whose spec must be set, from the last filter().
    void tone_map(LivePicture& picture);
    /// The counts round a pixel as of the last filter(); empty outside the picture, or without a rival.
    std::optional<CountsPatch> counts_at(Position pixel) const;

    const ProgressiveRender& chosen() const { return renders_.at(0); }
    const ProgressiveRender& rival() const { return renders_.at(1); }

private:
    Device& device_;
    std::stop_token stop_;
    Grid grid_;
    std::vector<Mode> modes_; ///< The chosen mode, the rival, and an exact third mode if both of those are lossy.
    std::deque<ProgressiveRender> renders_;
    DeviceArray<PixelCounts> counts_;
    DeviceArray<u32> loss_colours_;
    std::array<Statistics, 2> filtered_statistics_;
    bool is_filtered_ = false, filtered_all_samples_ = false;
};

} // namespace kiln::viewer
