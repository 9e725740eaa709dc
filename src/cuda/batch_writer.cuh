#pragma once
// A block's batch in shared memory, and its way to the queue.

#include "cuda/iterate.cuh"

namespace kiln::cuda {

__device__ __forceinline__ uint4 empty_quad() { return {no_record, no_record, no_record, no_record}; }

/// A buffer is the tiles' cursors followed by their runs. A multiprocessor writes only 32 bytes a clock, so where
/// there is a copy engine (sm_90) it writes one buffer out while the threads fill another.
class BatchWriter {
public:
    /// The block must synchronise before it uses the cursors.
    __device__ BatchWriter(const SortArguments& sort, u32* shared)
        : sort_(sort), buffers_(reinterpret_cast<uint4*>(shared)) {
        reset_cursors(0);
        clear_share(0);
    }

    /// The shared-memory address of the cursors in use, whose offsets are such addresses too.
    __device__ u32 cursors_address() const { return address_of(cursors(buffer())); }
    __device__ bool has_written_all() const { return batch_ == sort_.batches_per_block; }

    /// Every thread of the block must call it.
    __device__ __forceinline__ void write() {
        const u32 full = buffer();
        uint4* queued = reinterpret_cast<uint4*>(sort_.queue) +
                        u64(blockIdx.x * sort_.batches_per_block + batch_) * sort_.batch_quads;
        if (has_two_buffers()) {
            wait_for_copy();
            clear_share(1 - full);
            reset_cursors(1 - full);
            start_copy(full, queued);
            measure(full);
        } else {
            __syncthreads();
            measure(full);
            reset_cursors(full);
            for (u32 quad = share_begin() + lane(), end = share_end(); quad < end; quad += warp_size) {
                __stcs(queued + quad, runs(full)[quad]);
                runs(full)[quad] = empty_quad();
            }
            __syncthreads();
        }
        ++batch_;
    }

    /// Also before the kernel ends, since shared memory goes with the block.
    __device__ __forceinline__ void wait_for_copy() const {
#if __CUDA_ARCH__ >= 900
        asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
        __syncwarp();
#endif
    }

private:
    __device__ bool has_two_buffers() const {
#if __CUDA_ARCH__ >= 900
        return sort_.buffers == 2;
#else
        return false;
#endif
    }

    static __device__ u32 address_of(const void* shared) { return u32(__cvta_generic_to_shared(shared)); }
    __device__ u32 buffer() const { return has_two_buffers() ? batch_ % 2 : 0; }
    __device__ uint4* start_of(u32 buffer) const {
        return buffers_ + buffer * (cursor_quads(sort_.map.tiles) + sort_.batch_quads);
    }
    __device__ int* cursors(u32 buffer) const { return reinterpret_cast<int*>(start_of(buffer)); }
    __device__ uint4* runs(u32 buffer) const { return start_of(buffer) + cursor_quads(sort_.map.tiles); }

    // Each warp copies and clears its own share of the quads, so it need not wait for another's copy.
    __device__ u32 share_begin() const { return threadIdx.x / warp_size * sort_.quads_per_warp; }
    __device__ u32 share_end() const { return ::min(share_begin() + sort_.quads_per_warp, sort_.batch_quads); }

    __device__ __forceinline__ void clear_share(u32 buffer) const {
        KILN_NO_UNROLL
        for (u32 quad = share_begin() + lane(), end = share_end(); quad < end; quad += warp_size)
            runs(buffer)[quad] = empty_quad();
    }

    __device__ __forceinline__ void reset_cursors(u32 buffer) const {
        KILN_NO_UNROLL
        for (u32 tile = threadIdx.x; tile < sort_.map.tiles; tile += blockDim.x)
            cursors(buffer)[tile] = __ldg(&sort_.runs[tile].bits) + int(address_of(runs(buffer)));
    }

    __device__ __forceinline__ void measure(u32 buffer) const {
        if (batch_ != sort_.measured_batch) return;
        KILN_NO_UNROLL
        for (u32 tile = threadIdx.x; tile < sort_.map.tiles; tile += blockDim.x)
            atomicAdd(sort_.demand + tile,
                      u32(sort_.runs[tile].free_places() - RunCursor{cursors(buffer)[tile]}.free_places()));
    }

    /// Waits for the block to finish the batch first.
    __device__ __forceinline__ void start_copy([[maybe_unused]] u32 buffer, [[maybe_unused]] uint4* queued) const {
#if __CUDA_ARCH__ >= 900
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        __syncthreads();
        const u32 begin = share_begin(), end = share_end();
        if (lane() != 0 || begin >= end) return;
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;" ::"l"(
                         queued + begin),
                     "r"(address_of(runs(buffer) + begin)), "r"((end - begin) * quad_bytes)
                     : "memory");
#endif
    }

    const SortArguments& sort_;
    uint4* buffers_;
    u32 batch_ = 0;
};

} // namespace kiln::cuda
