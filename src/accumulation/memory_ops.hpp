#pragma once
// The memory operations that the accumulation modes differ in, on the GPU and on the CPU.

#include "util/kernel/portable.hpp"

#ifndef __CUDA_ARCH__
#include <atomic>
#endif

namespace kiln {

struct alignas(16) Float4 {
    float of[4];
};

#ifdef __CUDA_ARCH__

template <class T> KILN_HD T atomic_add(T* target, T amount) { return atomicAdd(target, amount); }
KILN_HD float atomic_take(float* target) { return atomicExch(target, 0.0F); }

KILN_HD void atomic_add_scalars(Float4* target, Float4 amount) {
    for (int i = 0; i < 4; ++i) atomicAdd(&target->of[i], amount.of[i]);
}

/// One instruction from sm_90 on, though atomic for each element alone.
KILN_HD void atomic_add_vector(Float4* target, Float4 amount) {
#if __CUDA_ARCH__ >= 900
    atomicAdd(reinterpret_cast<float4*>(target), make_float4(amount.of[0], amount.of[1], amount.of[2], amount.of[3]));
#else
    atomic_add_scalars(target, amount);
#endif
}

// A plain += would be undefined, and the compiler could merge it across iterations. Relaxed accesses race as written.
KILN_HD Float4 relaxed_load(Float4* source) {
    Float4 value;
    asm volatile("ld.relaxed.gpu.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(value.of[0]), "=f"(value.of[1]), "=f"(value.of[2]), "=f"(value.of[3])
                 : "l"(source)
                 : "memory");
    return value;
}

KILN_HD void relaxed_store(Float4* target, Float4 value) {
    asm volatile("st.relaxed.gpu.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(target), "f"(value.of[0]), "f"(value.of[1]),
                 "f"(value.of[2]), "f"(value.of[3])
                 : "memory");
}

#else

template <class T> KILN_HD T atomic_add(T* target, T amount) {
    return std::atomic_ref(*target).fetch_add(amount, std::memory_order_relaxed);
}
KILN_HD float atomic_take(float* target) { return std::atomic_ref(*target).exchange(0, std::memory_order_relaxed); }

KILN_HD void atomic_add_scalars(Float4* target, Float4 amount) {
    for (int i = 0; i < 4; ++i) atomic_add(&target->of[i], amount.of[i]);
}
KILN_HD void atomic_add_vector(Float4* target, Float4 amount) { atomic_add_scalars(target, amount); }

KILN_HD Float4 relaxed_load(Float4* source) {
    Float4 value;
    for (int i = 0; i < 4; ++i) value.of[i] = std::atomic_ref(source->of[i]).load(std::memory_order_relaxed);
    return value;
}

KILN_HD void relaxed_store(Float4* target, Float4 value) {
    for (int i = 0; i < 4; ++i) std::atomic_ref(target->of[i]).store(value.of[i], std::memory_order_relaxed);
}

#endif

} // namespace kiln
