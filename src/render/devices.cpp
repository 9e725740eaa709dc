#include "render/devices.hpp"

#include "backends/cpu/device.hpp"
#include "backends/cpu/thread_pool.hpp"
#include "backends/cuda/gpu.hpp"
#include "render/cpu_fallback.hpp"
#include "util/error.hpp"

namespace kiln {

OpenedDevice open_device(const DeviceOptions& options) {
    const auto [backend, threads, gpu, shared_memory] = options;
    if (threads < 0) throw make_error("threads must be 0 or more, got {}", threads);
    cuda::Limits limits;
    if (shared_memory != 0) limits.shared_bytes = shared_memory;
    if (limits.shared_bytes < cuda::min_shared_bytes)
        throw make_error("the shared memory must be at least {} KiB, got {} bytes", cuda::min_shared_bytes >> 10,
                         shared_memory);
    if (backend == Backend::cpu) return {cpu::open_cpu(threads)};
    std::string no_gpu;
    try {
        return {with_cpu_fallback(cuda::open_gpu(limits, gpu), threads)};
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
