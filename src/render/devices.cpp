#include "render/devices.hpp"

#include "cpu/device.hpp"
#include "cpu/team.hpp"
#include "cuda/gpu.hpp"

namespace kiln {

OpenedDevice open_device(std::optional<Backend> backend, int threads, int gpu) {
    if (backend == Backend::cpu) return {cpu::open_cpu(threads)};
    const std::string no_gpu = cuda::why_no_gpu(gpu);
    if (no_gpu.empty()) return {cuda::open_gpu({}, gpu)};
    if (backend || (gpu != 0 && cuda::gpu_count() > 0)) throw Error("cannot render with CUDA: {}", no_gpu);
    const int count = threads > 0 ? threads : cpu::usable_cores();
    return {cpu::open_cpu(threads),
            fmt::format("{}; rendering on {} CPU thread{}", no_gpu, count, count == 1 ? "" : "s")};
}

} // namespace kiln
