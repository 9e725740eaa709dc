#include "lab/gpu/gpu.hpp"

namespace kiln::lab {
namespace {

// The launch bounds ask for every thread that a multiprocessor can hold, so that registers cannot limit occupancy.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
#define KILN_FULL_OCCUPANCY __launch_bounds__(1024, 2)
#else
#define KILN_FULL_OCCUPANCY __launch_bounds__(1024, 1)
#endif

template <class Body> __global__ void KILN_FULL_OCCUPANCY lab_kernel(const __grid_constant__ Body kernel) {
    extern __shared__ u32 shared_words[];
    run_kernel(kernel, Block{blockIdx.x, gridDim.x, blockDim.x, shared_words});
}

__global__ void wait_clocks(i64 clocks) {
    for (const i64 start = clock64(); clock64() - start < clocks;) {
    }
}

} // namespace

const void* entry_point(const Kernel& kernel) {
    return std::visit([]<class Held>(const Held&) { return reinterpret_cast<const void*>(lab_kernel<Held>); }, kernel);
}

const void* waiting_kernel() { return reinterpret_cast<const void*>(wait_clocks); }

} // namespace kiln::lab
