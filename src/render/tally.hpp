#pragma once
// One histogram that all the ranks of a cluster fill together.

#include "checkpoint/file.hpp"
#include "cluster/cluster.hpp"
#include "render/strips.hpp"

namespace kiln {

/// Every rank makes the same calls, except that only the leader has totals to save or to look at.
class Tally {
public:
    /// The plan of some samples of one pass, in one band.
    using Planner = std::function<std::shared_ptr<const SamplePlan>(const SeededRange&)>;

    Tally(Renderer& renderer, Backend backend, const Cluster& cluster, const Accumulation& accumulation,
          u64 orbit_length)
        : renderer_(renderer), backend_(backend), cluster_(cluster), accumulation_(accumulation),
          orbit_length_(orbit_length) {}

    /// Turns to another histogram, which starts with what the checkpoint holds of it, if there is one.
    void begin(Planner planner, int pass, std::shared_ptr<const Checkpoint> saved);

    /// Runs this rank's part of the samples, and returns when the device has. A stop leaves the histogram useless.
    void run(const SeededRange& range, const ProgressCallback& progress, const std::stop_token& stop);

    /// Brings all that has been run into the leader's totals.
    void collect();

    /// These two are as of collect().
    HistogramView totals() const { return renderer_.totals(); }
    void save(CheckpointWriter& writer, const Strip& strip) const;

    /// Of this rank, over all its histograms.
    Statistics statistics() const;
    double reduce_seconds() const { return reduce_seconds_; }
    double load_seconds() const { return load_seconds_; }

private:
    void take_up(const SeededRange& range);
    void put_aside();

    Renderer& renderer_;
    Backend backend_;
    Cluster cluster_;
    Accumulation accumulation_;
    u64 orbit_length_;

    Planner planner_;
    int pass_ = 0;
    std::shared_ptr<const Checkpoint> saved_;
    bool started_ = false, uncollected_ = false;
    Statistics earlier_{.mode = accumulation_.mode}, latest_; ///< Before and since the renderer last started.
    double reduce_seconds_ = 0, load_seconds_ = 0;
};

} // namespace kiln
