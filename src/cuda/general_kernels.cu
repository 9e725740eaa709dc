#include "cuda/kernels.hpp"
#include "cuda/tiled_sink.cuh"
#include "engine/interpreter.hpp"

namespace kiln::cuda {
namespace {

struct GeneralProgram : Interpreter<float> {
    static constexpr u32 shared_word_count = 0;
    static __device__ void forget_unused(Point<float>&) {}

    __device__ GeneralProgram(const IterateArguments& arguments, u32*) : Interpreter<float>{arguments.program} {}
};

template <class Sink>
__global__ void __launch_bounds__(threads_per_processor, 1)
    iterate_any_flame(const __grid_constant__ IterateArguments arguments) {
    iterate<GeneralProgram, Sink>(arguments);
}

template <template <class> class Sink> const void* kernel_for(bool weighted) {
    return reinterpret_cast<const void*>(weighted ? iterate_any_flame<Sink<WeightedBin>>
                                                  : iterate_any_flame<Sink<PlainBin>>);
}

} // namespace

const void* general_kernel(Mode mode, bool weighted) {
    switch (mode) {
    case Mode::atomic: return kernel_for<AtomicSink>(weighted);
    case Mode::racy: return kernel_for<RacySink>(weighted);
    case Mode::packed: return kernel_for<PackedSink>(weighted);
    case Mode::tiled: return kernel_for<TiledSink>(weighted);
    default: return kernel_for<DiscardSink>(weighted);
    }
}

} // namespace kiln::cuda
