#pragma once

#include "backends/cuda/resources.hpp"

#include <array>
#include <functional>
#include <utility>

namespace kiln::cuda {

/// Adds up a stream's working time on the GPU's clock. It also keeps the host at most two laps ahead of the GPU.
class StreamTimer {
public:
    /// `on_timed` gets this lap's seconds, during a later call of lap() or take_seconds().
    template <class Work>
    void lap(cudaStream_t stream, const Work& enqueue, std::function<void(double)> on_timed = {}) {
        Lap& lap = laps_[next_++ % laps_.size()];
        collect(lap);
        check(cudaEventRecord(lap.begin.get(), stream), "timing");
        enqueue();
        check(cudaEventRecord(lap.end.get(), stream), "timing");
        lap.is_running = true;
        lap.on_timed = std::move(on_timed);
    }

    /// Waits for all laps, and returns their time since the last call.
    double take_seconds() {
        for (Lap& lap : laps_) collect(lap);
        return std::exchange(seconds_, 0);
    }

private:
    struct Lap {
        OwnedEvent begin = make_event(), end = make_event();
        bool is_running = false;
        std::function<void(double)> on_timed;
    };

    void collect(Lap& lap) {
        if (!std::exchange(lap.is_running, false)) return;
        float milliseconds = 0;
        check(cudaEventSynchronize(lap.end.get()), "rendering");
        check(cudaEventElapsedTime(&milliseconds, lap.begin.get(), lap.end.get()), "timing");
        seconds_ += milliseconds / 1000;
        if (lap.on_timed) lap.on_timed(milliseconds / 1000.0);
    }

    std::array<Lap, 2> laps_;
    std::size_t next_ = 0;
    double seconds_ = 0;
};

} // namespace kiln::cuda
