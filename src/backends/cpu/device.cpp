#include "backends/cpu/device.hpp"

#include "backends/cpu/histogram_builder.hpp"
#include "backends/cpu/post_processor.hpp"
#include "backends/cpu/thread_pool.hpp"
#include "postprocess/filter_plan.hpp"
#include "util/error.hpp"
#include "util/platform/cores.hpp"
#include "util/platform/memory_limits.hpp"

#include <algorithm>
#include <cstring>

namespace kiln::cpu {
namespace {

constexpr int max_threads = 4096;

class CpuDevice final : public Device {
public:
    CpuDevice(int threads, std::string_view arithmetic, BatchFactory make_batch)
        : threads_(threads == 0 ? usable_cores() : threads), arithmetic_(arithmetic),
          make_batch_(std::move(make_batch)) {
        if (threads < 0 || threads > max_threads)
            throw make_error("the number of threads must be from 1 to {}, got {}", max_threads, threads);
    }

    Backend backend() const override { return Backend::cpu; }
    std::string name() const override {
        return fmt::format("{} ({} thread{}, {})", processor_name(), threads_, threads_ == 1 ? "" : "s", arithmetic_);
    }
    std::string kind() const override { return "CPU, " + arithmetic_; }
    std::size_t free_bytes() const override { return plannable_memory(); }
    DeviceTraits traits() const override {
        return {.has_own_memory = false,
                .runs_behind = false,
                .typical_rate = 1e7,
                .orbits_to_fill = batch_capacity,
                .cautious_iterations = 1 << 16,
                .overhead_bytes = std::size_t(96) << 20,
                .max_queue_bytes = std::size_t(1) << 30};
    }
    std::size_t bytes_for(const HistogramFormat& strip, Mode mode, Depth /*depth*/) const override {
        return histogram_bytes(mode, strip) + filtering_bytes(strip.grid);
    }
    std::shared_ptr<void> allocate(std::size_t bytes, std::string_view /*purpose*/) override {
        return std::unique_ptr<std::byte[]>(new std::byte[bytes]);
    }
    void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
    void map_loss(const LossMap& map) override {
        for (u32 pixel = 0; pixel < map.size(); ++pixel) map(pixel);
    }
    std::unique_ptr<HistogramBuilder> make_histogram_builder() override {
        return cpu::make_histogram_builder(threads_, make_batch_);
    }
    std::unique_ptr<PostProcessor> make_post_processor() override {
        return cpu::make_post_processor(std::min(threads_, usable_cores()));
    }

private:
    int threads_;
    std::string arithmetic_;
    BatchFactory make_batch_;
};

} // namespace

std::unique_ptr<Device> open_cpu(int threads, const InstructionSet& set) {
    return std::make_unique<CpuDevice>(threads, set.name, simd_batches(set));
}

std::unique_ptr<Device> open_reference(int threads) {
    return std::make_unique<CpuDevice>(threads, "double precision", make_reference_batch);
}

} // namespace kiln::cpu
