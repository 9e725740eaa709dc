#include "lab/runner.hpp"
#include "util/stopwatch.hpp"

#include <thread>

namespace kiln::lab {
namespace {

class CpuRunner final : public KernelRunner {
public:
    double run(const std::vector<Launch>& launches) override {
        const Stopwatch stopwatch;
        for (const Launch& launch : launches) run_blocks(launch);
        return stopwatch.seconds();
    }

private:
    void run_blocks(const Launch& launch) const {
        const LaunchConfig& config = launch.config;
        const u32 worker_count = std::min(hardware.processors, config.blocks);
        std::atomic<u32> ready = 0;
        const auto work = [&](u32 worker) {
            std::vector<u32> shared(config.shared_bytes / sizeof(u32));
            // The workers spin until all are ready, because one that slept would wake too late to race.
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
};

} // namespace

std::unique_ptr<KernelRunner> make_cpu_runner(std::string name, unsigned threads) {
    auto runner = std::make_unique<CpuRunner>();
    runner->hardware = {.name = std::move(name), .processors = threads, .threads_per_processor = 1};
    return runner;
}

} // namespace kiln::lab
