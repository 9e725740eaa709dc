#pragma once

#include "render/checkpoint/file.hpp"
#include "render/mpi/ranks.hpp"
#include "render/progressive.hpp"
#include "render/strips.hpp"

namespace kiln {

/// One histogram that starts from a checkpoint, and that all ranks fill together, each in its own ProgressiveRender.
/// Every rank makes the same calls, except that only the leader has totals to save or to filter.
class DistributedHistogram {
public:
    /// How a range of samples went, over all ranks.
    struct Outcome {
        bool finished = true;
        double seconds = 0; ///< The slowest rank's time, without allocating and compiling.
    };

    DistributedHistogram(ProgressiveRender& render, const RenderJob& job, const Ranks& ranks);

    /// Turns to one pass of one strip, which starts with what the checkpoint holds of it, if there is a checkpoint.
    void begin(const Strip& strip, int pass, std::shared_ptr<const Checkpoint> saved);

    /// Runs this rank's part of the range, and returns when all ranks have. If `gives_up` says so on any rank, the
    /// histogram is left with only some of the samples, which form no range.
    Outcome run(const SampleRange& range, const ProgressCallback& progress, const std::function<bool()>& gives_up);

    /// Whether the ranks' devices differ. Their parts then follow the last run's speeds, so keep runs short.
    bool divides_by_speed() const { return !speeds_.empty(); }

    /// Brings all that has been run into the leader's totals.
    void collect();
    /// The number of samples in the leader's totals, as of collect().
    u64 samples() const { return added_samples_ + render_.statistics().iterations; }
    /// Filters the leader's totals, as of collect().
    void filter(const std::stop_token& stop) const { render_.filter(stop, added_samples_); }
    /// Writes the strip's own rows of the leader's totals, as of collect().
    void save(CheckpointWriter& writer) const;

    /// This rank's figures over all strips and passes.
    Statistics statistics() const;
    double reduce_seconds() const { return reduce_seconds_; }
    double load_seconds() const { return load_seconds_; }

private:
    void take_up(const SampleRange& range);
    void end_histogram();

    ProgressiveRender& render_;
    const RenderJob& job_;
    const Ranks& ranks_;
    std::vector<double> speeds_; ///< Each rank's iterations per second; empty if the devices are alike.

    Strip strip_;
    int pass_ = 0;
    std::shared_ptr<const Checkpoint> saved_;
    bool is_started_ = false, is_collected_ = true;
    u64 added_samples_ = 0; ///< The samples that came from the checkpoint and from other ranks.
    Statistics earlier_;    ///< The figures of the histograms before the present one.
    double reduce_seconds_ = 0, load_seconds_ = 0;
};

} // namespace kiln
