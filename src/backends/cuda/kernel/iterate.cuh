#pragma once
// The iteration loop, for every mode and for the general and specialised kernels alike.
//
// An Evaluator (see sampling/kernel/walker.hpp) also has its Real, shared_word_count(arguments), and
// settings_for(group): the calling thread's settings, with its tables made ready. The whole block calls that together.
// An Accumulator takes a block's samples: add(sample) for each, took(steps) after at most room() steps, finish() at the
// end.

#include "accumulation/atomic.hpp"
#include "accumulation/packed.hpp"
#include "accumulation/racy.hpp"
#include "backends/cuda/kernel/arguments.hpp"

namespace kiln::cuda {

__device__ __forceinline__ u32* shared_words() {
    extern __shared__ uint4 shared_quads[];
    return reinterpret_cast<u32*>(shared_quads);
}

__device__ __forceinline__ u32 lane() { return threadIdx.x % warp_size; }

template <class T> __device__ __forceinline__ T warp_sum(T value) {
    KILN_UNROLL
    for (u32 distance = warp_size / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

#if __CUDA_ARCH__ >= 800
__device__ __forceinline__ u32 warp_sum(u32 value) { return __reduce_add_sync(~0U, value); }
#endif

/// Every thread of the warp must call it.
__device__ __forceinline__ void add_by_warp(u64* total, u64 value) {
    value = warp_sum(value);
    if (lane() == 0 && value != 0) atomicAdd(total, value);
}

/// The compiler would fetch a kernel argument again for every use in the loop. Once threads have seemingly
/// changed their copies and swapped them, it has to keep them.
template <class... Values>
__device__ __forceinline__ void hold_in_registers(const IterateArguments& arguments, Values&... values) {
    const u32 zero = threadIdx.x & __float_as_uint(arguments.settings.zero);
    ((values = __builtin_bit_cast(Values, __shfl_xor_sync(~0U, __builtin_bit_cast(u32, values) ^ zero, 1))), ...);
}

/// Hands each sample straight to an accumulator.
template <class Policy> struct Direct {
    Policy policy;

    __device__ Direct(const IterateArguments& arguments, u32*) : policy{{arguments.bins}} {}
    __device__ u32 room() const { return ~0U; }
    __device__ void add(const Sample& sample) const { policy.add(sample); }
    __device__ void took(u32) const {}
    __device__ void finish() const {}
};

template <class Bin> using Atomic = Direct<AtomicAccumulator<Bin>>;
template <class Bin> using Racy = Direct<RacyAccumulator<Bin>>;

/// Looks at what an atomic returned only at the next sample, so that the step between them hides the wait.
template <class Bin> class Packed : public Direct<PackedAccumulator<Bin>> {
public:
    using Direct<PackedAccumulator<Bin>>::Direct;

    __device__ void add(const Sample& sample) {
        finish();
        pending_ = this->policy.begin_add(sample);
    }
    __device__ void finish() const { this->policy.settle(pending_); }

private:
    typename PackedAccumulator<Bin>::PendingAdd pending_{};
};

/// Writes nothing, though the compiler cannot tell, and so has every sample worked out in full.
template <class Bin> struct Discard {
    const IterateArguments& arguments;
    u32 checksum = 0;

    __device__ Discard(const IterateArguments& given, u32*) : arguments(given) {}
    __device__ u32 room() const { return ~0U; }
    __device__ void add(const Sample& sample) { checksum ^= sample.cell ^ sample.colour_code; }
    __device__ void took(u32) const {}
    __device__ void finish() const {
        if (arguments.settings.zero != 0) *arguments.bins.totals = checksum;
    }
};

/// The time sample of a group's thread. Threads past the last orbit take its time sample.
__device__ __forceinline__ u32 time_sample_in(const IterateArguments& arguments, u64 group, u32 thread) {
    const u64 orbit = group * blockDim.x + thread, count = arguments.orbits.count();
    return arguments.time_samples.time_sample_of(arguments.orbits.first_orbit +
                                                 (orbit < count || count == 0 ? orbit : count - 1));
}

/// Only what moves is loaded, so that the rest takes no registers.
template <class Real>
__device__ __forceinline__ StepSettings<Real> settings_at(const IterateArguments& arguments, u32 time_sample) {
    const auto& moved = static_cast<const StepSettings<Real>*>(arguments.time_samples.settings)[time_sample];
    if constexpr (sizeof(Real) != sizeof(float)) {
        return moved;
    } else {
        StepSettings<float> settings = arguments.settings;
        settings.camera = moved.camera;
        settings.depth_camera = moved.depth_camera;
        settings.final_opacity = moved.final_opacity;
        settings.colour_page = moved.colour_page;
        return settings;
    }
}

/// One thread runs one orbit at a time, and a block one slot of the schedule.
template <class Evaluator, class Accumulator>
__device__ __forceinline__ void iterate(const IterateArguments& arguments) {
    using Real = typename Evaluator::Real;
    Evaluator evaluator(arguments, shared_words());
    Accumulator accumulator(arguments, shared_words() + Evaluator::shared_word_count(arguments));
    __syncthreads();

    auto* const saved_walkers = static_cast<Walker<Real>*>(arguments.saved_walkers);
    const Orbits& orbits = arguments.orbits;
    u32 iterations = 0, deposits = 0;
    for (u64 time = arguments.time; time < arguments.end_time;) {
        const Segment segment = arguments.schedule.segment(blockIdx.x, time, arguments.end_time);
        if (segment.steps == 0) break;
        time += segment.steps;

        StepSettings<Real> settings = evaluator.settings_for(segment.group);
        const u64 orbit = segment.group * blockDim.x + threadIdx.x;
        const u32 length = orbits.length_of(orbit), walker_slot = segment.walker_slot * blockDim.x + threadIdx.x;
        Walker<Real> walker =
            segment.first_step == 0 ? start_walker(settings, orbits.stream_of(orbit)) : saved_walkers[walker_slot];
        // Negative during the warm-up, so that one unsigned comparison tells whether a step is plotted.
        StepCounter counter{int(segment.first_step - orbits.warm_up - orbits.skipped_in(orbit))};
        const int end = counter.step + int(segment.steps);
        iterations += u32(::max(::min(end, int(length)) - ::max(counter.step, 0), 0));
        while (counter.step != end) {
            const u32 steps = ::min(u32(end - counter.step), accumulator.room());
            for (const int stop = counter.step + int(steps); counter.step != stop;) {
                const bool plotting = u32(counter.step) < length;
                const int change = plotting ? int(length) : counter.step < 0 ? 0 : stop, pause = ::min(change, stop);
                settings.rows = computed_once(plotting ? arguments.settings.rows : 0);
                KILN_NO_UNROLL
                do {
                    try_step(evaluator, settings, walker, counter, [&](const Sample& sample) {
                        ++deposits;
                        accumulator.add(sample);
                    });
                } while (counter.step != pause);
            }
            accumulator.took(steps);
        }
        Evaluator::forget_unused(walker.point, walker.memory);
        saved_walkers[walker_slot] = walker;
    }
    accumulator.finish();
    add_by_warp(&arguments.counters->iterations, iterations);
    add_by_warp(&arguments.counters->deposits, deposits);
}

} // namespace kiln::cuda
