#include "apps/viewer/rendering/device_tools.hpp"
#include "backends/cuda/resources.hpp"

namespace kiln::viewer {
namespace {

template <class Job> __global__ void for_each_pixel(Job job) {
    const u32 pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel < job.size()) job(pixel);
}

class GpuTools final : public DeviceTools {
public:
    std::shared_ptr<void> allocate(std::size_t bytes) override {
        return cuda::allocate_device(bytes, "the viewer's picture");
    }
    void download(void* host, const void* device, std::size_t bytes) override {
        const char* doing = "copying the viewer's picture to the host";
        cuda::check(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream_.get()), doing);
        cuda::check(cudaStreamSynchronize(stream_.get()), doing);
    }
    void run(const CountPixels& job) override { launch(job); }
    void run(const PaintLoss& job) override { launch(job); }

private:
    template <class Job> void launch(const Job& job) {
        constexpr u32 threads = 256;
        void (*kernel)(Job) = for_each_pixel<Job>;
        cuda::launch(kernel, {dim3(divide_up(job.size(), threads)), dim3(threads)}, stream_.get(), job);
        cuda::check(cudaStreamSynchronize(stream_.get()), "mapping lost updates");
    }

    cuda::OwnedStream stream_ = cuda::make_stream();
};

} // namespace

std::unique_ptr<DeviceTools> make_gpu_tools() { return std::make_unique<GpuTools>(); }

} // namespace kiln::viewer
