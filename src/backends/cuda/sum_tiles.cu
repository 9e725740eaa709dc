// The second half of the tiled mode: a block sums one tile's queued records in shared memory, then adds the tile to
// the packed bins.

#include "backends/cuda/kernels.hpp"
#include "backends/cuda/queue_readers.cuh"

#include <algorithm>
#include <bit>

namespace kiln::cuda {
namespace {

/// Each thread keeps this many loads in flight.
constexpr u32 quads_ahead = 3;
/// Room for every colour code and one more, or for 16 copies of a palette of 256 colours.
constexpr u32 colour_table_words = colour_code_count + 16;
constexpr u32 table_words = colour_table_words + max_tiled_classes + 1;

/// A tile's bins in shared memory, one plane for each 32-bit word, since only 32-bit adds are native there.
template <class Bin> struct SharedTile {
    static constexpr int words = words_in<Bin, u32>;

    const SumArguments& arguments;
    u32 tile;
    IncrementTables tables; ///< Its colours start at the lane's own copy.
    u32* planes;
    u32 hot_index;

    __device__ RecordFormat<Bin> format() const { return {arguments.tiling.index_shift}; }
    __device__ u32 cells() const { return arguments.tiling.tiles.tile_cells; }
    __device__ u32 dummy() const { return cells() + lane(); }
    __device__ u32 stand_in() const { return dummy() + warp_size; }

    /// This is cells() or more for an unused place.
    __device__ u32 index_of(u32 record) const { return format().index(record); }
    __device__ u32& word(int plane, u32 index) const { return planes[plane * (cells() + spare_cells) + index]; }

    __device__ __forceinline__ void add_quad(uint4 quad) const {
        const u32 records[] = {quad.x, quad.y, quad.z, quad.w};
        if constexpr (Bin::channels == PlainBin::channels) {
            add(records);
        } else {
            // More weighted records at once would not fit in the registers.
            KILN_UNROLL
            for (const u32 record : records) add<1>({record});
        }
    }

    /// All the atomics are issued before any result is looked at, so that their latencies overlap.
    template <u32 count> __device__ __forceinline__ void add(const u32 (&records)[count]) const {
        BinIncrement<Bin> increment[count];
        u32 before[count][words], cleared = 0;
        KILN_UNROLL
        for (u32 i = 0; i < count; ++i) {
            const u32 colour_code =
                index_of(records[i]) < cells() ? format().colour_code(records[i]) : arguments.colours.black;
            increment[i] = increment_of<Bin>(tables, colour_code << arguments.colours.copy_bits,
                                             format().weight_class(records[i]));
        }
        KILN_UNROLL
        for (u32 i = 0; i < count; ++i) {
            const u32 index = index_of(records[i]), target = index == hot_index ? stand_in()
                                                             : index < cells()  ? index
                                                                                : dummy();
            KILN_UNROLL
            for (int plane = 0; plane < words; ++plane)
                before[i][plane] = atomicAdd(&word(plane, target), increment[i].template word<u32>(plane));
        }
        // No amount reaches a field's top bit, so only a carry can clear it.
        KILN_UNROLL
        for (u32 i = 0; i < count; ++i) {
            KILN_UNROLL
            for (int plane = 0; plane < words; ++plane)
                cleared |= before[i][plane] & ~(before[i][plane] + increment[i].template word<u32>(plane));
        }
        if ((cleared & carries_out<Bin>(~0U, ~0U)) == 0) return;
        KILN_UNROLL
        for (u32 i = 0; i < count; ++i) {
            if (index_of(records[i]) >= cells()) continue;
            KILN_UNROLL
            for (int plane = 0; plane < words; ++plane)
                settle_carries<Bin>(carries_out<Bin>(before[i][plane], increment[i].template word<u32>(plane)), plane,
                                    [&] { return totals_of(index_of(records[i])); });
        }
    }

    __device__ u64* totals_of(u32 index) const {
        return arguments.bins.totals + u64(arguments.tiling.tiles.cell_at(tile, index)) * Bin::channels;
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
        const u32 count = cells() * wide_words;
        u64* packed =
            static_cast<u64*>(arguments.bins.small) + u64(arguments.tiling.tiles.slot_at(tile, 0)) * wide_words;
        for (u32 first = threadIdx.x; first < count; first += in_flight * blockDim.x) {
            u64 added[in_flight], before[in_flight];
            KILN_UNROLL
            for (u32 i = 0; i < in_flight; ++i) {
                const u32 at = first + i * blockDim.x, index = at / wide_words, plane = at % wide_words * 2;
                added[i] = at < count ? word(plane, index) | u64(word(plane + 1, index)) << 32 : 0;
                before[i] = added[i] != 0 ? atomicAdd(packed + at, added[i]) : 0;
            }
            KILN_UNROLL
            for (u32 i = 0; i < in_flight; ++i) {
                const u32 at = first + i * blockDim.x;
                settle_carries<Bin>(carries_out<Bin>(before[i], added[i]), at % wide_words,
                                    [&] { return totals_of(at / wide_words); });
            }
        }
    }
};

/// The index that most of a warp's records have, or 0 if none is below `cells`.
__device__ __forceinline__ u32 commonest_index(u32 index, u32 cells) {
    constexpr u32 index_bits = 32 - colour_code_bits;
    const u32 votes = __popc(__match_any_sync(~0U, index));
    return warp_max(index < cells ? votes << index_bits | index : 0) & ((1U << index_bits) - 1);
}

template <class Bin, class Reader>
__global__ void __launch_bounds__(threads_per_processor, 1) sum_tiles(const __grid_constant__ SumArguments arguments) {
    const TileTask task = arguments.tasks[blockIdx.y];
    Reader reader(arguments, task);

    uint4 ahead[quads_ahead];
    KILN_UNROLL
    for (uint4& quad : ahead) quad = reader.next();

    u32 *colours = shared_words(), *weights = colours + colour_table_words;
    u32& hot_index = weights[max_tiled_classes];
    const auto [black, copy_bits] = arguments.colours;
    SharedTile<Bin> tile{arguments,
                         blockIdx.x * arguments.tiling.groups.tiles + task.group,
                         {colours + (lane() & ((1U << copy_bits) - 1)), weights},
                         colours + table_words};
    for (u32 i = threadIdx.x; i < (black + 1) << copy_bits; i += blockDim.x)
        colours[i] = i >> copy_bits == black ? 0 : arguments.bins.tables.colours[i >> copy_bits];
    if (threadIdx.x < max_tiled_classes)
        weights[threadIdx.x] = threadIdx.x < arguments.weight_classes ? arguments.bins.tables.weights[threadIdx.x] : 0;
    for (u32 i = threadIdx.x; i < (tile.cells() + spare_cells) * tile.words; i += blockDim.x) tile.planes[i] = 0;
    if (threadIdx.x < warp_size) {
        const u32 commonest = commonest_index(tile.index_of(ahead[0].x), tile.cells());
        if (lane() == 0) hot_index = commonest;
    }
    __syncthreads();
    tile.hot_index = hot_index;

    for (bool has_more = true; has_more;) {
        has_more = reader.has_more();
        KILN_UNROLL
        for (uint4& quad : ahead) {
            const uint4 arrived = quad;
            quad = reader.next();
            tile.add_quad(arrived);
        }
    }
    __syncthreads();
    if (threadIdx.x < warp_size) tile.add_stand_ins();
    tile.add_to_packed_bins();
}

} // namespace

const void* sum_kernel(bool weighted, bool has_two_levels) {
    if (has_two_levels)
        return reinterpret_cast<const void*>(weighted ? sum_tiles<WeightedBin, ChunkReader>
                                                      : sum_tiles<PlainBin, ChunkReader>);
    return reinterpret_cast<const void*>(weighted ? sum_tiles<WeightedBin, RunReader> : sum_tiles<PlainBin, RunReader>);
}

SharedColours shared_colours_for(u32 codes) {
    return {codes, u32(std::bit_width(std::min(colour_table_words / (codes + 1), warp_size))) - 1};
}

std::size_t sum_table_bytes() { return table_words * sizeof(u32); }

} // namespace kiln::cuda
