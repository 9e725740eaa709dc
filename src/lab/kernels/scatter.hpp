#pragma once

#include "lab/kernels/kernel.hpp"

namespace kiln::lab {

/// How threads choose their bins.
enum class Pattern {
    random,
    coalesced, ///< Neighbouring threads take neighbouring bins, and the launch sweeps on through them.
    strided,   ///< Like coalesced, with neighbours 33 bins apart. The count of bins must be a power of two.
    by_thread, ///< Each thread keeps to one bin.
    by_block,  ///< Each block keeps to one bin.
};

/// The bins that one thread visits, in turn.
class BinSequence {
public:
    KILN_HD BinSequence(const Thread& thread, Pattern pattern, u32 bins)
        : stream_(thread.random().stream), bins_(bins), is_random_(pattern == Pattern::random) {
        const u32 spread = pattern == Pattern::strided ? warp_lanes + 1 : 1;
        const bool sweeps = pattern == Pattern::coalesced || pattern == Pattern::strided;
        bin_ = (pattern == Pattern::by_block ? thread.block : thread.id * spread) % bins;
        advance_ = sweeps ? thread.count * spread % bins : 0;
    }

    KILN_HD u32 next() {
        if (is_random_) return below(bins_, stream_.next());
        const u32 bin = bin_;
        bin_ += advance_;
        if (bin_ >= bins_) bin_ -= bins_;
        return bin;
    }

private:
    Stream<u32> stream_;
    u32 bins_, bin_, advance_;
    bool is_random_;
};

enum class Operation { add_u32, add_u32_awaited, add_u64, add_float, add_double, add_float4, racy_u32, try_lock };

/// Adds 1 to bins, as fast as it can.
struct ScatterKernel {
    Operation operation = Operation::add_u32;
    Pattern pattern = Pattern::random;
    u32 bins = 1;
    u32 spacing = 4;        ///< The bytes from one bin to the next.
    u32 lanes = warp_lanes; ///< How many lanes of each warp take part.
    u32 steps = 1;
    char* memory = nullptr;
    u32 zero = 0; ///< Makes the next add depend on an awaited result, without changing its amount.

    KILN_HD void run(const Thread& thread) const {
        if (thread.lane() >= lanes) return;
        u32 before = 0;
        switch (operation) {
        case Operation::add_u32: return loop<u32>(thread, [](u32* bin) { atomic_add(bin, 1U); });
        case Operation::add_u32_awaited:
            return loop<u32>(thread, [&](u32* bin) { before = atomic_add(bin, 1 + (before & zero)); });
        case Operation::add_u64: return loop<u64>(thread, [](u64* bin) { atomic_add(bin, 1ULL); });
        case Operation::add_float: return loop<float>(thread, [](float* bin) { atomic_add(bin, 1.0F); });
        case Operation::add_double: return loop<double>(thread, [](double* bin) { atomic_add(bin, 1.0); });
        case Operation::add_float4:
            return loop<Float4>(thread, [](Float4* bin) { atomic_add_vector(bin, {{1, 1, 1, 1}}); });
        case Operation::racy_u32: return loop<u32>(thread, [](u32* bin) { racy_add(bin, 1); });
        case Operation::try_lock: return; // LockKernel does these.
        }
    }

    template <class T, class Visit> KILN_HD void loop(const Thread& thread, const Visit& visit) const {
        BinSequence sequence(thread, pattern, bins);
        KILN_NO_UNROLL
        for (u32 step = 0; step < steps; ++step) visit(reinterpret_cast<T*>(memory + u64(sequence.next()) * spacing));
    }
};

/// Tries to take locks. Bit 0 of a bin is the lock, and guards a count in the other bits. A thread never waits for one.
/// This is apart from ScatterKernel because a fence anywhere in a kernel makes nvcc compile every RED there as an ATOM.
struct LockKernel {
    ScatterKernel locks;
    StripedCounters counters; ///< Counts the locks taken.

    KILN_HD void run(const Thread& thread) const {
        if (thread.lane() >= locks.lanes) return;
        u32 taken = 0;
        locks.loop<u32>(thread, [&](u32* lock) {
            const u32 before = atomic_or(lock, 1);
            if (before & 1) return;
            fence();
            relaxed_store(lock, before + 2);
            ++taken;
        });
        counters.add(thread, 0, taken);
    }
};

/// Each warp makes one atomicAdd, with its lanes at the given offsets in a region of its own.
struct WarpKernel {
    static constexpr u32 region_words = 2048;
    u32* words;
    u32 word_of_lane[warp_lanes];

    KILN_HD void run(const Thread& thread) const {
        atomic_add(words + thread.id / warp_lanes * region_words + word_of_lane[thread.lane()], 1U);
    }
};

} // namespace kiln::lab
