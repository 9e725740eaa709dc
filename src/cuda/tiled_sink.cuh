#pragma once
// The first half of the tiled mode: a block sorts its samples by tile into a batch in shared memory, with one atomic
// and one store each, and writes whole batches to the queue.

#include "cuda/iterate.cuh"

namespace kiln::cuda {

__device__ __forceinline__ uint4 empty_quad() { return {no_record, no_record, no_record, no_record}; }

template <class Bin> class TiledSink {
public:
    __device__ TiledSink(const IterateArguments& arguments, u32* shared)
        : sort_(arguments.sort), bins_(arguments.bins), cursors_(reinterpret_cast<int*>(shared)),
          records_(shared + cursor_quads(sort_.map.tiles) * records_per_quad), room_(sort_.batch_steps) {
        hold_in_registers(arguments, map_.negated_tiles, map_.multiplier, map_.shift, hot_cell_, cursors_address_,
                          records_address_, claim_);
        for (u32 tile = threadIdx.x; tile < sort_.map.tiles; tile += blockDim.x) cursors_[tile] = sort_.runs[tile].bits;
        for (u32 quad = threadIdx.x; quad < sort_.batch_quads; quad += blockDim.x) quads()[quad] = empty_quad();
    }

    __device__ u32 room() const { return room_; }

    __device__ __forceinline__ void add(const Sample& sample) {
        if (sample.cell == hot_cell_) {
            const auto amounts = amounts_of<Bin>(bins_.tables, computed_once(sample.colour_code), sample.weight_class);
            KILN_UNROLL
            for (int word = 0; word < words; ++word) hot_[word] += amounts.template word<u32>(word);
            return;
        }
        const u32 index = map_.index_of(sample.cell), tile = map_.tile_of(sample.cell);
        RunCursor cursor{};
        asm volatile("atom.shared.add.u32 %0, [%1], %2;"
                     : "=r"(cursor.bits)
                     : "r"(cursors_address_ + tile * 4), "r"(claim_));
        asm volatile("{ .reg .pred fits; setp.ge.s32 fits, %2, %3; @fits st.shared.u32 [%0], %1; }" ::"r"(
                         records_address_ + cursor.byte_offset()),
                     "r"(TileRecord<Bin>::make(index, sample).bits), "r"(cursor.bits),
                     "n"(1 << RunCursor::offset_bits));
        if (cursor.bits < 1 << RunCursor::offset_bits) [[unlikely]] {
            if (cursor.free_places() < RunCursor::least_free) atomicSub(cursors_ + tile, RunCursor::claim);
            PackedAccumulator<Bin>{bins_}.add_at(sort_.map.slot_at(tile, index),
                                                 {sample.cell, computed_once(sample.colour_code), sample.weight_class});
        }
    }

    __device__ __forceinline__ void took(u32 steps) {
        room_ -= steps;
        if (room_ == 0) write_batch();
    }

    /// The summing reads every batch, so a block that ran out of work still writes its empty ones.
    __device__ __forceinline__ void finish() {
        while (batch_ < sort_.batches_per_block) write_batch();
    }

private:
    static constexpr int words = words_in<Bin, u32>;

    __device__ uint4* quads() const { return reinterpret_cast<uint4*>(records_); }

    /// Lane n adds the warp's sum of channel n.
    __device__ __forceinline__ void add_hot_cell() {
        u32 mine = 0;
        KILN_UNROLL
        for (int channel = 0; channel < Bin::channels; ++channel) {
            // A weighted sum can pass 32 bits over a warp, so its two halves are summed apart.
            const u32 field = field_of<Bin>(hot_[channel / fields_in<Bin, u32>], channel % fields_in<Bin, u32>);
            KILN_UNROLL
            for (int half = 0; half < Bin::field_bits / 16; ++half) {
                const u32 sum = warp_sum(field >> (16 * half) & 0xffffU);
                if (threadIdx.x % warp_size == u32(2 * channel + half)) mine = sum;
            }
        }
        const u32 lane = threadIdx.x % warp_size;
        if (mine != 0)
            atomicAdd(bins_.totals + u64(sort_.hot_cell) * Bin::channels + lane / 2, u64(mine) << (lane % 2 * 16));
        KILN_UNROLL
        for (u32& word : hot_) word = 0;
    }

    __device__ __forceinline__ void write_batch() {
        if (sort_.hot_cell != no_cell) add_hot_cell();
        __syncthreads();
        uint4* queued = reinterpret_cast<uint4*>(sort_.queue) +
                        u64(blockIdx.x * sort_.batches_per_block + batch_) * sort_.batch_quads;
        for (u32 tile = threadIdx.x; tile < sort_.map.tiles; tile += blockDim.x) {
            const RunCursor empty{__ldg(&sort_.runs[tile].bits)};
            if (batch_ == sort_.measured_batch)
                atomicAdd(sort_.demand + tile, u32(empty.free_places() - RunCursor{cursors_[tile]}.free_places()));
            cursors_[tile] = empty.bits;
        }
        _Pragma("unroll 4") for (u32 quad = threadIdx.x; quad < sort_.batch_quads; quad += blockDim.x) {
            __stcs(queued + quad, quads()[quad]);
            quads()[quad] = empty_quad();
        }
        __syncthreads();
        ++batch_;
        room_ = sort_.batch_steps;
    }

    const SortArguments& sort_;
    const Bins& bins_;
    TileMap map_ = sort_.map;
    u32 hot_cell_ = sort_.hot_cell;
    int* cursors_;
    u32* records_;
    // As 32-bit addresses, which C++ pointers cannot be held as.
    u32 cursors_address_ = u32(__cvta_generic_to_shared(cursors_)),
        records_address_ = u32(__cvta_generic_to_shared(records_));
    int claim_ = RunCursor::claim;
    u32 room_, batch_ = 0;
    u32 hot_[words] = {};
};

} // namespace kiln::cuda
