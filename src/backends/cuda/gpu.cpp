#include "backends/cuda/gpu.hpp"

#include "backends/cuda/driver.hpp"
#include "backends/cuda/histogram_builder.hpp"
#include "backends/cuda/kernels.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "backends/cuda/post_processor.hpp"
#include "backends/cuda/tile_queue.hpp"

#include <algorithm>
#include <future>

namespace kiln::cuda {
namespace {

constexpr int oldest_architecture = 75;

Hardware describe(const cudaDeviceProp& properties, const Limits& limits) {
    const std::size_t reserved = properties.reservedSharedMemPerBlock;
    const std::size_t shared = std::min(properties.sharedMemPerMultiprocessor, limits.shared_bytes);
    const int architecture = 10 * properties.major + properties.minor;
    return {.architecture = limits.architecture != 0 ? limits.architecture : architecture,
            .processors = u32(properties.multiProcessorCount),
            .shared_per_block = std::min(properties.sharedMemPerBlockOptin, shared - reserved),
            .reserved_shared = reserved,
            .shared_scale = double(properties.sharedMemPerMultiprocessor) / double(shared),
            .memory_bytes = std::min(properties.totalGlobalMem, limits.memory_bytes),
            .vector_atomics = limits.vector_atomics,
            .has_machine_code = has_machine_code_for(architecture)};
}

class Gpu final : public Device {
public:
    Gpu(const cudaDeviceProp& properties, const Limits& limits, std::future<void> warming_up)
        : name_(properties.name), hardware_(describe(properties, limits)), warming_up_(std::move(warming_up)) {}

    Backend backend() const override { return Backend::cuda; }
    std::string name() const override { return name_; }
    std::string kind() const override { return name_; }
    std::size_t free_bytes() const override { return std::min(free_gpu_bytes(), hardware_.memory_bytes); }
    std::unique_ptr<HistogramBuilder> make_histogram_builder() override {
        return cuda::make_histogram_builder(hardware_, library_, warnings_);
    }
    std::unique_ptr<PostProcessor> make_post_processor() override { return cuda::make_post_processor(); }

    DeviceTraits traits() const override {
        return {.has_own_memory = true,
                .runs_behind = true,
                .typical_rate = 1e10,
                .orbits_to_fill = 1 << 17,
                .cautious_iterations = 1 << 28,
                .overhead_bytes = std::size_t(768) << 20,
                .max_queue_bytes = max_queue_bytes};
    }

    std::size_t bytes_for(const HistogramFormat& strip, Mode mode, Depth depth) const override {
        return histogram_bytes(mode, strip) + post_processing_bytes(strip.grid, depth);
    }

    std::size_t max_strip_cells(const SamplePlan& plan) const override {
        return std::min(max_tiled_cells(plan, hardware_), Device::max_strip_cells(plan));
    }

    std::string why_unsupported(const SamplePlan& plan) const override {
        const std::string beyond = beyond_general_kernel(plan);
        if (beyond.empty() || why_no_nvrtc(hardware_.architecture).empty()) return {};
        return fmt::format("the GPU needs NVRTC for {} and cannot use it", beyond);
    }

    void prepare(const PlanPart& part, const Accumulation& accumulation) override {
        request_kernel(library_, *part.plan, specialise(part, choose_strategy(part, accumulation, hardware_)),
                       accumulation.specialise);
    }

    std::shared_ptr<void> allocate(std::size_t bytes, std::string_view purpose) override {
        return allocate_device(bytes, purpose);
    }

    void copy(void* to, const void* from, std::size_t bytes) override {
        enter_gpu();
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "copying");
        check(cudaStreamSynchronize(cudaStreamPerThread), "copying");
    }

    void map_loss(const LossMap& map) override {
        constexpr u32 threads = 256;
        launch(loss_map_kernel(), {divide_up(map.size(), threads), threads}, cudaStreamPerThread, map);
        check(cudaStreamSynchronize(cudaStreamPerThread), "mapping lost updates");
    }

    void on_warning(const WarningLog::Listener& listener) override { warnings_.set_listener(listener); }

private:
    std::string name_;
    Hardware hardware_;
    std::future<void> warming_up_;
    WarningLog warnings_;
    KernelLibrary library_{hardware_.architecture};
};

std::string why_no_driver() {
    if (!driver_is_installed()) return "no GPU was found, as NVIDIA's driver is not installed";
    auto status = cudaError_t(KILN_DRIVER(cuInit)(0));
    int version = 0, count = 0;
    if (status == cudaSuccess && KILN_DRIVER(cuDriverGetVersion)(&version) == CUDA_SUCCESS &&
        version / 1000 < CUDART_VERSION / 1000)
        return fmt::format("the GPU's driver runs CUDA {}.{}, and Kiln was built with CUDA {}: {}", version / 1000,
                           version % 1000 / 10, CUDART_VERSION / 1000, describe_fault(cudaErrorInsufficientDriver));
    if (status == cudaSuccess) status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess) return {};
    cudaGetLastError();
    return fmt::format("{}: {}", status == cudaErrorNoDevice ? "no GPU was found" : "the GPU's driver did not start",
                       describe_fault(status));
}

/// Finds the faults that would otherwise end the first render.
void require_usable_gpu() {
    // A 1080p picture and its queue fit in this; larger ones are cut into strips.
    constexpr std::size_t min_free_bytes = std::size_t(256) << 20;
    function_of(add_kernel());
    if (const std::size_t free_bytes = free_gpu_bytes(); free_bytes < min_free_bytes)
        throw make_error<DeviceError>("the GPU has only {} MiB free: {}", free_bytes >> 20,
                                      describe_fault(cudaErrorMemoryAllocation));
}

} // namespace

int gpu_count() {
    int count = 0;
    if (!why_no_driver().empty()) return 0;
    check(cudaGetDeviceCount(&count), "being counted");
    return count;
}

std::string why_no_gpu(int index) {
    if (std::string reason = why_no_driver(); !reason.empty()) return reason;
    const int count = gpu_count();
    if (index < 0 || index >= count) return fmt::format("there is no GPU {}; the last is {}", index, count - 1);
    const int architecture = 10 * gpu_attribute(cudaDevAttrComputeCapabilityMajor, index) +
                             gpu_attribute(cudaDevAttrComputeCapabilityMinor, index);
    if (architecture < oldest_architecture)
        return fmt::format("the GPU is sm_{}, and Kiln needs sm_{} or later", architecture, oldest_architecture);
    return {};
}

std::unique_ptr<Device> open_gpu(const Limits& limits, int index) {
    if (const std::string reason = why_no_gpu(index); !reason.empty()) throw make_error<DeviceError>("{}", reason);
    // NVRTC calls the driver, so it may start only now that the driver is known to work.
    std::future<void> warming_up = std::async(std::launch::async, warm_up_nvrtc, oldest_architecture);
    choose_gpu(index);
    require_usable_gpu();
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "reading its properties");
    return std::make_unique<Gpu>(properties, limits, std::move(warming_up));
}

} // namespace kiln::cuda
