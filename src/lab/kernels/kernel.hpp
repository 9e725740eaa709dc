#pragma once
// What the lab's kernels are built from. A kernel is a struct that holds its arguments and its body, which runs on
// both the GPU and the CPU. The body is either run(Thread) or run_block(Block).

#include "accumulation/memory_ops.hpp"
#include "sampling/kernel/random.hpp"

#include <cstring>

namespace kiln::lab {

inline constexpr u32 warp_lanes = 32, sector_bytes = 32, line_bytes = 128;

struct Thread {
    u32 block, index; ///< The block's index, and the thread's index within it.
    u32 id, count;    ///< The thread's index within the launch, and the launch's number of threads.

    KILN_HD u32 lane() const { return index % warp_lanes; }
    KILN_HD Random<float> random() const { return {make_stream(derive_key(0, id)), true}; }
};

struct Block {
    u32 index, count, size;
    u32* shared;

    KILN_HD Thread thread(u32 which) const { return {index, which, index * size + which, count * size}; }

    /// Runs `work` on each of the block's threads, with a barrier after it.
    template <class Work> KILN_HD void each_thread(const Work& work) const {
#ifdef __CUDA_ARCH__
        work(thread(threadIdx.x));
        __syncthreads();
#else
        for (u32 which = 0; which < size; ++which) work(thread(which));
#endif
    }
};

template <class Body> KILN_HD void run_kernel(const Body& kernel, const Block& block) {
    if constexpr (requires { kernel.run_block(block); })
        kernel.run_block(block);
    else
        block.each_thread([&](const Thread& thread) { kernel.run(thread); });
}

/// Counters that every thread may add to. Each is spread over many slots, so that contention does not skew timings.
struct StripedCounters {
    static constexpr u32 count = 2, slots = 1024;
    u64* words;

    KILN_HD void add(const Thread& thread, u32 counter, u64 amount) const {
        if (amount != 0) atomic_add(words + counter * slots + thread.id % slots, amount);
    }
};

template <class To, class From> KILN_HD To same_bits(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

/// Scales 32 random bits to [0, count).
KILN_HD u32 below(u32 count, u32 bits) { return u32(u64(bits) * count >> 32); }

/// Does `rounds` Box-Muller draws. The result depends on all of them, so that the compiler cannot drop any.
KILN_HD u32 arithmetic_load(Random<float>& random, u32 rounds) {
    Vec2<float> sum{0, 0};
    KILN_NO_UNROLL
    for (u32 round = 0; round < rounds; ++round) sum = sum + random.normals();
    return same_bits<u32>(sum.x + sum.y);
}

using kiln::relaxed_load;
using kiln::relaxed_store;

#ifdef __CUDA_ARCH__

KILN_HD u32 relaxed_load(u32* source) {
    u32 value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(source) : "memory");
    return value;
}
KILN_HD u64 relaxed_load(u64* source) {
    u64 value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(source) : "memory");
    return value;
}
KILN_HD void relaxed_store(u32* target, u32 value) {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(target), "r"(value) : "memory");
}
KILN_HD void relaxed_store(u64* target, u64 value) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(target), "l"(value) : "memory");
}
KILN_HD u32 atomic_or(u32* target, u32 bits) { return atomicOr(target, bits); }
KILN_HD u64 compare_and_swap(u64* target, u64 expected, u64 wanted) { return atomicCAS(target, expected, wanted); }
KILN_HD void fence() { __threadfence(); }
KILN_HD u32 clocks_now() { return u32(clock()); }

#else

template <class T> KILN_HD T relaxed_load(T* source) {
    return std::atomic_ref(*source).load(std::memory_order_relaxed);
}
template <class T> KILN_HD void relaxed_store(T* target, T value) {
    std::atomic_ref(*target).store(value, std::memory_order_relaxed);
}
KILN_HD u32 atomic_or(u32* target, u32 bits) { return std::atomic_ref(*target).fetch_or(bits); }
KILN_HD u64 compare_and_swap(u64* target, u64 expected, u64 wanted) {
    std::atomic_ref(*target).compare_exchange_strong(expected, wanted);
    return expected;
}
KILN_HD void fence() { std::atomic_thread_fence(std::memory_order_seq_cst); }
/// Returns 0, because a CPU executes out of order and its clock says nothing about one load.
KILN_HD u32 clocks_now() { return 0; }

#endif

/// Does `*word += amount` as a load and a store that the compiler may neither merge nor drop.
KILN_HD void racy_add(u32* word, u32 amount) { relaxed_store(word, relaxed_load(word) + amount); }

} // namespace kiln::lab
