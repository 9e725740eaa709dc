#include "render/step_sizer.hpp"

#include "util/stopwatch.hpp"

#include <algorithm>

namespace kiln {

u64 StepSizer::size(double seconds) const {
    constexpr double max_size = 0x1p60;
    const double growth = last_seconds_ > 0 ? std::min(seconds / last_seconds_, max_growth) : 1;
    return u64(std::clamp(last_size_ * growth, 1.0, max_size));
}

void StepSizer::record(u64 size, double seconds) {
    constexpr double clock_tick = 1e-9;
    last_size_ = double(std::max(size, u64(1)));
    last_seconds_ = std::max(seconds, clock_tick);
}

u64 first_slice(const SamplePlan& plan, const Accumulation& accumulation, Backend backend, const Statistics& earlier) {
    // One walker's steps cannot run side by side, so few walkers make a slice of a given size slow.
    constexpr u64 max_steps = 1 << 13, gpu_iterations = 1 << 28, cpu_iterations = 1 << 16;
    const u64 walkers = std::clamp(plan.orbits.count(), u64(1), accumulation.walkers ? accumulation.walkers : ~u64(0));
    if (backend == Backend::cpu) return std::min(cpu_iterations / max_steps, walkers) * max_steps;
    const u64 slowdown = plan.precision == Precision::float64 ? 32 : 1;
    const u64 cautious = std::min(gpu_iterations / max_steps, walkers) * max_steps / slowdown;
    if (earlier.iterate_seconds <= 0) return cautious;
    // A flame that is fifty times slower than the last still heeds a stop within a second.
    constexpr double seconds = 0.02;
    const double size = double(earlier.iterations) / earlier.iterate_seconds * seconds;
    return std::max(cautious, std::min(u64(size), 4 * walkers * max_steps) / slowdown);
}

bool run_in_slices(HistogramBuilder& builder, u64 first_size, const ProgressCallback& progress,
                   const std::function<bool()>& stopped) {
    constexpr double slice_seconds = 0.08;
    for (StepSizer sizer(first_size); builder.progress() < 1;) {
        if (stopped()) return false;
        const u64 size = sizer.size(slice_seconds);
        const Stopwatch stopwatch;
        builder.advance(size);
        sizer.record(size, stopwatch.seconds());
        if (progress) progress(builder.progress());
    }
    return true;
}

} // namespace kiln
