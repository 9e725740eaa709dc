#pragma once
// The Evaluator (see sampling/kernel/walker.hpp) of a kernel compiled for one flame structure. kernel_source.cpp writes
// the Structure; the flame's numbers still arrive as data.

#include "backends/cuda/kernel/iterate.cuh"
#include "sampling/kernel/choice.hpp"

namespace kiln::cuda {

/// An Operation that is known at compile time. `Runner` is its variation's VariationType::cpp_name.
template <class Runner, Stage form, Stage stage, bool leaves_z, u32 offset, u32 memory_offset, u32 table_index>
struct FixedOperation {
    template <class Real>
    static __device__ __forceinline__ void apply(Record<Real> record, XformState<Real>& state, Random<Real>& random,
                                                 Storage<Real> all) {
        constexpr Placement placement{form, stage, leaves_z};
        const Storage<Real> storage{all.memory + memory_offset, all.table + table_index};
        if constexpr (placement.is_plain())
            Runner::apply(record.values + offset, form, state, random, storage);
        else
            run_placed(placement, state, [&](XformState<Real>& placed) {
                Runner::apply(record.values + offset, form, placed, random, storage);
            });
    }
};

/// Runs the xforms of one layout and one list of FixedOperations.
template <bool is_basic, class... Operations, class Real>
__device__ __forceinline__ void apply_fixed(const XformLayout& layout, Record<Real> record, Record<Real> palette,
                                            Point<Real>& point, Random<Real>& random,
                                            [[maybe_unused]] Storage<Real> storage) {
    transform<is_basic>(point, record, layout, palette, [&]([[maybe_unused]] XformState<Real>& state) {
        (Operations::apply(record, state, random, storage), ...);
    });
}

template <class Structure> class SpecialisedEvaluator {
public:
    using Real = typename Structure::Real;
    static constexpr bool is_basic = Structure::is_basic;
    static constexpr bool may_test_periodically = Structure::features().tests_periodically;
    static constexpr u32 memory_bound = Structure::features().memory_size;

    static __device__ u32 shared_word_count(const IterateArguments& arguments) {
        return values_start(arguments) +
               Structure::shared_values * (Structure::reads_time_samples ? arguments.block_time_samples : 1);
    }

    __device__ SpecialisedEvaluator(const IterateArguments& arguments, u32* shared)
        : arguments_(arguments), shared_(shared) {
        if constexpr (!Structure::reads_time_samples) copy_tables(0, 1);
    }

    __device__ __forceinline__ StepSettings<Real> settings_for(u64 group) {
        if constexpr (Structure::reads_time_samples) {
            const u32 first = time_sample_in(arguments_, group, 0),
                      last = time_sample_in(arguments_, group, blockDim.x - 1);
            time_sample_ = time_sample_in(arguments_, group, threadIdx.x);
            own_choices_ = computed_once(Structure::choices_move ? (time_sample_ - first) * choice_words : 0);
            find_values(time_sample_ - first);
            __syncthreads();
            copy_tables(first, last - first + 1);
            __syncthreads();
            load_small_tables();
            return settings_at<Real>(arguments_, time_sample_);
        } else {
            find_values(0);
            load_small_tables();
            StepSettings<float> settings = arguments_.settings;
            hold_in_registers(arguments_, settings.colour_scale, settings.colour_bias, settings.last_colour,
                              settings.columns);
            Affine<float>& camera = settings.camera;
            hold_in_registers(arguments_, camera.a, camera.b, camera.c, camera.d, camera.e, camera.f);
            if constexpr (is_paired() && features().has_xaos) hold_in_registers(arguments_, settings.swap_rows);
            if constexpr (Structure::shared_values != 0) hold_in_registers(arguments_, values_address_);
            if constexpr (features().dithers) hold_in_registers(arguments_, settings.dither_mask);
            if constexpr (features().blends_colours) hold_in_registers(arguments_, settings.colour_spread);
            return settings;
        }
    }

    static __device__ constexpr bool may_move() { return Structure::reads_time_samples; }
    static __device__ constexpr bool is_paired() { return Structure::is_paired; }
    static __device__ constexpr bool chooses_alike() { return !features().has_xaos && !Structure::choices_move; }
    static __device__ constexpr StepFeatures features() { return Structure::features(); }
    static __device__ constexpr bool may_be_strip() { return Structure::is_strip; }

    /// Makes dead code of whatever computes the parts of a walker that this flame never reads.
    static __device__ __forceinline__ void forget_unused(Point<Real>& point) {
        if (!features().has_depth) point.z = 0;
        if (!features().hides) point.hidden = 0;
    }

    __device__ u32 weight_class(u32 xform) const {
        return Structure::holds_visibility ? visible_ >> xform & 1 : stored_weight_class(xform);
    }

    __device__ __forceinline__ u32 choose(u32 row, u32 draw) const {
        if constexpr (Structure::column_bits == 0) return choose_by_ends(ends_, Structure::xform_count, draw);
        return choose_xform(choices(), Structure::column_bits, features().has_xaos ? row : 0, draw);
    }

    __device__ __forceinline__ void apply(u32 xform, Point<Real>& point, Random<Real>& random, Real* memory) const {
        forget_unused(point);
        Structure::apply(*this, xform, point, random, Storage<Real>{memory, arguments_.tables.variation_tables});
    }

    __device__ __forceinline__ void apply_finals(Point<Real>& point, Random<Real>& random, Real* memory) const {
        forget_unused(point);
        Structure::apply_finals(*this, point, random, Storage<Real>{memory, arguments_.tables.variation_tables});
    }

    /// The record of an xform that all the threads in a branch share.
    template <u32 xform> __device__ Record<Real> fixed_record() const {
        if constexpr (!Structure::reads_time_samples && (xform + 1) * Structure::record_size <= argument_values)
            return {arguments_.values + xform * Structure::record_size};
        else
            return record(xform);
    }

    __device__ Record<Real> palette() const { return record(Structure::xform_count + features().final_count); }

    /// The record of an xform that differs from thread to thread.
    __device__ Record<Real> record(u32 xform) const {
        // With a 32-bit address in bytes, finding a record in shared memory takes one instruction.
        const void* values =
            Structure::shared_values
                ? __cvta_shared_to_generic(values_address_ + xform * u32(Structure::record_size * sizeof(Real)))
                : reinterpret_cast<const Real*>(value_words_at(time_sample_)) + xform * Structure::record_size;
        return {static_cast<const Real*>(__builtin_assume_aligned(values, 16))};
    }

private:
    static constexpr u32 choice_words = round_up(Structure::shared_choices, records_per_quad);

    /// In shared memory, the time samples' values follow their choices.
    static __device__ u32 values_start(const IterateArguments& arguments) {
        return choice_words * (Structure::choices_move ? arguments.block_time_samples : 1);
    }

    __device__ const u32* choices() const {
        return Structure::shared_choices ? shared_ + own_choices_ : choices_at(time_sample_);
    }

    __device__ __forceinline__ void find_values(u32 held) {
        const u32* const values = shared_ + values_start(arguments_) + held * Structure::shared_values;
        values_address_ = computed_once(u32(__cvta_generic_to_shared(values)));
    }

    __device__ u32 stored_weight_class(u32 xform) const {
        return __ldg(arguments_.tables.weight_classes + time_sample_ * arguments_.tables.xform_count + xform);
    }

    /// Loads the tables that are small enough for registers.
    __device__ __forceinline__ void load_small_tables() {
        if constexpr (Structure::holds_visibility) {
            visible_ = 0;
            KILN_NO_UNROLL
            for (u32 xform = 0; xform < Structure::xform_count; ++xform)
                visible_ |= stored_weight_class(xform) << xform;
        }
        if constexpr (Structure::column_bits == 0) {
            KILN_UNROLL
            for (u32 xform = 0; xform + 1 < Structure::xform_count; ++xform) ends_[xform] = choices()[xform];
        }
    }

    __device__ const u32* choices_at(u32 time_sample) const {
        return arguments_.tables.choices + u64(time_sample) * arguments_.time_samples.choice_count;
    }
    __device__ const u32* value_words_at(u32 time_sample) const {
        return reinterpret_cast<const u32*>(reinterpret_cast<const Real*>(arguments_.tables.values) +
                                            u64(time_sample) * arguments_.time_samples.value_count);
    }

    __device__ void copy_tables(u32 first_time_sample, u32 count) const {
        KILN_NO_UNROLL
        for (u32 held = 0; held < count; ++held) {
            u32* const values = shared_ + values_start(arguments_) + held * Structure::shared_values;
            KILN_NO_UNROLL
            for (u32 i = threadIdx.x; i < Structure::shared_values; i += blockDim.x)
                values[i] = value_words_at(first_time_sample + held)[i];
            if (held != 0 && !Structure::choices_move) continue;
            KILN_NO_UNROLL
            for (u32 i = threadIdx.x; i < Structure::shared_choices; i += blockDim.x)
                shared_[held * choice_words + i] = choices_at(first_time_sample + held)[i];
        }
    }

    const IterateArguments& arguments_;
    u32* shared_;
    u32 ends_[max_compared_xforms] = {};
    u32 visible_ = 0; ///< A bit for each xform, which is its weight class if the only classes are 0 and 1.
    u32 time_sample_ = 0;
    u32 own_choices_ = 0, values_address_ = 0; ///< Where that time sample's tables are in shared memory.
};

} // namespace kiln::cuda
