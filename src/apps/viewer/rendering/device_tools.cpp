#include "apps/viewer/rendering/device_tools.hpp"

#include <cstring>

namespace kiln::viewer {
namespace {

class HostTools final : public DeviceTools {
public:
    std::shared_ptr<void> allocate(std::size_t bytes) override {
        return {::operator new(bytes), [](void* memory) { ::operator delete(memory); }};
    }
    void download(void* host, const void* device, std::size_t bytes) override { std::memcpy(host, device, bytes); }
    void run(const CountPixels& job) override { for_each_pixel(job); }
    void run(const PaintLoss& job) override { for_each_pixel(job); }

private:
    template <class Job> static void for_each_pixel(const Job& job) {
        for (u32 pixel = 0; pixel < job.size(); ++pixel) job(pixel);
    }
};

} // namespace

std::unique_ptr<DeviceTools> make_device_tools([[maybe_unused]] Backend backend) {
#ifdef KILN_HAS_CUDA
    if (backend == Backend::cuda) return make_gpu_tools();
#endif
    return std::make_unique<HostTools>();
}

} // namespace kiln::viewer
