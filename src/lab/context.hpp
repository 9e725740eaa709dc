#pragma once

#include "lab/runner.hpp"
#include "lab/statistics.hpp"
#include "util/error.hpp"

#include <array>
#include <functional>
#include <stop_token>

namespace kiln {
class Device;
}

namespace kiln::lab {

struct Cancelled {};

/// Part or all of an allocation on the bench.
struct Memory {
    std::shared_ptr<void> owner;
    std::size_t bytes = 0;

    template <class T> T* as() const { return static_cast<T*>(owner.get()); }
    /// Its start, in whole Quads. Throws if there is not that much.
    Memory first(std::size_t wanted) const;
};

/// How long a measurement goes on.
struct RunLimits {
    int min_runs = 5, max_runs = 15;
    double run_seconds = 1e-3; ///< What a run is sized to take, where its length is free.
};

/// One run of one experiment: its means of measuring, and the result so far.
class Context {
public:
    Context(KernelRunner& runner, Device& device, Result& result, const RunLimits& limits, std::stop_token stop = {},
            std::function<void(double)> progress = {});

    KernelRunner& runner;
    const Hardware& hardware;
    Device& device;
    Result& result;

    Table& table(Table table) { return result.tables.emplace_back(std::move(table)); }
    /// Reports the share that is done, and throws Cancelled if the user has asked to stop.
    void report_progress(double fraction) const;

    /// The launch that fills the card.
    LaunchConfig full_launch() const { return {hardware.threads() / 256, 256}; }
    /// The most that one allocation should take.
    std::size_t memory_limit() const { return hardware.memory_bytes / 4; }
    Memory allocate(std::size_t bytes);
    double clear(const Memory& memory);
    Launch summing(const Memory& memory, Element element) const;
    u64 sum(const Memory& memory, Element element);

    template <class T> std::vector<T> read(const Memory& memory) {
        std::vector<T> values(memory.bytes / sizeof(T));
        runner.read(values.data(), memory.owner.get(), values.size() * sizeof(T));
        return values;
    }

    StripedCounters counters() const { return {counters_.as<u64>()}; }
    /// What jobs have counted since the last call.
    std::array<u64, StripedCounters::count> take_counts();

    /// Warms up with one call, then repeats it the least number of times.
    Figure repeat(const std::function<double()>& run) const;
    /// The same for a call that returns its seconds, and goes on while the runs are short and noisy.
    Figure time(const std::function<double()>& run) const;
    /// How many steps, up to `max`, make `run(steps)` last long enough to time.
    u32 choose_steps(u64 max, const std::function<double(u32)>& run) const;

private:
    Figure sample(const std::function<double()>& run, int max_runs) const;
    void throw_if_stopped() const;

    RunLimits limits_;
    std::stop_token stop_;
    std::function<void(double)> progress_;
    Memory counters_;
};

/// Throws unless a lossless variant holds exactly what was added.
void check_sum(std::string_view variant, u64 held, u64 added);

/// Thousands of millions a second.
inline Figure giga_rate(double count, const Figure& seconds) { return ratio({count / 1e9, 0}, seconds); }

/// Runs the job on cleared memory for long enough to time it, checks the sum, and returns G operations a second.
Figure scatter_rate(Context& context, const Memory& memory, ScatterKernel kernel, const LaunchConfig& config);

} // namespace kiln::lab
