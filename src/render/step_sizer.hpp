#pragma once
// Cutting work into steps that last a chosen time.

#include "util/kernel/portable.hpp"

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

} // namespace kiln
