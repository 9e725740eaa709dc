#pragma once

#include "util/kernel/portable.hpp"

#include <algorithm>

namespace kiln::cuda {

/// Chooses how many steps a launch runs, from the time that earlier launches took. A GPU that drives a desktop kills a
/// launch after about two seconds, and the time of a step varies ten-thousandfold between flames and cards.
class LaunchSizer {
public:
    u64 steps() const { return u64(std::min(steps_, max_steps)); }

    /// Takes the measured time of a launch, which may have had fewer steps than steps() allowed.
    void note(u64 steps, double seconds) {
        quickest_ = std::min(quickest_, seconds);
        // Every launch also waits for other programs on the GPU. That must not shrink launches to nothing.
        const double aim = std::min(usual_seconds + 2 * quickest_, longest_seconds);
        const double trusted = std::max(steps_, growth * double(steps));
        steps_ = std::max(std::min(double(steps) * aim / seconds, trusted), 1.0);
    }

    /// For a flame of the same structure and other numbers, whose steps may be slower.
    void step_back() { steps_ = std::max(steps_ / growth, 1.0); }

private:
    static constexpr double usual_seconds = 0.05, longest_seconds = 0.4, growth = 16;
    /// Longer launches gain nothing, and this bounds the one in which a long warm-up gives way to slow atomics.
    static constexpr double max_steps = 8192;

    double steps_ = 1, quickest_ = longest_seconds;
};

} // namespace kiln::cuda
