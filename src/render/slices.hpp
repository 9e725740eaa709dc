#pragma once

#include "base/stopwatch.hpp"
#include "render/studio.hpp"

namespace kiln {

/// Sizes the calls to Renderer::advance(): short enough to stop promptly, and long enough to keep the device full.
class Slices {
public:
    explicit Slices(Backend backend) : next_(backend == Backend::cuda ? 0x1p32 : 0x1p23) {}

    /// Takes the renderer to the end of its plan. False if it was stopped.
    bool run(Renderer& renderer, const ProgressCallback& progress, const std::stop_token& stop) {
        while (renderer.progress() < 1) {
            if (stop.stop_requested()) return false;
            renderer.advance(take());
            if (progress) progress(renderer.progress());
        }
        return true;
    }

private:
    u64 take() {
        constexpr double slice_seconds = 0.08, smallest = 0x1p16;
        // A GPU's calls return before their work is done, so only the mean since the start tells its speed.
        if (taken_ > 0) next_ = std::max(std::min(2 * next_, taken_ * slice_seconds / stopwatch_.seconds()), smallest);
        taken_ += next_;
        return u64(next_);
    }

    double next_, taken_ = 0;
    Stopwatch stopwatch_;
};

} // namespace kiln
