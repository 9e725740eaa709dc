#include "cuda/resources.hpp"

#include <atomic>

namespace kiln::cuda {
namespace {

constexpr int not_chosen = -1;
std::atomic<int> chosen_gpu = not_chosen;

} // namespace

void check(cudaError_t status, std::string_view doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError();
    throw DeviceError("the GPU failed while {}: {}", doing, cudaGetErrorString(status));
}

void choose_gpu(int index) {
    if (int before = not_chosen; !chosen_gpu.compare_exchange_strong(before, index) && before != index)
        throw Error("cannot open GPU {}: this process already uses GPU {}", index, before);
}

int enter_gpu() {
    const int index = std::max(chosen_gpu.load(), 0);
    check(cudaSetDevice(index), "starting");
    return index;
}

std::size_t free_gpu_bytes() {
    enter_gpu();
    std::size_t free_bytes = 0, all_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &all_bytes), "measuring its memory");
    return free_bytes;
}

OwnedStream make_stream() {
    enter_gpu();
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
    return OwnedStream(stream);
}

OwnedEvent make_event() {
    enter_gpu();
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "making an event");
    return OwnedEvent(event);
}

Owned<void*, cudaFree> allocate_device(std::size_t bytes, std::string_view purpose) {
    enter_gpu();
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
        cudaGetLastError();
        throw Error("{} ({} MiB) does not fit in the GPU's memory", purpose, bytes >> 20);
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

} // namespace kiln::cuda
