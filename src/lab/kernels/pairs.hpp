#pragma once

#include "accumulation/packed.hpp"
#include "lab/kernels/scatter.hpp"

#include <cmath>

namespace kiln::lab {

/// Adds vectors of two or four components to bins.
struct PairsKernel {
    /// The fixed-point methods keep two components in a word of that many bits. `packed` is the renderer's bin: four
    /// in 64 bits, with carries credited to wide totals.
    enum class Method { interleaved, planar, native, compare_and_swap, fixed64, fixed32, packed };

    Method method = Method::interleaved;
    u32 components = 2;
    Pattern pattern = Pattern::random;
    u32 bins = 1, steps = 1;
    bool adds_fractions = false; ///< Adds random fractions in place of 1 (in fixed point, of the smallest step).
    bool compares_returned = false;
    void* memory = nullptr;
    u64* totals = nullptr;
    StripedCounters counters{}; ///< Counts the adds that returned unequal components.

    /// The fixed-point value of 1.0. Half of a field's bits are its fraction.
    static KILN_HD constexpr u32 scale_of(Method method) { return method == Method::fixed64 ? 1 << 16 : 1 << 8; }
    static KILN_HD constexpr bool is_fixed(Method method) { return method >= Method::fixed64; }

    KILN_HD void run(const Thread& thread) const {
        switch (method) {
        case Method::interleaved: return choose_loop<Method::interleaved>(thread);
        case Method::planar: return choose_loop<Method::planar>(thread);
        case Method::native: return choose_loop<Method::native>(thread);
        case Method::compare_and_swap: return choose_loop<Method::compare_and_swap>(thread);
        case Method::fixed64: return choose_loop<Method::fixed64>(thread);
        case Method::fixed32: return choose_loop<Method::fixed32>(thread);
        case Method::packed: return loop<Method::packed, 4, false>(thread);
        }
    }

    template <Method how> KILN_HD void choose_loop(const Thread& thread) const {
        if (components == 2) return compares_returned ? loop<how, 2, true>(thread) : loop<how, 2, false>(thread);
        return compares_returned ? loop<how, 4, true>(thread) : loop<how, 4, false>(thread);
    }

    template <Method how, int size, bool compares> KILN_HD void loop(const Thread& thread) const {
        BinSequence sequence(thread, pattern, bins);
        Random<float> random = thread.random();
        u32 unequal = 0;
        KILN_NO_UNROLL
        for (u32 step = 0; step < steps; ++step) {
            float value = is_fixed(how) ? 1.0F / scale_of(how) : 1.0F;
            if (adds_fractions) value = random.uniform();
            const Float4 before = add<how, size>(sequence.next(), value);
            if constexpr (compares)
                unequal += before.of[0] != before.of[1] || before.of[0] != before.of[size - 2] ||
                           before.of[0] != before.of[size - 1];
        }
        counters.add(thread, 0, unequal);
    }

    /// Adds the value to every component, and returns what they held.
    template <Method how, int size> KILN_HD Float4 add(u32 bin, float value) const {
        Float4 before{};
        auto* floats = static_cast<float*>(memory);
        if constexpr (how == Method::interleaved) {
            for (int i = 0; i < size; ++i) before.of[i] = atomic_add(floats + bin * size + i, value);
        } else if constexpr (how == Method::planar) {
            for (int i = 0; i < size; ++i) before.of[i] = atomic_add(floats + i * bins + bin, value);
        } else if constexpr (how == Method::native) {
            before = add_vector<size>(floats + bin * size, value);
        } else if constexpr (how == Method::packed) {
            const PackedAccumulator<PlainBin> packed{{totals, memory}};
            const auto fixed = u32(to_fixed<how>(value));
            packed.settle(packed.begin_add(bin, {{fixed, fixed, fixed, fixed}}));
        } else {
            for (int i = 0; i < size; i += 2) {
                const Vec2<float> pair = add_pair<how>((bin * size + i) / 2, value);
                before.of[i] = pair.x;
                before.of[i + 1] = pair.y;
            }
        }
        return before;
    }

    template <Method how> static KILN_HD u64 to_fixed(float value) { return u32(::rintf(value * scale_of(how))); }

    template <Method how> KILN_HD Vec2<float> add_pair(u32 word, float value) const {
        if constexpr (how == Method::fixed64) {
            const u64 before = atomic_add(static_cast<u64*>(memory) + word, to_fixed<how>(value) * 0x100000001);
            return {float(u32(before)), float(before >> 32)};
        } else if constexpr (how == Method::fixed32) {
            const u32 before = atomic_add(static_cast<u32*>(memory) + word, u32(to_fixed<how>(value)) * 0x10001);
            return {float(u16(before)), float(before >> 16)};
        } else {
            // A swap fails only because another has succeeded, so the loop ends.
            u64* target = static_cast<u64*>(memory) + word;
            for (u64 seen = relaxed_load(target);;) {
                const u64 expected = seen;
                const auto before = same_bits<Vec2<float>>(expected);
                seen = compare_and_swap(target, expected, same_bits<u64>(before + Vec2<float>{value, value}));
                if (seen == expected) return before;
            }
        }
    }

    template <int size> static KILN_HD Float4 add_vector(float* target, float value) {
#if __CUDA_ARCH__ >= 900
        if constexpr (size == 2) {
            const float2 before = atomicAdd(reinterpret_cast<float2*>(target), make_float2(value, value));
            return {{before.x, before.y}};
        } else {
            return same_bits<Float4>(
                atomicAdd(reinterpret_cast<float4*>(target), make_float4(value, value, value, value)));
        }
#else
        Float4 before{};
        for (int i = 0; i < size; ++i) before.of[i] = atomic_add(target + i, value);
        return before;
#endif
    }
};

} // namespace kiln::lab
