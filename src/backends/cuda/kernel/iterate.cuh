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
#include "backends/cuda/kernel/choice_window.cuh"
#include "backends/cuda/kernel/saved_walker.cuh"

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
__device__ __forceinline__ u32 warp_max(u32 value) { return __reduce_max_sync(~0U, value); }
#else
__device__ __forceinline__ u32 warp_max(u32 value) {
    KILN_UNROLL
    for (u32 distance = warp_size / 2; distance > 0; distance /= 2)
        value = ::max(value, __shfl_xor_sync(~0U, value, distance));
    return __shfl_sync(~0U, value, 0);
}
#endif

__device__ __forceinline__ u32 warp_min(u32 value) { return ~warp_max(~value); }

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

/// Likewise keeps the compiler from working a value out again in every step. The whole warp must call it.
__device__ __forceinline__ u32 held(u32 value) { return __shfl_sync(~0U, value, int(lane())); }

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

/// The time sample of a group's thread. A thread without an orbit takes the nearest orbit's.
__device__ __forceinline__ u32 time_sample_in(const IterateArguments& arguments, u64 group, u32 thread) {
    const i64 orbit = i64(group * blockDim.x + thread - idle_threads(arguments.orbits)),
              last = i64(arguments.orbits.count()) - 1;
    return arguments.time_samples.time_sample_of(arguments.orbits.first_orbit + u64(::max(::min(orbit, last), 0LL)));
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
        settings.antialiaser = moved.antialiaser;
        settings.space_camera = moved.space_camera;
        settings.symmetry = moved.symmetry;
        settings.fade = moved.fade;
        settings.rgb_scale = moved.rgb_scale;
        settings.final_opacity = moved.final_opacity;
        settings.colour_page = moved.colour_page;
        return settings;
    }
}

/// Takes some steps of a warp's pairs, from their window of choices.
template <class Evaluator, class Real, class Deposit>
__device__ __forceinline__ void step_pairs(const Evaluator& evaluator, const StepSettings<Real>& settings,
                                           Pair<Real>& pair, ChoiceWindow<Evaluator>& window, u32 steps, SwapRule rule,
                                           const Deposit& deposit) {
    const u32 end = held(window.place_after(steps));
    StepCounter counter;
    KILN_NO_UNROLL
    do {
        // The counter only has to tell one step from another, which the window's place does for nothing.
        counter.step = int(window.place());
        // Reading the next choice during this step hides the wait for shared memory.
        step(evaluator, settings, pair, counter, window.xform_for(pair.active.row), rule, deposit,
             [&] { window.advance(); });
    } while (window.place() != end);
}

/// One thread runs one orbit at a time, and a block one slot of the schedule.
///
/// Every loop but the innermost has a count that the compiler can see is the same in the whole warp. Only then does it
/// keep the flame's numbers in the warp's uniform registers, and not load them in every step.
template <class Evaluator, class Accumulator>
__device__ __forceinline__ void iterate(const IterateArguments& arguments) {
    using Real = typename Evaluator::Real;
    Evaluator evaluator(arguments, shared_words());
    u32* const after_tables = shared_words() + Evaluator::shared_word_count(arguments);
    ChoiceWindow window(evaluator, after_tables);
    Accumulator accumulator(arguments, after_tables + (evaluator.is_paired() ? choice_window_words : 0));
    __syncthreads();

    const Orbits& orbits = arguments.orbits;
    u32 iterations = 0, deposits = 0;
    for (u64 time = arguments.time; time < arguments.end_time;) {
        const Segment segment = arguments.schedule.segment(blockIdx.x, time, arguments.end_time);
        if (segment.steps == 0) break;
        time += segment.steps;

        StepSettings<Real> settings = evaluator.settings_for(segment.group);
        // An idle thread's number wraps round, to an orbit of no length.
        const u64 orbit = segment.group * blockDim.x + threadIdx.x - idle_threads(orbits);
        const u32 length = orbits.length_of(orbit);
        const SavedWalker saved(evaluator, arguments.saved_walkers, segment.walker_slot);
        Pair<Real> pair{};
        if (segment.first_step != 0)
            saved.load(pair);
        else if (evaluator.is_paired())
            pair = start_pair(settings, orbits.stream_of(orbit));
        else
            pair.active = start_walker(settings, orbits.stream_of(orbit));

        // An orbit's steps count from the first that is plotted, so that one unsigned comparison tells whether one is.
        const int first_plotted = int(orbits.warm_up + orbits.skipped_in(orbit));
        const u32 end = segment.first_step + segment.steps;
        iterations += u32(
            ::max(::min(int(end) - first_plotted, int(length)) - ::max(int(segment.first_step) - first_plotted, 0), 0));
        const auto draws = GroupDraws::of(orbits, orbit);
        const auto deposit = [&](const Sample& sample) {
            ++deposits;
            accumulator.add(sample);
        };
        for (u32 at = segment.first_step; at != end;) {
            // A stretch ends where any lane begins or stops plotting.
            const int own_step = int(at) - first_plotted;
            const bool plotting = u32(own_step) < length, warming_up = evaluator.is_paired() && at < orbits.warm_up;
            u32 stretch = warp_min(plotting ? length - u32(own_step) : own_step < 0 ? u32(-own_step) : ~0U);
            stretch = ::min(stretch, (warming_up ? ::min(orbits.warm_up, end) : end) - at);
            settings.rows = held(plotting ? arguments.settings.rows : 0);
            SwapRule rule = SwapRule::make(settings.swap_rows, warming_up);
            if (evaluator.is_paired()) {
                rule.threshold = held(rule.threshold);
                stretch = ::min(stretch, window.steps);
                window.fill(draws, at);
            }
            at += stretch;
            do {
                const u32 steps = ::min(stretch, accumulator.room());
                stretch -= steps;
                if (evaluator.is_paired()) {
                    step_pairs(evaluator, settings, pair, window, steps, rule, deposit);
                } else {
                    StepCounter counter;
                    KILN_NO_UNROLL
                    do {
                        try_step(evaluator, settings, pair.active, counter, deposit);
                    } while (u32(counter.step) != steps);
                }
                accumulator.took(steps);
            } while (stretch != 0);
        }
        Evaluator::forget_unused(pair.active.point);
        Evaluator::forget_unused(pair.resting);
        saved.store(pair);
    }
    accumulator.finish();
    add_by_warp(&arguments.counters->iterations, iterations);
    add_by_warp(&arguments.counters->deposits, deposits);
}

} // namespace kiln::cuda
