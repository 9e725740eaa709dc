#pragma once
// Renders that may be too large for memory, too long for one sitting, or shared among machines.

#include "render/checkpoint/file.hpp"
#include "render/mpi/cluster.hpp"
#include "render/studio.hpp"

namespace kiln {

struct PressOptions {
    std::size_t memory = 0;        ///< Caps the bytes used on the GPU, and likewise on the host; 0 for what is free.
    std::optional<double> seconds; ///< Ends the sampling early.
    /// The flame's quality does not end the sampling if a time does: `seconds`, or else what `resume` has left.
    bool time_alone = false;
    Share share;

    std::shared_ptr<const Checkpoint> resume; ///< Holds samples to start with. Its share applies.
    bool iterates = true;                     ///< False to draw just those.
    /// Where the totals are saved: at intervals, on a stop and at the end. If it holds an earlier state of the same
    /// render, that is resumed; if it holds anything else, or another render is saving to it, the render is refused.
    std::filesystem::path checkpoint;
    double checkpoint_seconds = 300;

    std::function<void(const std::string&)> notify; ///< Hears what the user should know, on the leading rank.
};

/// The whole picture, or the next strip of it from the top.
struct PictureRows {
    Image image;
    int first_row = 0, rows = 0; ///< Those of `image` that count.
    double quality = 0;          ///< The one that was reached.
};

using RowSink = std::function<void(PictureRows)>;

struct PressReport {
    bool stopped = false;
    Statistics statistics; ///< Of this run. Counts are summed over the ranks, and times are the slowest rank's.
    std::vector<u64> rank_iterations;
    int strips = 0;
    double quality = 0; ///< The one that was reached.
    double filter_seconds = 0, reduce_seconds = 0, checkpoint_seconds = 0;
};

/// Adds the counts and times of a later picture.
PressReport& operator+=(PressReport& sum, const PressReport& more);

/// Draws what Studio::render() does, whatever the strips, the ranks and the interruptions. Used by one thread at a
/// time.
class Press {
public:
    explicit Press(Device& device, const Cluster& cluster = {});
    ~Press();

    /// Starts compiling what a later render() will need.
    void prepare(const Flame& flame, const RenderSettings& settings);

    /// Every rank must make the same call, and end the job if it throws. Only the leader's sink is called; without
    /// one, nothing is drawn. A stop on any rank stops all. If the last save fails, the sink still gets the whole
    /// picture, and the save's Error is thrown afterwards.
    PressReport render(const Flame& flame, const RenderSettings& settings, const PressOptions& options,
                       const RowSink& sink, const ProgressCallback& progress = {}, const std::stop_token& stop = {});

private:
    Device& device_;
    Cluster cluster_;
    std::size_t free_on_device_, free_on_host_; ///< Before anything was taken.
    std::size_t held_bytes_ = 0;                ///< At most this much is kept by the two below.
    std::unique_ptr<HistogramBuilder> builder_;
    std::unique_ptr<PostProcessor> post_processor_;
};

} // namespace kiln
