#pragma once
// Cutting work into steps that last a chosen time.

#include "render/studio.hpp"

namespace kiln {

/// Sizes each step of some work by the time that the last step took.
class StepSizer {
public:
    /// A step is at most this many times the last, which may have been too short to measure.
    static constexpr double max_growth = 4;

    explicit StepSizer(u64 first_size) : last_size_(double(first_size)) {}

    /// The size, at least 1, that should take this long. It is the first size until a step has been recorded.
    u64 size(double seconds) const;

    void record(u64 size, double seconds);

    /// What a step of this size should take; 0 until a step has been recorded.
    double seconds_for(u64 size) const { return last_seconds_ * double(size) / last_size_; }
    double last_seconds() const { return last_seconds_; }

private:
    double last_size_, last_seconds_ = 0;
};

/// A size for the first HistogramBuilder::advance() on a plan, which is short even on a slow device or with few
/// walkers. `earlier` is the device's last picture, if any: a GPU that was fast on it starts with more.
u64 first_slice(const SamplePlan& plan, const Accumulation& accumulation, Backend backend,
                const Statistics& earlier = {});

/// Takes the renderer to the end of its plan, in slices that are short enough to stop promptly and long enough to keep
/// the device full. `stopped` is asked before each slice. Returns whether the end was reached.
bool run_in_slices(HistogramBuilder& builder, u64 first_size, const ProgressCallback& progress,
                   const std::function<bool()>& stopped);

} // namespace kiln
