#include "cuda/gpu.hpp"

namespace kiln::cuda {

std::string why_no_gpu() { return "this build of Kiln has no CUDA support"; }

std::unique_ptr<Device> open_gpu(const Limits&) { throw Error("{}", why_no_gpu()); }

} // namespace kiln::cuda
