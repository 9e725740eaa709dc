#pragma once

#include "accumulation/bins.hpp"
#include "backends/cpu/samples.hpp"
#include "backends/cpu/thread_pool.hpp"
#include "backends/histogram_builder.hpp"
#include "util/platform/pages.hpp"

namespace kiln::cpu {

/// One mode's bins on the CPU, and the totals that they drain into.
class Accumulator {
public:
    virtual ~Accumulator() = default;

    virtual ThreadAccumulator& for_thread(int worker) = 0;

    /// The most samples that may be added between two calls of drain_full_bins().
    virtual u64 capacity() const { return max_iterations; }
    /// Drains the bins that could soon overflow. No thread may be adding meanwhile.
    virtual void drain_full_bins() {}

    /// Drains every bin, and returns the sum of the totals' counts. No thread may be adding meanwhile.
    u64 flush();

    void add_totals(std::size_t first_total, std::span<const u64> totals);
    const u64* totals() const { return bins_.totals; }

protected:
    /// Lays out and clears the totals and small bins. `spare_bytes` follow them, and are not cleared.
    Accumulator(const PlanPart& part, Pages& pages, ThreadPool& pool, std::size_t small_bin_bytes,
                std::size_t spare_bytes = 0);

    /// Adds the samples that threads have queued to the bins.
    virtual void gather() {}
    virtual void drain(u32 first_cell, u32 end_cell) = 0;

    /// Calls work(first_cell, end_cell) for runs that cover all cells, on all threads.
    void for_cells(const std::function<void(u32, u32)>& work);

    ThreadPool& pool_;
    HistogramFormat format_;
    Bins bins_{};
    std::byte* spare_ = nullptr;
};

/// `mode` is not `automatic`. The other arguments must outlive the result.
std::unique_ptr<Accumulator> make_accumulator(Mode mode, const PlanPart& part, Pages& pages, ThreadPool& pool,
                                              std::size_t working_bytes);

std::unique_ptr<Accumulator> make_tiled_accumulator(const PlanPart& part, Pages& pages, ThreadPool& pool,
                                                    std::size_t working_bytes);

} // namespace kiln::cpu
