#pragma once
// The first half of the tiled mode: a block sorts its samples by tile into a batch in shared memory, with one atomic
// and one store each, and writes whole batches to the queue.

#include "backends/cuda/kernel/batch_writer.cuh"
#include "backends/cuda/kernel/hot_cell_cache.cuh"

namespace kiln::cuda {

template <class Bin, HotCells hot_cells> class Tiled {
public:
    __device__ Tiled(const IterateArguments& arguments, u32* shared)
        : sort_(arguments.sort), bins_(arguments.bins), cache_(shared),
          writer_(sort_, shared + (caches_hot_cells ? cache_words<Bin> : 0)) {
        if constexpr (caches_hot_cells) cache_.clear();
        hold_in_registers(arguments, map_.negated_tiles, map_.multiplier, map_.shift, cursors_address_, claim_);
        if constexpr (has_hot_cells) hold_in_registers(arguments, hot_cell_);
    }

    __device__ u32 room() const { return room_; }

    __device__ __forceinline__ void add(const Sample& sample) {
        if (has_hot_cells && sample.cell == hot_cell_) {
            const auto increment =
                increment_of<Bin>(bins_.tables, computed_once(sample.colour_code), sample.weight_class);
            KILN_UNROLL
            for (int word = 0; word < words; ++word) hot_[word] += increment.template word<u32>(word);
            return;
        }
        const u32 index = map_.index_of(sample.cell), tile = map_.tile_of(sample.cell);
        const u32 cursor_address = cursors_address_ + tile * u32(sizeof(RunCursor));
        const RunCursor cursor{shared_add(cursor_address, claim_)};
        if (!store_if_free(cursor, RecordFormat<Bin>{sort_.index_shift}.make(index, sample))) [[unlikely]] {
            if (cursor.free_places() < RunCursor::min_free) shared_add(cursor_address, -RunCursor::claim);
            if (!caches_hot_cells || !cache_.add(sample, bins_.tables)) add_to_totals(sample);
            if (tracks_hot_cell && overflows_++ == 0) first_overflow_ = sample.cell;
        }
    }

    __device__ __forceinline__ void took(u32 steps) {
        room_ -= steps;
        if (room_ == 0) write_batch();
    }

    /// The summing reads every batch, so a block that ran out of work still writes its empty ones.
    __device__ __forceinline__ void finish() {
        while (!writer_.has_written_all()) write_batch();
    }

private:
    static constexpr bool has_hot_cells = hot_cells != HotCells::absent,
                          tracks_hot_cell = hot_cells == HotCells::tracked;
    static constexpr bool caches_hot_cells = has_hot_cells && cache_words<Bin> != 0;
    static constexpr int words = words_in<Bin, u32>;

    // C++ cannot use a 32-bit address as it is, and would branch around the store.
    static __device__ __forceinline__ int shared_add(u32 address, int amount) {
        int before = 0;
        asm volatile("atom.shared.add.u32 %0, [%1], %2;" : "=r"(before) : "r"(address), "r"(amount));
        return before;
    }

    static __device__ __forceinline__ bool store_if_free(RunCursor cursor, u32 record) {
        u32 stored = 0;
        asm volatile(
            "{ .reg .pred free; setp.ge.s32 free, %3, %4; @free st.shared.u32 [%1], %2; selp.u32 %0, 1, 0, free; }"
            : "=r"(stored)
            : "r"(cursor.byte_offset()), "r"(record), "r"(cursor.bits), "n"(1 << RunCursor::offset_bits));
        return stored != 0;
    }

    /// Runs fill up at the end of a batch, when the whole block waits for its last warps: so this path goes straight to
    /// the totals, where it need not wait for a packed bin's old value.
    __device__ __forceinline__ void add_to_totals(const Sample& sample) const {
        const auto increment = increment_of<Bin>(bins_.tables, computed_once(sample.colour_code), sample.weight_class);
        KILN_UNROLL
        for (int channel = 0; channel < Bin::channels; ++channel)
            atomicAdd(bins_.totals + u64(sample.cell) * Bin::channels + channel, u64(increment.of[channel]));
    }

    /// A hot cell overflows its run early in a batch, and the others only at its end, so each thread votes for its
    /// first.
    __device__ __forceinline__ u32 next_hot_cell() {
        constexpr u32 min_votes = 3;
        const u32 voters = __ballot_sync(~0U, overflows_ != 0);
        const u32 votes = __popc(__match_any_sync(~0U, first_overflow_) & voters);
        const u32 best = warp_max(votes * warp_size + lane());
        const u32 winner = __shfl_sync(~0U, first_overflow_, int(best % warp_size));
        const u32 hits =
            warp_sum(field_of<Bin>(hot_[channel::count / fields_in<Bin, u32>], channel::count % fields_in<Bin, u32>));
        const u32 missed = warp_sum(overflows_) * (best / warp_size);
        overflows_ = 0;
        return best / warp_size >= min_votes && missed > hits * __popc(voters) ? winner : hot_cell_;
    }

    /// Lanes 2n and 2n + 1 add the warp's sum of channel n.
    __device__ __forceinline__ void add_hot_cell() {
        u32 mine = 0;
        KILN_UNROLL
        for (int channel = 0; channel < Bin::channels; ++channel) {
            // A weighted sum can pass 32 bits over a warp, so its two halves are summed apart.
            const u32 field = field_of<Bin>(hot_[channel / fields_in<Bin, u32>], channel % fields_in<Bin, u32>);
            KILN_UNROLL
            for (int half = 0; half < Bin::field_bits / 16; ++half) {
                const u32 sum = warp_sum(field >> (16 * half) & 0xffffU);
                if (lane() == u32(2 * channel + half)) mine = sum;
            }
        }

        if (mine != 0)
            atomicAdd(bins_.totals + u64(tracks_hot_cell ? hot_cell_ : sort_.hot_cell) * Bin::channels + lane() / 2,
                      u64(mine) << (lane() % 2 * 16));
        KILN_UNROLL
        for (u32& word : hot_) word = 0;
    }

    __device__ __forceinline__ void write_batch() {
        if constexpr (tracks_hot_cell) {
            const u32 next = next_hot_cell();
            if (hot_cell_ != no_cell) add_hot_cell();
            hot_cell_ = next;
        } else if (has_hot_cells && sort_.hot_cell != no_cell) {
            add_hot_cell();
        }
        writer_.write([&] {
            if constexpr (caches_hot_cells) cache_.empty_into(bins_.totals);
        });
        room_ = sort_.batch_steps;
    }

    const SortArguments& sort_;
    const Bins& bins_;
    HotCellCache cache_;
    BatchWriter writer_;
    TileMap map_ = sort_.map;
    u32 hot_cell_ = sort_.hot_cell, cursors_address_ = writer_.cursors_address(), room_ = sort_.batch_steps;
    int claim_ = RunCursor::claim;
    u32 hot_[words] = {};
    u32 overflows_ = 0, first_overflow_ = no_cell;
};

} // namespace kiln::cuda
