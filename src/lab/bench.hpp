#pragma once

#include "lab/jobs/memory.hpp"
#include "lab/jobs/merge.hpp"
#include "lab/jobs/pairs.hpp"
#include "lab/jobs/races.hpp"
#include "lab/jobs/rounds.hpp"
#include "lab/jobs/scatter.hpp"
#include "lab/result.hpp"

#include <memory>
#include <variant>

namespace kiln::lab {

using Job = std::variant<ClearJob, SumJob, RoundsJob, ScatterJob, LockJob, WarpJob, WalkJob, ContestJob, TearJob,
                         PairsJob, HistogramJob, ReduceJob>;

struct Shape {
    u32 blocks, threads;
    std::size_t shared_bytes = 0;

    u64 all_threads() const { return u64(blocks) * threads; }
};

struct Launch {
    Job job;
    Shape shape;
};

/// The processor that jobs run on, and its memory.
class Bench {
public:
    virtual ~Bench() = default;

    virtual const Card& card() const = 0;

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
std::unique_ptr<Bench> open_cpu_bench(Card card);

/// Only in builds with CUDA.
std::unique_ptr<Bench> open_gpu_bench();

} // namespace kiln::lab
