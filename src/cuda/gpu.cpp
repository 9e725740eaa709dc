#include "cuda/gpu.hpp"

#include "cuda/developer.hpp"
#include "cuda/renderer.hpp"

#include <algorithm>

namespace kiln::cuda {
namespace {

constexpr int oldest_architecture = 75;

int attribute(cudaDeviceAttr which, int index) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, index), "reading its properties");
    return value;
}

Hardware describe(const cudaDeviceProp& properties, const Limits& limits) {
    const std::size_t reserved = properties.reservedSharedMemPerBlock;
    const std::size_t shared = std::min(properties.sharedMemPerMultiprocessor, limits.shared_bytes);
    return {.architecture = 10 * properties.major + properties.minor,
            .processors = u32(properties.multiProcessorCount),
            .shared_per_block = std::min(properties.sharedMemPerBlockOptin, shared - reserved),
            .memory_bytes = std::min(properties.totalGlobalMem, limits.memory_bytes),
            .vector_atomics = limits.vector_atomics};
}

class Gpu final : public Device {
public:
    Gpu(const cudaDeviceProp& properties, const Limits& limits)
        : name_(properties.name), hardware_(describe(properties, limits)) {}

    Backend backend() const override { return Backend::cuda; }
    std::string name() const override { return name_; }
    std::string kind() const override { return name_; }
    std::size_t free_bytes() const override { return std::min(free_gpu_bytes(), hardware_.memory_bytes); }
    std::unique_ptr<Renderer> make_renderer() override { return cuda::make_renderer(hardware_, library_); }
    std::unique_ptr<Developer> make_developer() override { return cuda::make_developer(); }

    void prepare(const SamplePlan& plan, const Accumulation& accumulation) override {
        request_kernel(library_, plan, choose_strategy(plan, accumulation, hardware_), accumulation.specialise);
    }

private:
    std::string name_;
    Hardware hardware_;
    KernelLibrary library_{hardware_.architecture};
};

} // namespace

int gpu_count() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    cudaGetLastError();
    return status == cudaSuccess ? count : 0;
}

std::string why_no_gpu(int index) {
    int count = 0, driver = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    cudaGetLastError();
    cudaDriverGetVersion(&driver);
    // With no driver at all, the runtime also reports one that is too old.
    if (status == cudaErrorInsufficientDriver && driver != 0)
        return fmt::format("the GPU's driver is too old for CUDA {}", CUDART_VERSION / 1000);
    if (status != cudaSuccess || count == 0) return "no GPU was found";
    if (index < 0 || index >= count) return fmt::format("there is no GPU {}; the last is {}", index, count - 1);
    const int architecture =
        10 * attribute(cudaDevAttrComputeCapabilityMajor, index) + attribute(cudaDevAttrComputeCapabilityMinor, index);
    if (architecture < oldest_architecture)
        return fmt::format("the GPU is sm_{}, and Kiln needs sm_{} or later", architecture, oldest_architecture);
    return {};
}

std::unique_ptr<Device> open_gpu(const Limits& limits, int index) {
    if (const std::string reason = why_no_gpu(index); !reason.empty()) throw Error("{}", reason);
    choose_gpu(index);
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "reading its properties");
    return std::make_unique<Gpu>(properties, limits);
}

} // namespace kiln::cuda
