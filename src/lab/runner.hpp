#pragma once

#include "lab/kernels/memory.hpp"
#include "lab/kernels/merge.hpp"
#include "lab/kernels/pairs.hpp"
#include "lab/kernels/races.hpp"
#include "lab/kernels/rounds.hpp"
#include "lab/kernels/scatter.hpp"
#include "lab/result.hpp"

#include <memory>
#include <variant>

namespace kiln::lab {

using Kernel = std::variant<ClearKernel, SumKernel, RoundsKernel, ScatterKernel, LockKernel, WarpKernel, WalkKernel,
                            TagRaceKernel, TearKernel, PairsKernel, HistogramKernel, ReduceKernel>;

struct LaunchConfig {
    u32 blocks, threads;
    std::size_t shared_bytes = 0;

    u64 all_threads() const { return u64(blocks) * threads; }
};

struct Launch {
    Kernel kernel;
    LaunchConfig config;
};

/// The processor that jobs run on, and its memory.
class KernelRunner {
public:
    virtual ~KernelRunner() = default;

    virtual const Hardware& hardware() const = 0;

    /// Aligned to a cache line at least, and not cleared.
    virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;
    /// Null if the device grants none.
    virtual std::shared_ptr<void> allocate_compressible(std::size_t bytes) = 0;
    virtual void read(void* to, const void* from, std::size_t bytes) = 0;

    /// Runs them in order, waits, and returns the seconds that they took on the device.
    virtual double run(const std::vector<Launch>& launches) = 0;

    /// Runs them under hardware counters, and returns each launch's value of each metric. Throws an Error that says
    /// what to do about it if the counters cannot be read.
    virtual std::vector<std::vector<double>> count(const std::vector<Launch>& launches,
                                                   const std::vector<const char*>& metrics) = 0;
};

/// Runs as many blocks at once as the card has processors, and a block's threads one after another.
std::unique_ptr<KernelRunner> make_cpu_runner(Hardware hardware);

/// Only in builds with CUDA.
std::unique_ptr<KernelRunner> make_gpu_runner();

} // namespace kiln::lab
