#include "backends/cuda/resources.hpp"
#include "lab/gpu/gpu.hpp"

#include <fstream>

namespace kiln::lab {
namespace {

using cuda::check;

std::string version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

/// CUDA reports only the newest CUDA version that the driver supports, so the driver's own number comes from Linux.
std::string driver_text() {
    int version = 0;
    check(cudaDriverGetVersion(&version), "reading the driver's version");
    std::string number;
    std::ifstream("/sys/module/nvidia/version") >> number;
    return fmt::format("{}{}for CUDA {}", number, number.empty() ? "" : " ", version_text(version));
}

class GpuRunner final : public KernelRunner {
public:
    GpuRunner() {
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, 0), "reading its properties");
        hardware = {.is_gpu = true,
                    .name = properties.name,
                    .driver = driver_text(),
                    .runtime = version_text(CUDART_VERSION),
                    .architecture = 10 * properties.major + properties.minor,
                    .processors = u32(properties.multiProcessorCount),
                    .threads_per_processor = u32(properties.maxThreadsPerMultiProcessor),
                    .shared_bytes = properties.sharedMemPerBlockOptin,
                    .l2_bytes = std::size_t(properties.l2CacheSize),
                    .memory_bytes = properties.totalGlobalMem};
        // The clock is measured repeatedly, to give an idle card time to raise its clock.
        constexpr i64 clocks = 8'000'000;
        for (int run = 0; run < 20; ++run) hardware.clock_hertz = clocks / time([&] { wait(clocks); });
    }

    std::shared_ptr<void> allocate_compressible(std::size_t bytes) override {
        return allocate_compressible_memory(bytes);
    }

    double run(const std::vector<Launch>& launches) override {
        for (const Launch& launch : launches) allow_shared_memory(launch);
        return time([&] { enqueue(launches); });
    }

    std::vector<std::vector<double>> profile(const std::vector<Launch>& launches,
                                             const std::vector<const char*>& metrics) override {
        return read_counters(metrics, launches.size(), [&] {
            enqueue(launches);
            finish();
        });
    }

private:
    static void allow_shared_memory(const Launch& launch) {
        if (launch.config.shared_bytes == 0) return;
        check(cudaFuncSetAttribute(entry_point(launch.kernel), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   int(launch.config.shared_bytes)),
              "reserving shared memory");
    }

    void enqueue(const std::vector<Launch>& launches) {
        for (const Launch& launch : launches) {
            const cuda::LaunchShape config{launch.config.blocks, launch.config.threads, launch.config.shared_bytes};
            std::visit(
                [&](const auto& kernel) { cuda::launch(entry_point(launch.kernel), config, stream_.get(), kernel); },
                launch.kernel);
        }
    }

    void wait(i64 clocks) { cuda::launch(waiting_kernel(), {1, 1}, stream_.get(), clocks); }
    void finish() { check(cudaStreamSynchronize(stream_.get()), "running an experiment"); }

    template <class Enqueue> double time(const Enqueue& enqueue_work) {
        // The GPU is kept busy while the host queues the work, so the host's delays are not timed.
        wait(80'000);
        check(cudaEventRecord(begin_.get(), stream_.get()), "timing");
        enqueue_work();
        check(cudaEventRecord(end_.get(), stream_.get()), "timing");
        finish();
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, begin_.get(), end_.get()), "timing");
        return milliseconds / 1000.0;
    }

    cuda::OwnedStream stream_ = cuda::make_stream();
    cuda::OwnedEvent begin_ = cuda::make_event(), end_ = cuda::make_event();
};

} // namespace

std::unique_ptr<KernelRunner> make_gpu_runner() { return std::make_unique<GpuRunner>(); }

} // namespace kiln::lab
