#pragma once
// Clearing memory before a run, and summing it afterwards.

#include "lab/kernels/kernel.hpp"

namespace kiln::lab {

/// Sixteen bytes, which a GPU thread loads or stores in one instruction.
struct alignas(16) Quad {
    u32 of[4];
};

struct ClearKernel {
    Quad* quads;
    u64 count;

    KILN_HD void run(const Thread& thread) const {
        for (u64 i = thread.id; i < count; i += thread.count) quads[i] = {};
    }
};

enum class Element { uint16, uint32, uint64, float32, float64 };

/// Adds the elements into counter 0, modulo 2^64. Floats must hold whole numbers.
struct SumKernel {
    const Quad* quads;
    u64 count;
    Element element;
    StripedCounters counters;

    KILN_HD void run(const Thread& thread) const {
        switch (element) {
        case Element::uint16: return sum<u16>(thread);
        case Element::uint32: return sum<u32>(thread);
        case Element::uint64: return sum<u64>(thread);
        case Element::float32: return sum<float>(thread);
        case Element::float64: return sum<double>(thread);
        }
    }

    template <class T> KILN_HD void sum(const Thread& thread) const {
        struct Elements {
            T of[sizeof(Quad) / sizeof(T)];
        };
        u64 total = 0;
        for (u64 i = thread.id; i < count; i += thread.count) {
            const Quad quad = quads[i];
            const auto elements = same_bits<Elements>(quad);
            for (const T value : elements.of) total += u64(value);
        }
        counters.add(thread, 0, total);
    }
};

} // namespace kiln::lab
