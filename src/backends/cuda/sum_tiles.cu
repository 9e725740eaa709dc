// The second half of the tiled mode: a block sums one tile's queued records in shared memory, then adds the tile to
// the packed bins.

#include "backends/cuda/kernel/batch_writer.cuh"
#include "backends/cuda/kernels.hpp"

namespace kiln::cuda {
namespace {

/// Each thread keeps this many loads in flight.
constexpr u32 quads_ahead = 3;
constexpr u32 table_words = colour_code_count + max_tiled_classes + 1;

/// One thread's share of a task's quads, loaded ahead of their use.
class QuadReader {
public:
    __device__ QuadReader(const SumArguments& arguments, const TileTask& task)
        : quads_(reinterpret_cast<const uint4*>(arguments.queue) + u64(task.first_batch) * arguments.batch_quads +
                 task.first_quad),
          run_(task.quads), end_(task.batches * arguments.batch_quads), in_run_(threadIdx.x % run_),
          offset_(threadIdx.x / run_ * arguments.batch_quads + in_run_), run_stride_(threads_per_processor % run_),
          stride_(threads_per_processor / run_ * arguments.batch_quads + run_stride_),
          gap_(arguments.batch_quads - run_) {}

    __device__ uint4 next() {
        const uint4 quad = offset_ < end_ ? __ldg(quads_ + offset_) : empty_quad();
        offset_ += stride_;
        in_run_ += run_stride_;
        if (in_run_ >= run_) {
            in_run_ -= run_;
            offset_ += gap_;
        }
        return quad;
    }

private:
    const uint4* quads_;
    u32 run_, end_, in_run_, offset_, run_stride_, stride_, gap_;
};

/// A tile's bins in shared memory, one plane for each 32-bit word, since only 32-bit adds are native there.
template <class Bin> struct SharedTile {
    static constexpr int words = words_in<Bin, u32>;

    const SumArguments& arguments;
    u32 tile;
    IncrementTables tables;
    u32* planes;
    u32 hot_index;

    __device__ u32 dummy() const { return arguments.map.tile_cells + lane(); }
    __device__ u32 stand_in() const { return dummy() + warp_size; }

    __device__ u32& word(int plane, u32 index) const {
        return planes[plane * (arguments.map.tile_cells + spare_cells) + index];
    }

    /// All the atomics are issued before any result is looked at, so that their latencies overlap.
    __device__ __forceinline__ void add(uint4 quad) const {
        const TileRecord<Bin> records[] = {{quad.x}, {quad.y}, {quad.z}, {quad.w}};

        BinIncrement<Bin> increment[records_per_quad];
        u32 carries[records_per_quad][words], any_carry = 0;
        KILN_UNROLL
        for (u32 i = 0; i < records_per_quad; ++i)
            increment[i] = increment_of<Bin>(tables, records[i].colour_code(), records[i].weight_class());
        KILN_UNROLL
        for (u32 i = 0; i < records_per_quad; ++i) {
            KILN_UNROLL
            for (int plane = 0; plane < words; ++plane)
                carries[i][plane] = atomicAdd(
                    &word(plane, records[i].index() == hot_index ? stand_in() : ::min(records[i].index(), dummy())),
                    increment[i].template word<u32>(plane));
        }
        KILN_UNROLL
        for (u32 i = 0; i < records_per_quad; ++i) {
            KILN_UNROLL
            for (int plane = 0; plane < words; ++plane) {
                carries[i][plane] = carries_out<Bin>(carries[i][plane], increment[i].template word<u32>(plane));
                any_carry |= carries[i][plane];
            }
        }
        if (any_carry == 0) return;
        KILN_UNROLL
        for (u32 i = 0; i < records_per_quad; ++i) {
            if (records[i].index() >= arguments.map.tile_cells) continue;
            KILN_UNROLL
            for (int plane = 0; plane < words; ++plane)
                settle_carries<Bin>(carries[i][plane], plane, [&] { return totals_of(records[i].index()); });
        }
    }

    __device__ u64* totals_of(u32 index) const {
        return arguments.bins.totals + u64(arguments.map.cell_at(tile, index)) * Bin::channels;
    }

    /// Adds the hot cell's stand-ins to its totals. One warp calls it.
    __device__ __forceinline__ void add_stand_ins() const {
        KILN_UNROLL
        for (int channel = 0; channel < Bin::channels; ++channel)
            add_by_warp(totals_of(hot_index) + channel,
                        field_of<Bin>(word(channel / fields_in<Bin, u32>, stand_in()), channel % fields_in<Bin, u32>));
    }

    __device__ __forceinline__ void add_to_packed_bins() const {
        constexpr u32 in_flight = 4;
        constexpr int wide_words = words_in<Bin, u64>;
        const u32 count = arguments.map.tile_cells * wide_words;
        u64* packed = static_cast<u64*>(arguments.bins.small) + u64(arguments.map.slot_at(tile, 0)) * wide_words;
        for (u32 first = threadIdx.x; first < count; first += in_flight * threads_per_processor) {
            u64 added[in_flight], before[in_flight];
            KILN_UNROLL
            for (u32 i = 0; i < in_flight; ++i) {
                const u32 at = first + i * threads_per_processor, index = at / wide_words, plane = at % wide_words * 2;
                added[i] = at < count ? word(plane, index) | u64(word(plane + 1, index)) << 32 : 0;
                before[i] = added[i] != 0 ? atomicAdd(packed + at, added[i]) : 0;
            }
            KILN_UNROLL
            for (u32 i = 0; i < in_flight; ++i) {
                const u32 at = first + i * threads_per_processor;
                settle_carries<Bin>(carries_out<Bin>(before[i], added[i]), at % wide_words,
                                    [&] { return totals_of(at / wide_words); });
            }
        }
    }
};

/// The index that most of a warp's records have, or 0 if they are all unused.
template <class Bin> __device__ __forceinline__ u32 commonest_index(TileRecord<Bin> record) {
    const u32 votes = __popc(__match_any_sync(~0U, record.index()));
    u32 best = record.bits == no_record ? 0 : votes * TileRecord<Bin>::max_cells + record.index();
    KILN_UNROLL
    for (u32 distance = warp_size / 2; distance > 0; distance /= 2)
        best = ::max(best, __shfl_xor_sync(~0U, best, distance));
    return best % TileRecord<Bin>::max_cells;
}

template <class Bin>
__global__ void __launch_bounds__(threads_per_processor, 1) sum_tiles(const __grid_constant__ SumArguments arguments) {
    const TileTask task = arguments.tasks[blockIdx.x];
    QuadReader reader(arguments, task);

    uint4 ahead[quads_ahead];
    KILN_UNROLL
    for (uint4& quad : ahead) quad = reader.next();

    u32 *colours = shared_words(), *weights = colours + colour_code_count;
    u32& hot_index = weights[max_tiled_classes];
    SharedTile<Bin> tile{arguments, task.tile, {colours, weights}, colours + table_words};
    for (u32 i = threadIdx.x; i < colour_code_count; i += threads_per_processor)
        colours[i] = arguments.bins.tables.colours[i];
    if (threadIdx.x < max_tiled_classes)
        weights[threadIdx.x] = threadIdx.x < arguments.weight_classes ? arguments.bins.tables.weights[threadIdx.x] : 0;
    for (u32 i = threadIdx.x; i < (arguments.map.tile_cells + spare_cells) * tile.words; i += threads_per_processor)
        tile.planes[i] = 0;
    if (threadIdx.x < warp_size) {
        const u32 commonest = commonest_index(TileRecord<Bin>{ahead[0].x});
        if (lane() == 0) hot_index = commonest;
    }
    __syncthreads();
    tile.hot_index = hot_index;

    for (u32 done = 0; done < task.batches * task.quads; done += quads_ahead * threads_per_processor) {
        KILN_UNROLL
        for (uint4& quad : ahead) {
            const uint4 arrived = quad;
            quad = reader.next();
            tile.add(arrived);
        }
    }
    __syncthreads();
    if (threadIdx.x < warp_size) tile.add_stand_ins();
    tile.add_to_packed_bins();
}

} // namespace

const void* sum_kernel(bool weighted) {
    return reinterpret_cast<const void*>(weighted ? sum_tiles<WeightedBin> : sum_tiles<PlainBin>);
}

std::size_t sum_table_bytes() { return table_words * sizeof(u32); }

} // namespace kiln::cuda
