#pragma once
// The iteration loop, for every mode and for the general and specialised programs alike.
//
// A Program (see sampling/kernel/walker.hpp) also has its Real, shared_word_count(arguments), and settings_for(group):
// the calling thread's settings, with its tables made ready. The whole block calls that together. A Sink takes a
// block's samples: add(sample) for each, took(steps) after at most room() steps, finish() at the end.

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
template <class Accumulator> struct DirectSink {
    Accumulator accumulator;

    __device__ DirectSink(const IterateArguments& arguments, u32*) : accumulator{{arguments.bins}} {}
    __device__ u32 room() const { return ~0U; }
    __device__ void add(const Sample& sample) const { accumulator.add(sample); }
    __device__ void took(u32) const {}
    __device__ void finish() const {}
};

template <class Bin> using AtomicSink = DirectSink<AtomicAccumulator<Bin>>;
template <class Bin> using RacySink = DirectSink<RacyAccumulator<Bin>>;

/// Looks at what an atomic returned only at the next sample, so that the step between them hides the wait.
template <class Bin> class PackedSink : public DirectSink<PackedAccumulator<Bin>> {
public:
    using DirectSink<PackedAccumulator<Bin>>::DirectSink;

    __device__ void add(const Sample& sample) {
        finish();
        pending_ = this->accumulator.begin_add(sample);
    }
    __device__ void finish() const { this->accumulator.settle(pending_); }

private:
    typename PackedAccumulator<Bin>::Receipt pending_{};
};

/// Writes nothing, though the compiler cannot tell, and so has every sample worked out in full.
template <class Bin> struct DiscardSink {
    const IterateArguments& arguments;
    u32 checksum = 0;

    __device__ DiscardSink(const IterateArguments& given, u32*) : arguments(given) {}
    __device__ u32 room() const { return ~0U; }
    __device__ void add(const Sample& sample) { checksum ^= sample.cell ^ sample.colour_code; }
    __device__ void took(u32) const {}
    __device__ void finish() const {
        if (arguments.settings.zero != 0) *arguments.bins.totals = checksum;
    }
};

/// The moment of a group's thread. Threads past the last orbit take its moment.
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
template <class Program, class Sink> __device__ __forceinline__ void iterate(const IterateArguments& arguments) {
    using Real = typename Program::Real;
    Program program(arguments, shared_words());
    Sink sink(arguments, shared_words() + Program::shared_word_count(arguments));
    __syncthreads();

    auto* const shelves = static_cast<Walker<Real>*>(arguments.shelves);
    const Orbits& orbits = arguments.orbits;
    u32 iterations = 0, deposits = 0;
    for (u64 time = arguments.time; time < arguments.end_time;) {
        const Segment segment = arguments.schedule.segment(blockIdx.x, time, arguments.end_time);
        if (segment.steps == 0) break;
        time += segment.steps;

        StepSettings<Real> settings = program.settings_for(segment.group);
        const u64 orbit = segment.group * blockDim.x + threadIdx.x;
        const u32 length = orbits.length_of(orbit), shelf = segment.shelf * blockDim.x + threadIdx.x;
        Walker<Real> walker =
            segment.first_step == 0 ? start_walker(settings, orbits.stream_of(orbit)) : shelves[shelf];
        // Negative during the warm-up, so that one unsigned comparison tells whether a step is plotted.
        Tries tries{int(segment.first_step - orbits.warm_up - orbits.skipped_in(orbit))};
        const int end = tries.step + int(segment.steps);
        iterations += u32(::max(::min(end, int(length)) - ::max(tries.step, 0), 0));
        while (tries.step != end) {
            const u32 steps = ::min(u32(end - tries.step), sink.room());
            for (const int stop = tries.step + int(steps); tries.step != stop;) {
                const bool plotting = u32(tries.step) < length;
                const int change = plotting ? int(length) : tries.step < 0 ? 0 : stop, pause = ::min(change, stop);
                settings.rows = computed_once(plotting ? arguments.settings.rows : 0);
                KILN_NO_UNROLL
                do {
                    try_step(program, settings, walker, tries, [&](const Sample& sample) {
                        ++deposits;
                        sink.add(sample);
                    });
                } while (tries.step != pause);
            }
            sink.took(steps);
        }
        Program::forget_unused(walker.point);
        shelves[shelf] = walker;
    }
    sink.finish();
    add_by_warp(&arguments.counters->iterations, iterations);
    add_by_warp(&arguments.counters->deposits, deposits);
}

} // namespace kiln::cuda
