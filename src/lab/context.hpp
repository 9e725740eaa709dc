#pragma once

#include "backends/device.hpp"
#include "lab/runner.hpp"
#include "lab/statistics.hpp"

#include <array>
#include <functional>
#include <stop_token>

namespace kiln::lab {

/// Thrown out of an experiment when the user stops it.
struct Cancelled {};

/// The start of an allocation in the device's memory, or all of it.
struct Memory {
    std::shared_ptr<void> owner;
    std::size_t bytes = 0;

    template <class T> T* as() const { return static_cast<T*>(owner.get()); }
    /// Returns the first `wanted` bytes, rounded up to whole Quads. Throws Error if there are not that many.
    Memory first(std::size_t wanted) const;
};

/// How often and for how long a measurement runs.
struct RunLimits {
    int min_runs = 5, max_runs = 15;
    double run_seconds = 1e-3; ///< The time that choose_steps() aims at.
};

/// What an experiment works with while it runs: the device, ways to measure it, and the result so far.
class Context {
public:
    Context(KernelRunner& runner, Device& device, Result& result, const RunLimits& limits, std::stop_token stop = {},
            std::function<void(double)> progress = {});

    KernelRunner& runner;
    const Hardware& hardware;
    Device& device;
    Result& result;

    Table& table(Table table) { return result.tables.emplace_back(std::move(table)); }
    /// Reports the fraction that is done, and throws Cancelled if the user has asked to stop.
    void report_progress(double fraction) const;

    /// A launch with as many threads as the GPU can hold at once.
    LaunchConfig full_launch() const { return {hardware.threads() / 256, 256}; }
    /// The most bytes that one allocation should take.
    std::size_t memory_limit() const { return hardware.memory_bytes / 4; }
    Memory allocate(std::size_t bytes);
    void clear(const Memory& memory);
    /// A launch that adds up the elements of `memory` into counter 0.
    Launch summing(const Memory& memory, Element element) const;
    u64 sum(const Memory& memory, Element element);

    template <class T> std::vector<T> read(const Memory& memory) {
        std::vector<T> values(memory.bytes / sizeof(T));
        device.copy(values.data(), memory.owner.get(), values.size() * sizeof(T));
        return values;
    }

    StripedCounters counters() const { return {counters_.as<u64>()}; }
    /// Returns what kernels have added to counters() since the last call.
    std::array<u64, StripedCounters::count> take_counts();

    /// Calls `run` once to warm up and then RunLimits::min_runs times, and summarises what it returns.
    Figure repeat(const std::function<double()>& run) const;
    /// Like repeat(), for a `run` that returns its seconds. It adds more runs while they are short and noisy.
    Figure time(const std::function<double()>& run) const;
    /// Returns how many steps, up to `max`, make `run(steps)` last long enough to time.
    u32 choose_steps(u64 max, const std::function<double(u32)>& run) const;

private:
    Figure sample(const std::function<double()>& run, int max_runs) const;
    void throw_if_stopped() const;

    RunLimits limits_;
    std::stop_token stop_;
    std::function<void(double)> progress_;
    Memory counters_;
};

/// Throws Error unless the memory of a lossless variant of a kernel holds exactly what was added.
void check_sum(std::string_view variant, u64 held, u64 added);

/// Returns the rate of `count` operations, in 10^9 a second.
inline Figure giga_rate(double count, const Figure& seconds) { return ratio({count / 1e9, 0}, seconds); }

/// Runs the kernel on cleared memory for long enough to time it, checks the sum, and returns G operations a second.
Figure scatter_rate(Context& context, const Memory& memory, ScatterKernel kernel, const LaunchConfig& config);

} // namespace kiln::lab
