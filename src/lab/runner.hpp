#pragma once

#include "lab/kernels/memory.hpp"
#include "lab/kernels/merge.hpp"
#include "lab/kernels/pairs.hpp"
#include "lab/kernels/races.hpp"
#include "lab/kernels/rounds.hpp"
#include "lab/kernels/scatter.hpp"
#include "lab/result.hpp"
#include "util/error.hpp"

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

/// Runs and times the lab's kernels, on the GPU or on the CPU. Their memory comes from Device::allocate().
class KernelRunner {
public:
    virtual ~KernelRunner() = default;

    /// Runs the launches in order, waits for them, and returns the seconds that they took on the device.
    virtual double run(const std::vector<Launch>& launches) = 0;

    /// Runs the launches under the GPU's hardware counters, and returns each launch's value of each metric. If the
    /// counters cannot be read, it throws an Error that says what to do about it.
    virtual std::vector<std::vector<double>> profile(const std::vector<Launch>&, const std::vector<const char*>&) {
        throw make_error("a CPU has none of a GPU's counters");
    }

    /// Allocates memory that the GPU may compress. Returns null if the device has none.
    virtual std::shared_ptr<void> allocate_compressible(std::size_t) { return nullptr; }

    Hardware hardware;
};

/// Makes a runner that runs `threads` blocks at once, and the threads of each block one after another.
std::unique_ptr<KernelRunner> make_cpu_runner(std::string name, unsigned threads);

/// This is defined only in builds with CUDA.
std::unique_ptr<KernelRunner> make_gpu_runner();

} // namespace kiln::lab
