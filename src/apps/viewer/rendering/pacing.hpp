#pragma once
// How the render thread divides its time. All times are in seconds, and are given, so that none of this reads a clock.

#include "render/step_sizer.hpp"

#include <optional>

namespace kiln::viewer {

/// Sizes the slices of one render and says when to show it: at once, and then less and less often.
class PictureSchedule {
public:
    PictureSchedule() = default;
    /// `first_slice` is an upper limit, from the function of that name. `first_picture` is how long to iterate before
    /// showing anything.
    PictureSchedule(Backend backend, u64 first_slice, double first_picture);

    u64 slice() const { return slice_; }
    void slice_took(double seconds);
    /// In slices.
    double elapsed() const { return elapsed_; }

    bool picture_due() const { return elapsed_ >= next_picture_; }
    void picture_took(double seconds);

private:
    StepSizer sizer_{1};
    u64 slice_ = 1;
    double longest_slice_ = 0, longest_wait_ = 0, quickest_slice_ = 1;
    double elapsed_ = 0, next_picture_ = 0;
};

/// Chooses how coarse a draft must be for its picture to follow the mouse.
class DraftDivisor {
public:
    explicit DraftDivisor(Backend backend) : value_(backend == Backend::cpu ? 4 : 1) {}

    /// 1 if no draft is needed.
    int value() const { return value_; }
    /// Less the time spent iterating, which is the same at any size.
    void first_picture_took(double seconds);

private:
    int value_;
    bool last_was_slow_ = false;
};

/// Each new structure starts a compile on a thread of its own. While one follows hard on another, as when undo is held
/// down, those compiles would only pile up, and take the cores that the window needs.
class CompileThrottle {
public:
    /// Whether a render of this flame, starting at this time, should ask for its own kernel.
    bool admits(const Flame& flame, double now);

private:
    std::vector<int> structure_;
    std::optional<double> changed_at_;
};

} // namespace kiln::viewer
