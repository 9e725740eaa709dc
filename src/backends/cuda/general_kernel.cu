#include "backends/cuda/kernel/rare_choice.hpp"
#include "backends/cuda/kernel/tiled_accumulator.cuh"
#include "backends/cuda/kernels.hpp"
#include "sampling/interpreter.hpp"

namespace kiln::cuda {
namespace {

class GeneralProgram : public Interpreter<float> {
public:
    using Real = float;
    static __device__ u32 shared_word_count(const IterateArguments&) { return 0; }
    static __device__ void forget_unused(Point<float>&) {}

    __device__ GeneralProgram(const IterateArguments& arguments, u32*)
        : Interpreter<float>{arguments.program}, arguments_(arguments) {}

    __device__ StepSettings<float> settings_for(u64 group) {
        const u32 time_sample = time_sample_in(arguments_, group, threadIdx.x);
        tables.values = arguments_.program.values + u64(time_sample) * arguments_.time_samples.value_count;
        tables.choices = arguments_.program.choices + u64(time_sample) * arguments_.time_samples.choice_count;
        tables.weight_classes = arguments_.program.weight_classes + time_sample * tables.xform_count;
        rare_ = RareChoice(arguments_.orbits, group * blockDim.x + threadIdx.x);
        return settings_at<float>(arguments_, time_sample);
    }

    __device__ u32 choose(u32 row, u32 draw, const Tries& tries) const {
        const u32 xform = Interpreter::choose(row, draw, tries);
        if (!arguments_.shares_rare_choices) return xform;
        return rare_(xform, RareChoice::xforms(tables.choices, tables.column_bits), tables.choices, tables.column_bits,
                     tries);
    }

private:
    const IterateArguments& arguments_;
    RareChoice rare_;
};

/// This kernel runs a flame's first slices in the viewer, which may meet hot cells that no launch has measured yet.
template <class Bin> using RoamingSink = TiledSink<Bin, true>;

template <template <class> class Sink> __device__ void iterate_into(const IterateArguments& arguments) {
    if (arguments.general_sink % 2 == 1)
        iterate<GeneralProgram, Sink<WeightedBin>>(arguments);
    else
        iterate<GeneralProgram, Sink<PlainBin>>(arguments);
}

/// All modes share one kernel, because the variations are compiled again for each kernel that calls them.
__global__ void __launch_bounds__(threads_per_processor, 1)
    iterate_any_flame(const __grid_constant__ IterateArguments arguments) {
    switch (Mode(arguments.general_sink / 2)) {
    case Mode::atomic: return iterate_into<AtomicSink>(arguments);
    case Mode::racy: return iterate_into<RacySink>(arguments);
    case Mode::packed: return iterate_into<PackedSink>(arguments);
    case Mode::tiled: return iterate_into<RoamingSink>(arguments);
    default: return iterate_into<DiscardSink>(arguments);
    }
}

} // namespace

const void* general_kernel() { return reinterpret_cast<const void*>(iterate_any_flame); }

bool has_machine_code_for(int architecture) {
    // nvcc lists sm_86 as 860. Machine code also runs on later cards of the same major version.
    for (const int built : {__CUDA_ARCH_LIST__})
        if (built / 100 == architecture / 10 && built / 10 <= architecture) return true;
    return false;
}

} // namespace kiln::cuda
