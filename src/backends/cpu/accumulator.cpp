#include "backends/cpu/accumulator.hpp"

#include "accumulation/atomic.hpp"
#include "accumulation/packed.hpp"
#include "accumulation/racy.hpp"
#include "util/error.hpp"

#include <atomic>
#include <type_traits>

namespace kiln::cpu {
namespace {

/// The cells that a thread drains at a time: few enough that a run's totals are still in the cache when they are
/// counted.
constexpr std::size_t cells_per_run = 8192;

/// Every thread adds straight to the shared bins, through one of the policies in accumulation/.
template <class Policy> class DirectAccumulator final : public Accumulator, ThreadAccumulator {
    using Bin = typename Policy::Bin;
    static constexpr bool packed = std::is_same_v<Policy, PackedAccumulator<Bin>>;
    static constexpr bool racy = std::is_same_v<Policy, RacyAccumulator<Bin>>;
    static constexpr std::size_t bin_bytes =
        packed ? PackedAccumulator<Bin>::words * sizeof(u64) : FloatBins<Bin>::vectors * sizeof(Float4);

public:
    DirectAccumulator(const PlanPart& part, Pages& pages, ThreadPool& pool)
        : Accumulator(part, pages, pool, bin_bytes) {
        policy_.bins = bins_;
        needs_noise = true;
    }

    ThreadAccumulator& for_thread(int) override { return *this; }
    u64 capacity() const override { return racy ? FloatBins<Bin>::samples_between_drains : max_iterations; }

    void drain_full_bins() override {
        if constexpr (racy)
            for_cells([this](u32 first, u32 end) {
                for (u32 cell = first; cell < end; ++cell) policy_.drain(cell, FloatBins<Bin>::exact_count);
            });
    }

private:
    void add(const SampleRun& run) override {
        // An atomic waits for its cache line before the next can ask for its own.
        for (u32 i = 0; i < run.count; ++i)
            __builtin_prefetch(static_cast<std::byte*>(bins_.small) + run.cells[i] * bin_bytes, 1);
        for (u32 i = 0; i < run.count; ++i)
            policy_.add({run.cells[i], colour_code_of(run.codes[i]), weight_class_of(run.codes[i]), run.noises[i]});
    }

    void drain(u32 first_cell, u32 end_cell) override {
        for (u32 cell = first_cell; cell < end_cell; ++cell) {
            if constexpr (packed)
                policy_.drain(cell, cell);
            else
                policy_.drain(cell, 0);
        }
    }

    Policy policy_{};
};

class DiscardAccumulator final : public Accumulator, ThreadAccumulator {
public:
    DiscardAccumulator(const PlanPart& part, Pages& pages, ThreadPool& pool) : Accumulator(part, pages, pool, 0) {}
    ThreadAccumulator& for_thread(int) override { return *this; }

private:
    void add(const SampleRun&) override {}
    void drain(u32, u32) override {}
};

template <template <class> class Policy>
std::unique_ptr<Accumulator> make_direct(const PlanPart& part, Pages& pages, ThreadPool& pool) {
    if (part.format.weighted()) return std::make_unique<DirectAccumulator<Policy<WeightedBin>>>(part, pages, pool);
    return std::make_unique<DirectAccumulator<Policy<PlainBin>>>(part, pages, pool);
}

} // namespace

Accumulator::Accumulator(const PlanPart& part, Pages& pages, ThreadPool& pool, std::size_t small_bin_bytes,
                         std::size_t spare_bytes)
    : pool_(pool), format_(part.format) {
    constexpr std::size_t cache_line = 64;
    const Grid& grid = format_.grid;
    const std::size_t small_start = round_up(grid.cells() * format_.channels * sizeof(u64), cache_line);
    const std::size_t spare_start = round_up(small_start + grid.cells() * small_bin_bytes, cache_line);
    pages.reserve(spare_start + spare_bytes,
                  fmt::format("{}x{} at supersample {}", grid.width, grid.height, grid.supersample));
    pool.for_each_run(spare_start, huge_page_bytes,
                      [&](std::size_t first, std::size_t end) { pages.clear(first, end); });
    bins_ = {reinterpret_cast<u64*>(pages.data()), pages.data() + small_start, part.plan->increment_tables(), false};
    spare_ = pages.data() + spare_start;
}

u64 Accumulator::flush() {
    gather();
    std::atomic<u64> held = 0;
    for_cells([&](u32 first, u32 end) {
        drain(first, end);
        u64 sum = 0;
        for (u64 cell = first; cell < end; ++cell) sum += bins_.totals[cell * format_.channels + channel::count];
        held += sum;
    });
    return held;
}

void Accumulator::add_totals(std::size_t first_total, std::span<const u64> totals) {
    pool_.for_each_run(totals.size(), cells_per_run * format_.channels, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) bins_.totals[first_total + i] += totals[i];
    });
}

void Accumulator::for_cells(const std::function<void(u32, u32)>& work) {
    pool_.for_each_run(format_.grid.cells(), cells_per_run,
                       [&](std::size_t first, std::size_t end) { work(u32(first), u32(end)); });
}

std::unique_ptr<Accumulator> make_accumulator(Mode mode, const PlanPart& part, Pages& pages, ThreadPool& pool,
                                              std::size_t working_bytes) {
    switch (mode) {
    case Mode::atomic: return make_direct<AtomicAccumulator>(part, pages, pool);
    case Mode::racy: return make_direct<RacyAccumulator>(part, pages, pool);
    case Mode::packed: return make_direct<PackedAccumulator>(part, pages, pool);
    case Mode::discard: return std::make_unique<DiscardAccumulator>(part, pages, pool);
    default: return make_tiled_accumulator(part, pages, pool, working_bytes);
    }
}

} // namespace kiln::cpu
