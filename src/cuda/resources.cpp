#include "cuda/resources.hpp"

namespace kiln::cuda {

void check(cudaError_t status, std::string_view doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError();
    throw Error("the GPU failed while {}: {}", doing, cudaGetErrorString(status));
}

OwnedStream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
    return OwnedStream(stream);
}

OwnedEvent make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event), "making an event");
    return OwnedEvent(event);
}

Owned<void*, cudaFree> allocate_device(std::size_t bytes, std::string_view purpose) {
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
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), fmt::format("allocating {}", purpose));
    return Owned<void*, cudaFreeHost>(memory);
}

} // namespace kiln::cuda
