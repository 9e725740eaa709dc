// The precompiled kernel, which interprets a flame's tables. It runs while NVRTC compiles a specialised kernel, or
// where there is no NVRTC, and gives the same bits.

#include "backends/cuda/kernel/tiled_accumulator.cuh"
#include "backends/cuda/kernels.hpp"
#include "core_variations.hpp"
#include "sampling/interpreter.hpp"

namespace kiln::cuda {
namespace {

/// Runs the variations of formulas/core, in their plain placements; see beyond_general_kernel().
struct CoreVariations {
    static __device__ __forceinline__ void apply(const Operation& operation, const float* values,
                                                 XformState<float>& state, Random<float>& random,
                                                 Storage<float> storage) {
#define KILN_CASE(ID, VARIATION)                                                                                       \
    case ID: return AsWritten<VARIATION>::apply(values, operation.placement.form, state, random, storage);
        switch (operation.type) {
            KILN_CORE_VARIATIONS(KILN_CASE)
        default: return;
        }
#undef KILN_CASE
    }
};

class GeneralEvaluator : public Interpreter<float, CoreVariations, true> {
public:
    using Real = float;
    static __device__ u32 shared_word_count(const IterateArguments&) { return 0; }
    static __device__ void forget_unused(Point<float>&) {}

    __device__ GeneralEvaluator(const IterateArguments& arguments, u32*)
        : Interpreter<float, CoreVariations, true>{arguments.tables}, arguments_(arguments) {}

    __device__ StepSettings<float> settings_for(u64 group) {
        const u32 time_sample = time_sample_in(arguments_, group, threadIdx.x);
        tables.values = arguments_.tables.values + u64(time_sample) * arguments_.time_samples.value_count;
        tables.choices = arguments_.tables.choices + u64(time_sample) * arguments_.time_samples.choice_count;
        tables.weight_classes = arguments_.tables.weight_classes + time_sample * tables.xform_count;
        return settings_at<float>(arguments_, time_sample);
    }

    static __device__ constexpr bool chooses_alike() { return false; }
    __device__ bool is_paired() const { return arguments_.is_paired; }

private:
    const IterateArguments& arguments_;
};

/// This kernel runs a flame's first slices in the viewer, which may meet hot cells that no launch has measured yet.
template <class Bin> using TrackingTiled = Tiled<Bin, HotCells::tracked>;

template <template <class> class Accumulator> __device__ void iterate_into(const IterateArguments& arguments) {
    if (arguments.general_mode % 2 == 1)
        iterate<GeneralEvaluator, Accumulator<WeightedBin>>(arguments);
    else
        iterate<GeneralEvaluator, Accumulator<PlainBin>>(arguments);
}

/// All modes share one kernel, because the variations are compiled again for each kernel that calls them.
__global__ void __launch_bounds__(threads_per_processor, 1)
    iterate_any_flame(const __grid_constant__ IterateArguments arguments) {
    switch (Mode(arguments.general_mode / 2)) {
    case Mode::atomic: return iterate_into<Atomic>(arguments);
    case Mode::racy: return iterate_into<Racy>(arguments);
    case Mode::packed: return iterate_into<Packed>(arguments);
    case Mode::tiled: return iterate_into<TrackingTiled>(arguments);
    default: return iterate_into<Discard>(arguments);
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
