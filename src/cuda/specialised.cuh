#pragma once
// The Program (see engine/walker.hpp) of a kernel compiled for one flame structure. kernel_source.cpp writes the
// Structure; the flame's numbers still arrive as data.

#include "cuda/iterate.cuh"
#include "engine/choice.hpp"

namespace kiln::cuda {

template <template <class> class Variation, Stage stage, u32 offset> struct FixedOperation {
    static __device__ __forceinline__ void apply(Record<float> record, XformState<float>& state,
                                                 Random<float>& random) {
        apply_variation(record.read<Variation<float>>(offset), stage, state, random);
    }
};

/// The layout that some of a flame's xforms share.
template <u32 post_offset, u32 direct_colour_offset, class... Operations> struct Shape {
    static __device__ __forceinline__ void apply(Record<float> record, Point<float>& point, Random<float>& random) {
        transform(point, record, XformLayout{0, sizeof...(Operations), post_offset, direct_colour_offset},
                  [&]([[maybe_unused]] XformState<float>& state) { (Operations::apply(record, state, random), ...); });
    }
};

template <class Structure> class SpecialisedProgram {
public:
    static constexpr u32 values_start = round_up(Structure::shared_choices, records_per_quad);
    static constexpr u32 shared_word_count = values_start + Structure::shared_values;

    __device__ SpecialisedProgram(const IterateArguments& arguments, u32* shared)
        : arguments_(arguments), shared_(shared) {
        for (u32 i = threadIdx.x; i < Structure::shared_values; i += blockDim.x)
            reinterpret_cast<float*>(shared + values_start)[i] = arguments.program.values[i];
        for (u32 i = threadIdx.x; i < Structure::shared_choices; i += blockDim.x)
            shared[i] = arguments.program.choices[i];
    }

    static __device__ constexpr bool has_final() { return Structure::has_final; }
    static __device__ constexpr bool has_xaos() { return Structure::has_xaos; }
    static __device__ constexpr bool has_depth_camera() { return Structure::has_depth_camera; }
    static __device__ constexpr bool may_blend_colours() { return Structure::blends_colours; }
    static __device__ constexpr bool has_extras(const StepSettings<float>&) { return Structure::has_extras; }

    /// Makes dead code of whatever computes the parts of a point that this flame never reads.
    static __device__ void forget_unused(Point<float>& point) {
        if (!Structure::has_depth) point.z = 0;
        if (!Structure::remembers) point.memory = {};
    }

    __device__ u32 weight_class(u32 xform) const { return __ldg(arguments_.program.weight_classes + xform); }

    __device__ u32 choose(u32 row, u32 draw) const {
        const u32* table = Structure::shared_choices ? shared_ : arguments_.program.choices;
        return choose_xform(table, Structure::column_bits, has_xaos() ? row : 0, draw);
    }

    __device__ __forceinline__ void apply(u32 xform, Point<float>& point, Random<float>& random) const {
        forget_unused(point);
        Structure::apply(*this, xform, point, random);
    }

    __device__ __forceinline__ void apply_final(Point<float>& point, Random<float>& random) const {
        forget_unused(point);
        Structure::apply_final(*this, point, random);
    }

    /// For an xform that all the threads in a branch share.
    template <u32 xform> __device__ Record<float> fixed_record() const {
        if constexpr ((xform + 1) * Structure::record_size <= argument_values)
            return {arguments_.values + xform * Structure::record_size};
        else
            return record(xform);
    }

    /// For one that differs from thread to thread.
    __device__ Record<float> record(u32 xform) const {
        const float* values = Structure::shared_values ? reinterpret_cast<const float*>(shared_ + values_start)
                                                       : arguments_.program.values;
        return {static_cast<const float*>(__builtin_assume_aligned(values + xform * Structure::record_size, 16))};
    }

private:
    const IterateArguments& arguments_;
    const u32* shared_;
};

} // namespace kiln::cuda
