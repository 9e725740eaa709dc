#include "backends/cuda/resources.hpp"

#include "backends/cuda/driver.hpp"

#include <atomic>

namespace kiln::cuda {
namespace {

constexpr int not_chosen = -1;
std::atomic<int> chosen_gpu = not_chosen;

} // namespace

void choose_gpu(int index) {
    if (int before = not_chosen; !chosen_gpu.compare_exchange_strong(before, index) && before != index)
        throw make_error("cannot open GPU {}: this process already uses GPU {}", index, before);
    // By default a thread that waits for the GPU spins, and so keeps a core busy.
    check(cudaInitDevice(index, cudaDeviceScheduleBlockingSync, cudaInitDeviceFlagsAreValid), "starting");
}

int enter_gpu() {
    const int index = std::max(chosen_gpu.load(), 0);
    check(cudaSetDevice(index), "starting");
    return index;
}

int gpu_attribute(cudaDeviceAttr which, int index) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, index), "reading its properties");
    return value;
}

std::size_t free_gpu_bytes() {
    enter_gpu();
    std::size_t free_bytes = 0, all_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &all_bytes), "measuring its memory");
    return free_bytes;
}

OwnedStream make_stream(Priority priority) {
    enter_gpu();
    cudaStream_t stream = nullptr;
    // CUDA's default, 0, is the lowest priority.
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority == Priority::low ? 0 : -1),
          "making a stream");
    return OwnedStream(stream);
}

OwnedEvent make_event() {
    enter_gpu();
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync), "making an event");
    return OwnedEvent(event);
}

Owned<void*, cudaFree> allocate_device(std::size_t bytes, std::string_view purpose) {
    enter_gpu();
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        throw make_error("{} ({} MiB) does not fit in the GPU's memory", purpose, bytes >> 20);
    }
    check(status, fmt::format("allocating {}", purpose));
    return Owned<void*, cudaFree>(memory);
}

Owned<void*, cudaFreeHost> allocate_pinned(std::size_t bytes, std::string_view purpose) {
    enter_gpu();
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), fmt::format("allocating {}", purpose));
    return Owned<void*, cudaFreeHost>(memory);
}

cudaFunction_t function_of(const void* kernel) {
    enter_gpu();
    cudaFunction_t function = nullptr;
    check(cudaGetFuncBySymbol(&function, kernel), "loading a kernel");
    return function;
}

void launch_function(cudaFunction_t function, const LaunchShape& shape, cudaStream_t stream, const void* argument) {
    enter_gpu();
    const auto& [blocks, threads, shared_bytes] = shape;
    void* arguments[] = {const_cast<void*>(argument)};
    check(KILN_DRIVER(cuLaunchKernel)(function, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
                                      unsigned(shared_bytes), stream, arguments, nullptr),
          "launching a kernel");
}

} // namespace kiln::cuda
