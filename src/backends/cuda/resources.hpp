#pragma once
// CUDA resources that release themselves, and launching kernels.

#include "backends/cuda/faults.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

namespace kiln::cuda {

/// Makes this the process's GPU, and starts it. Throws Error if another has been chosen, and DeviceError if it does not
/// start.
void choose_gpu(int index);

/// CUDA's current device belongs to a thread, so whatever makes a resource or launches a kernel calls this first.
/// Returns the GPU's index.
int enter_gpu();

int gpu_attribute(cudaDeviceAttr which, int index);
std::size_t free_gpu_bytes();

template <auto release> struct Release {
    template <class Handle> void operator()(Handle handle) const noexcept { release(handle); }
};
template <class Handle, auto release> using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<release>>;

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;

/// A stream that does not wait for the default one.
enum class Priority { usual, low };
OwnedStream make_stream(Priority priority = Priority::usual);
OwnedEvent make_event();

/// Throws an Error that names `purpose` if there is not enough memory.
Owned<void*, cudaFree> allocate_device(std::size_t bytes, std::string_view purpose);
Owned<void*, cudaFreeHost> allocate_pinned(std::size_t bytes, std::string_view purpose);

/// An array that only ever grows.
template <class T, auto allocate> class Buffer {
public:
    /// Makes room for `count` elements. If it has to grow, the contents are lost.
    T* reserve(std::size_t count, std::string_view purpose) {
        if (count > capacity_) {
            // Freeing waits for every stream of the GPU, so small arrays start large enough never to grow.
            count = std::max(count, (std::size_t(64) << 10) / sizeof(T));
            release();
            memory_ = allocate(count * sizeof(T), purpose);
            capacity_ = count;
        }
        return data();
    }

    void release() {
        memory_.reset();
        capacity_ = 0;
    }

    /// Copies from the host in stream order. A source that is not pinned may be changed as soon as this returns.
    T* upload(std::span<const T> values, cudaStream_t stream, std::string_view purpose) {
        reserve(values.size(), purpose);
        if (!values.empty())
            check(cudaMemcpyAsync(data(), values.data(), values.size_bytes(), cudaMemcpyDefault, stream), purpose);
        return data();
    }

    T* data() const { return static_cast<T*>(memory_.get()); }
    std::size_t capacity() const { return capacity_; }

private:
    decltype(allocate(0, {})) memory_;
    std::size_t capacity_ = 0;
};

template <class T> using DeviceBuffer = Buffer<T, allocate_device>;
template <class T> using PinnedBuffer = Buffer<T, allocate_pinned>;

struct LaunchShape {
    dim3 blocks, threads;
    std::size_t shared_bytes = 0;
};

/// The driver's handle for a kernel that nvcc compiled, which this loads if need be.
cudaFunction_t function_of(const void* kernel);

/// Launches a kernel that takes one argument, whether nvcc or NVRTC compiled it.
void launch_function(cudaFunction_t function, const LaunchShape& shape, cudaStream_t stream, const void* argument);

template <class Argument>
void launch(const void* kernel, const LaunchShape& shape, cudaStream_t stream, const Argument& argument) {
    launch_function(function_of(kernel), shape, stream, &argument);
}

template <class Argument>
void launch(void (*kernel)(Argument), const LaunchShape& shape, cudaStream_t stream, const Argument& argument) {
    launch(reinterpret_cast<const void*>(kernel), shape, stream, argument);
}

} // namespace kiln::cuda
