#pragma once

#include "backends/cuda/kernel/arguments.hpp"

namespace kiln::cuda {

/// Plain sums in shared memory for the first cells that claim a slot. Busy cells overflow their runs first, so they get
/// the slots, and are spared global atomics on one address.
class HotCellCache {
public:
    __device__ explicit HotCellCache(u32* shared) : words_(shared) {}

    __device__ void clear() const {
        KILN_NO_UNROLL
        for (u32 i = threadIdx.x; i < cache_words<PlainBin>; i += blockDim.x)
            words_[i] = i < cached_cells ? no_cell : 0;
    }

    /// False if another cell has the slot.
    __device__ __forceinline__ bool add(const Sample& sample, const IncrementTables& tables) const {
        const u32 slot = (sample.cell * 0x9e3779b9U >> 16) % cached_cells;
        const u32 holder = atomicCAS(words_ + slot, no_cell, sample.cell);
        if (holder != no_cell && holder != sample.cell) return false;
        const auto increment = increment_of<PlainBin>(tables, computed_once(sample.colour_code), 1);
        KILN_UNROLL
        for (int channel = 0; channel < PlainBin::channels; ++channel)
            atomicAdd(&sum(slot, channel), increment.of[channel]);
        return true;
    }

    /// For the whole block to call, while none of it adds.
    __device__ __forceinline__ void empty_into(u64* totals) const {
        KILN_NO_UNROLL
        for (u32 slot = threadIdx.x; slot < cached_cells; slot += blockDim.x) {
            const u32 cell = words_[slot];
            if (cell == no_cell) continue;
            words_[slot] = no_cell;
            KILN_NO_UNROLL
            for (int channel = 0; channel < PlainBin::channels; ++channel) {
                atomicAdd(totals + u64(cell) * PlainBin::channels + channel, u64(sum(slot, channel)));
                sum(slot, channel) = 0;
            }
        }
    }

private:
    __device__ u32& sum(u32 slot, int channel) const { return words_[(1 + channel) * cached_cells + slot]; }

    u32* words_;
};

} // namespace kiln::cuda
