#include "render/devices.hpp"

#include "backends/cpu/device.hpp"
#include "backends/cpu/thread_pool.hpp"
#include "backends/cuda/gpu.hpp"
#include "render/cpu_fallback.hpp"
#include "util/error.hpp"

namespace kiln {

OpenedDevice open_device(const DeviceOptions& options) {
    const auto [backend, threads, gpu] = options;
    if (threads < 0) throw make_error("threads must be 0 or more, got {}", threads);
    if (backend == Backend::cpu) return {cpu::open_cpu(threads)};
    std::string no_gpu;
    try {
        return {with_cpu_fallback(cuda::open_gpu({}, gpu), threads)};
    } catch (const DeviceError& failure) {
        no_gpu = failure.what();
    }
    const int gpus = cuda::gpu_count();
    if (backend == Backend::cuda || (gpus > 0 && (gpu < 0 || gpu >= gpus)))
        throw make_error("cannot render with CUDA: {}", no_gpu);
    const int count = threads > 0 ? threads : usable_cores();
    return {cpu::open_cpu(threads),
            fmt::format("{}; rendering on {} CPU thread{}", no_gpu, count, count == 1 ? "" : "s")};
}

} // namespace kiln
