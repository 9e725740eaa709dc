#include "backends/cuda/gpu.hpp"

#include "util/error.hpp"

namespace kiln::cuda {

std::string why_no_gpu(int) { return "this build of Kiln has no CUDA support"; }

int gpu_count() { return 0; }

std::unique_ptr<Device> open_gpu(const Limits&, int) { throw make_error<DeviceError>("{}", why_no_gpu()); }

} // namespace kiln::cuda
