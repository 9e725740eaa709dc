#include "lab/bench.hpp"
#include "util/error.hpp"
#include "util/stopwatch.hpp"

#include <thread>

namespace kiln::lab {
namespace {

class CpuBench final : public Bench {
public:
    explicit CpuBench(Card card) : card_(std::move(card)) {}

    const Card& card() const override { return card_; }

    std::shared_ptr<void> allocate(std::size_t bytes) override {
        constexpr std::align_val_t alignment{line_bytes};
        return {::operator new(bytes, alignment), [](void* memory) { ::operator delete(memory, alignment); }};
    }
    std::shared_ptr<void> allocate_compressible(std::size_t) override { return nullptr; }
    void read(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }

    double run(const std::vector<Launch>& launches) override {
        const Stopwatch stopwatch;
        for (const Launch& launch : launches) run_blocks(launch);
        return stopwatch.seconds();
    }

    std::vector<std::vector<double>> count(const std::vector<Launch>&, const std::vector<const char*>&) override {
        throw make_error("a CPU has none of a GPU's counters");
    }

private:
    void run_blocks(const Launch& launch) const {
        const Shape& shape = launch.shape;
        const u32 worker_count = std::min(card_.processors, shape.blocks);
        std::atomic<u32> ready = 0;
        const auto work = [&](u32 worker) {
            std::vector<u32> shared(shape.shared_bytes / sizeof(u32));
            // A thread that slept here would wake too late to race.
            for (++ready; ready < worker_count;) std::this_thread::yield();
            for (u32 index = worker; index < shape.blocks; index += worker_count) {
                const Block block{index, shape.blocks, shape.threads, shared.data()};
                std::visit([&](const auto& job) { run_job(job, block); }, launch.job);
            }
        };
        std::vector<std::jthread> workers;
        try {
            for (u32 worker = 1; worker < worker_count; ++worker) workers.emplace_back(work, worker);
        } catch (...) {
            ready = worker_count;
            throw;
        }
        work(0);
    }

    Card card_;
};

} // namespace

std::unique_ptr<Bench> open_cpu_bench(Card card) { return std::make_unique<CpuBench>(std::move(card)); }

} // namespace kiln::lab
