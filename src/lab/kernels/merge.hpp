#pragma once

#include "lab/kernels/kernel.hpp"

namespace kiln::lab {

/// Counts pseudo-random samples into a histogram. The samples do not depend on the launch's configuration.
struct HistogramKernel {
    enum class Method { direct, warp_aggregated, shared };
    Method method;
    u32 bins, samples;
    u32* histogram;
    u32* partials;      ///< Where blocks store their shared histograms, one after another.
    u32 storing_blocks; ///< How many blocks store theirs. The others add to `histogram` atomically.

    static KILN_HD u32 bin_of(u32 sample, u32 bins) { return below(bins, Stream<u32>{sample, 1}.fork(0).next()); }

    template <class Count> KILN_HD void draw(const Thread& thread, const Count& count) const {
        for (u32 sample = thread.id; sample < samples; sample += thread.count) count(bin_of(sample, bins));
    }

    KILN_HD void run_block(const Block& block) const {
        if (method == Method::shared) return count_in_shared_memory(block);
        block.each_thread([&](const Thread& thread) {
            if (method == Method::direct)
                draw(thread, [&](u32 bin) { atomic_add(histogram + bin, 1U); });
            else
                draw(thread, [&](u32 bin) { add_once_for_equal_lanes(thread, bin); });
        });
    }

    KILN_HD void add_once_for_equal_lanes([[maybe_unused]] const Thread& thread, u32 bin) const {
#ifdef __CUDA_ARCH__
        const u32 peers = __match_any_sync(__activemask(), bin);
        if (thread.lane() == u32(__ffs(int(peers)) - 1)) atomic_add(histogram + bin, u32(__popc(peers)));
#else
        atomic_add(histogram + bin, 1U);
#endif
    }

    KILN_HD void count_in_shared_memory(const Block& block) const {
        block.each_thread([&](const Thread& thread) {
            for (u32 bin = thread.index; bin < bins; bin += block.size) block.shared[bin] = 0;
        });
        block.each_thread(
            [&](const Thread& thread) { draw(thread, [&](u32 bin) { atomic_add(block.shared + bin, 1U); }); });
        block.each_thread([&](const Thread& thread) {
            if (block.index < storing_blocks) {
                u32* partial = partials + u64(block.index) * bins;
                for (u32 bin = thread.index; bin < bins; bin += block.size) partial[bin] = block.shared[bin];
            } else {
                for (u32 bin = thread.index; bin < bins; bin += block.size)
                    if (const u32 count = block.shared[bin]; count != 0) atomic_add(histogram + bin, count);
            }
        });
    }
};

/// Sums HistogramKernel's partial histograms. A block owns 32 bins, and its warps divide the partials among them.
struct ReduceKernel {
    static constexpr u32 block_size = 1024;
    u32 bins, partial_count;
    const u32* partials;
    u32* histogram;

    KILN_HD void run_block(const Block& block) const {
        const u32 first_bin = block.index * warp_lanes, warps = block_size / warp_lanes;
        block.each_thread([&](const Thread& thread) {
            const u32 bin = first_bin + thread.lane();
            u32 sum = 0;
            if (bin < bins)
                for (u32 partial = thread.index / warp_lanes; partial < partial_count; partial += warps)
                    sum += partials[u64(partial) * bins + bin];
            block.shared[thread.index] = sum;
        });
        block.each_thread([&](const Thread& thread) {
            if (thread.index >= warp_lanes || first_bin + thread.index >= bins) return;
            u32 sum = 0;
            for (u32 warp = 0; warp < warps; ++warp) sum += block.shared[warp * warp_lanes + thread.index];
            histogram[first_bin + thread.index] += sum;
        });
    }
};

} // namespace kiln::lab
