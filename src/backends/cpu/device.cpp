#include "backends/cpu/device.hpp"

#include "backends/cpu/histogram_builder.hpp"
#include "backends/cpu/post_processor.hpp"
#include "backends/cpu/thread_pool.hpp"
#include "util/error.hpp"
#include "util/platform/memory_limits.hpp"

#include <algorithm>
#include <fstream>

namespace kiln::cpu {
namespace {

constexpr int max_threads = 4096;

std::string processor_name() {
    std::ifstream processors("/proc/cpuinfo");
    for (std::string line; std::getline(processors, line);)
        if (const std::size_t colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos)
            return line.substr(colon + 2);
    return "CPU";
}

class CpuDevice final : public Device {
public:
    CpuDevice(int threads, std::string_view arithmetic, std::function<BatchFactory(const SamplePlan&)> batches)
        : threads_(threads == 0 ? usable_cores() : threads), arithmetic_(arithmetic), batches_(std::move(batches)) {
        if (threads < 0 || threads > max_threads)
            throw make_error("the number of threads must be from 1 to {}, got {}", max_threads, threads);
    }

    Backend backend() const override { return Backend::cpu; }
    std::string name() const override {
        return fmt::format("{} ({} thread{}, {})", processor_name(), threads_, threads_ == 1 ? "" : "s", arithmetic_);
    }
    std::string kind() const override { return "CPU, " + arithmetic_; }
    std::size_t free_bytes() const override { return plannable_memory(); }
    std::unique_ptr<HistogramBuilder> make_histogram_builder() override {
        return cpu::make_histogram_builder(threads_, batches_);
    }
    std::unique_ptr<PostProcessor> make_post_processor() override {
        return cpu::make_post_processor(std::min(threads_, usable_cores()));
    }

private:
    int threads_;
    std::string arithmetic_;
    std::function<BatchFactory(const SamplePlan&)> batches_;
};

} // namespace

std::unique_ptr<Device> open_cpu(int threads, const InstructionSet& set) {
    return std::make_unique<CpuDevice>(threads, set.name,
                                       [set](const SamplePlan& plan) { return simd_batches(plan, set); });
}

std::unique_ptr<Device> open_reference(int threads) {
    return std::make_unique<CpuDevice>(threads, "double precision", reference_batches);
}

} // namespace kiln::cpu
