#pragma once

#include "cuda/resources.hpp"

#include <array>

namespace kiln::cuda {

/// Adds up a stream's working time on the GPU's clock. It also keeps the host at most two laps ahead of the GPU.
class StreamTimer {
public:
    template <class Work> void lap(cudaStream_t stream, const Work& enqueue) {
        Lap& lap = laps_[next_++ % laps_.size()];
        collect(lap);
        check(cudaEventRecord(lap.begin.get(), stream), "timing");
        enqueue();
        check(cudaEventRecord(lap.end.get(), stream), "timing");
        lap.is_running = true;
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
    };

    void collect(Lap& lap) {
        if (!std::exchange(lap.is_running, false)) return;
        float milliseconds = 0;
        check(cudaEventSynchronize(lap.end.get()), "rendering");
        check(cudaEventElapsedTime(&milliseconds, lap.begin.get(), lap.end.get()), "timing");
        seconds_ += milliseconds / 1000;
    }

    std::array<Lap, 2> laps_;
    std::size_t next_ = 0;
    double seconds_ = 0;
};

} // namespace kiln::cuda
