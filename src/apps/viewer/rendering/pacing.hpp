#pragma once
// How the render thread divides its time. Times are in seconds and are passed in, so that tests need no clock.

#include "sampling/kernel_structure.hpp"

#include <optional>

namespace kiln::viewer {

/// Says when to show a render: at once, and then less and less often, so that most of the time goes on iterating.
class PictureSchedule {
public:
    /// `first_picture` is how long to iterate before showing anything.
    explicit PictureSchedule(double first_picture = 0) : next_picture_(first_picture) {}

    /// How long the next slice of iterations should last: about `usual`, or up to `longest` if slices have a high cost.
    double slice_seconds(double usual, double longest) const;
    void slice_took(double seconds);
    /// The time spent in slices so far.
    double elapsed() const { return elapsed_; }

    bool picture_due() const { return elapsed_ >= next_picture_; }
    void picture_took(double seconds);

private:
    double elapsed_ = 0, quickest_slice_ = 0, next_picture_;
};

/// Chooses by how much a draft must divide the window's resolution for the picture to follow the mouse.
class DraftDivisor {
public:
    explicit DraftDivisor(int first) : value_(first) {}

    /// The divisor, which is 1 if no draft is needed.
    int value() const { return value_; }
    /// `seconds` leaves out the time spent iterating, which is the same at any resolution.
    void first_picture_took(double seconds);

private:
    int value_;
    bool last_was_slow_ = false;
};

/// Holds back kernel compiles while a flame's structure changes rapidly, as when undo is held down. Each compile has a
/// thread of its own, so they would pile up and take the cores that the window needs.
class CompileThrottle {
public:
    /// Whether a render that starts at the time `now` should ask for a kernel of this structure.
    bool admits(const KernelStructure& structure, double now);

private:
    std::optional<KernelStructure> structure_;
    std::optional<double> changed_at_;
};

} // namespace kiln::viewer
