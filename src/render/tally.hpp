#pragma once
// One histogram that all the ranks of a cluster fill together.

#include "render/checkpoint/file.hpp"
#include "render/mpi/cluster.hpp"
#include "render/strips.hpp"

namespace kiln {

/// Every rank makes the same calls, except that only the leader has totals to save or to look at.
class Tally {
public:
    /// How a range went, over all ranks.
    struct Outcome {
        bool finished = true;
        double seconds = 0; ///< The slowest rank's, without allocating and compiling.
    };

    Tally(HistogramBuilder& builder, const Device& device, const Cluster& cluster, const Accumulation& accumulation);

    /// Turns to the histogram of one whole pass's plan, which starts with what the checkpoint holds of it, if there is
    /// one.
    void begin(PlanPart plan, int pass, std::shared_ptr<const Checkpoint> saved);

    /// Runs this rank's part of the samples, and returns when all devices have. If `gives_up` says so on any rank, the
    /// histogram is left with some of the samples, which are no range.
    Outcome run(const SampleRange& range, const ProgressCallback& progress, const std::function<bool()>& gives_up);

    /// Whether the ranks' devices differ. Their parts then follow the speeds of the last run(), so that should be
    /// short.
    bool shares_by_speed() const { return !speeds_.empty(); }

    /// Brings all that has been run into the leader's totals.
    void collect();

    /// These two are as of collect().
    HistogramView totals() const { return builder_.totals(); }
    void save(CheckpointWriter& writer, const Strip& strip) const;

    /// Of this rank, over all its histograms.
    Statistics statistics() const;
    double reduce_seconds() const { return reduce_seconds_; }
    double load_seconds() const { return load_seconds_; }

private:
    PlanPart take_up(const SampleRange& range);
    void load();
    void put_aside();

    HistogramBuilder& builder_;
    Backend backend_;
    Cluster cluster_;
    Accumulation accumulation_;
    std::vector<double> speeds_; ///< By rank, in iterations a second.

    PlanPart plan_;
    int pass_ = 0;
    std::shared_ptr<const Checkpoint> saved_;
    bool started_ = false, uncollected_ = false;
    Statistics earlier_{.mode = accumulation_.mode}, latest_; ///< Before and since the renderer last started.
    double reduce_seconds_ = 0, load_seconds_ = 0;
};

} // namespace kiln
