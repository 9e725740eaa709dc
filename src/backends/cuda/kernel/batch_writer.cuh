#pragma once
// A block's batch in shared memory, and its way to the queue.

#include "backends/cuda/kernel/iterate.cuh"

namespace kiln::cuda {

__device__ __forceinline__ uint4 empty_quad() { return {no_record, no_record, no_record, no_record}; }

/// The tiles' cursors, followed by their runs. One batch fills the shared memory: a second, to fill while the first
/// is written, would halve the runs and cost more than it hides.
class BatchWriter {
public:
    /// The block must synchronise before it uses the cursors.
    __device__ BatchWriter(const SortArguments& sort, u32* shared)
        : sort_(sort), cursors_(reinterpret_cast<int*>(shared)) {
        reset_cursors(false);
        for (u32 quad = threadIdx.x; quad < sort_.batch_quads; quad += blockDim.x) runs()[quad] = empty_quad();
    }

    /// In shared memory. The cursors' offsets are such addresses too.
    __device__ u32 cursors_address() const { return address_of(cursors_); }
    __device__ bool has_written_all() const { return batch_ == sort_.batches_per_block; }

    /// Every thread of the block must call it. `meanwhile()` runs while none is adding samples.
    template <class Work> __device__ __forceinline__ void write(const Work& meanwhile) {
        uint4* queued = reinterpret_cast<uint4*>(sort_.queue) +
                        u64(blockIdx.x * sort_.batches_per_block + batch_) * sort_.batch_quads;
        __syncthreads();
        // Unrolling would take registers from the iteration loop.
        KILN_NO_UNROLL
        for (u32 quad = threadIdx.x; quad < sort_.batch_quads; quad += blockDim.x) {
            __stcs(queued + quad, runs()[quad]);
            runs()[quad] = empty_quad();
        }
        reset_cursors(batch_ == sort_.measured_batch);
        meanwhile();
        __syncthreads();
        ++batch_;
    }

private:
    static __device__ u32 address_of(const void* shared) { return u32(__cvta_generic_to_shared(shared)); }
    __device__ uint4* runs() const { return reinterpret_cast<uint4*>(cursors_) + cursor_quads(sort_.map.tiles); }

    __device__ __forceinline__ void reset_cursors(bool measures) const {
        KILN_NO_UNROLL
        for (u32 tile = threadIdx.x; tile < sort_.map.tiles; tile += blockDim.x) {
            const RunCursor empty{__ldg(&sort_.runs[tile].bits)};
            if (measures)
                atomicAdd(sort_.demand + tile, u32(empty.free_places() - RunCursor{cursors_[tile]}.free_places()));
            cursors_[tile] = empty.bits + int(address_of(runs()));
        }
    }

    const SortArguments& sort_;
    int* cursors_;
    u32 batch_ = 0;
};

} // namespace kiln::cuda
