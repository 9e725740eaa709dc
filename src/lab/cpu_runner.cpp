#include "lab/runner.hpp"
#include "util/error.hpp"
#include "util/stopwatch.hpp"

#include <thread>

namespace kiln::lab {
namespace {

class CpuRunner final : public KernelRunner {
public:
    explicit CpuRunner(Hardware hardware) : hardware_(std::move(hardware)) {}

    const Hardware& hardware() const override { return hardware_; }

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
        const LaunchConfig& config = launch.config;
        const u32 worker_count = std::min(hardware_.processors, config.blocks);
        std::atomic<u32> ready = 0;
        const auto work = [&](u32 worker) {
            std::vector<u32> shared(config.shared_bytes / sizeof(u32));
            // A thread that slept here would wake too late to race.
            for (++ready; ready < worker_count;) std::this_thread::yield();
            for (u32 index = worker; index < config.blocks; index += worker_count) {
                const Block block{index, config.blocks, config.threads, shared.data()};
                std::visit([&](const auto& kernel) { run_kernel(kernel, block); }, launch.kernel);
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

    Hardware hardware_;
};

} // namespace

std::unique_ptr<KernelRunner> make_cpu_runner(Hardware hardware) {
    return std::make_unique<CpuRunner>(std::move(hardware));
}

} // namespace kiln::lab
