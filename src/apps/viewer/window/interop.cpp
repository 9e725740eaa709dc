#include "apps/viewer/window/interop.hpp"

#include "util/error.hpp"

#ifdef KILN_HAS_CUDA

#include "backends/cuda/resources.hpp"

#include <glad/gl.h>

#include <cuda_gl_interop.h>

#include <map>
#include <vector>

namespace kiln::viewer {
namespace {

using cuda::check;

cuda::OwnedStream make_urgent_stream() {
    int minimum = 0, maximum = 0;
    check(cudaDeviceGetStreamPriorityRange(&minimum, &maximum), "asking for stream priorities");
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, maximum), "making the window's stream");
    return cuda::OwnedStream(stream);
}

class CudaInterop final : public Interop {
public:
    ~CudaInterop() override { release_textures(); }

    void copy(std::span<const Copy> copies) override {
        std::vector<cudaGraphicsResource_t> resources;
        for (const Copy& each : copies) resources.push_back(resource_of(*each.texture));
        const int count = int(resources.size());

        check(cudaGraphicsMapResources(count, resources.data(), stream_.get()), "mapping a GL texture");
        cudaError_t status = cudaSuccess;
        for (std::size_t index = 0; index < copies.size() && status == cudaSuccess; ++index)
            status = copy_into(resources[index], copies[index]);
        const cudaError_t unmapped = cudaGraphicsUnmapResources(count, resources.data(), stream_.get());
        check(status, "copying into a GL texture");
        check(unmapped, "unmapping a GL texture");
    }

    void finish() override { check(cudaStreamSynchronize(stream_.get()), "copying into a GL texture"); }

    void release_textures() override {
        cudaStreamSynchronize(stream_.get());
        registered_.clear();
    }

private:
    cudaGraphicsResource_t resource_of(const Texture& texture) {
        auto& registered = registered_[texture.id()];
        if (!registered) {
            cudaGraphicsResource_t resource = nullptr;
            check(cudaGraphicsGLRegisterImage(&resource, texture.id(), GL_TEXTURE_2D,
                                              cudaGraphicsRegisterFlagsWriteDiscard),
                  "registering a GL texture");
            registered.reset(resource);
        }
        return registered.get();
    }

    cudaError_t copy_into(cudaGraphicsResource_t mapped, const Copy& what) {
        cudaArray_t array = nullptr;
        const cudaError_t status = cudaGraphicsSubResourceGetMappedArray(&array, mapped, 0, 0);
        if (status != cudaSuccess) return status;
        const auto [width, height] = what.texture->size();
        const std::size_t row_bytes = 4 * std::size_t(width);
        return cudaMemcpy2DToArrayAsync(array, 0, 0, what.pixels, row_bytes, row_bytes, std::size_t(height),
                                        cudaMemcpyDeviceToDevice, stream_.get());
    }

    cuda::OwnedStream stream_ = make_urgent_stream();
    std::map<unsigned, cuda::Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource>> registered_;
};

} // namespace

std::unique_ptr<Interop> make_interop() {
    int rendering = 0, drawing = -1;
    unsigned count = 0;
    check(cudaGetDevice(&rendering), "finding the GPU in use");
    if (const cudaError_t status = cudaGLGetDevices(&count, &drawing, 1, cudaGLDeviceListAll); status != cudaSuccess) {
        cudaGetLastError();
        throw make_error("OpenGL is not on a CUDA device ({})", cudaGetErrorString(status));
    }
    if (count == 0 || drawing != rendering) throw make_error("OpenGL is on another device");
    return std::make_unique<CudaInterop>();
}

} // namespace kiln::viewer

#else

std::unique_ptr<kiln::viewer::Interop> kiln::viewer::make_interop() {
    throw make_error("this build has no CUDA support");
}

#endif
