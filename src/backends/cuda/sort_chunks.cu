// The tiled mode's second sort, for pictures with too many tiles for one: a block takes a chunk of one group's records
// and writes it again, sorted by tile. It is a counting sort, so no run can overflow.

#include "backends/cuda/kernels.hpp"
#include "backends/cuda/queue_readers.cuh"

namespace kiln::cuda {
namespace {

constexpr u32 records_per_thread = chunk_quads_per_thread * records_per_quad;

/// Turns each tile's count into the place where its run starts, fills the runs up to whole quads, and records where
/// they are. One warp calls it. The entry after the last tile's receives the number of quads.
__device__ __forceinline__ void lay_out_runs(u32* counts, u32 tiles, u32* sorted, u32* runs) {
    u32 quads_before = 0;
    for (u32 tile = lane(); tile < round_up(tiles, warp_size); tile += warp_size) {
        const u32 count = tile < tiles ? counts[tile] : 0, quads = divide_up(count, records_per_quad);
        u32 end = quads;
        KILN_UNROLL
        for (u32 distance = 1; distance < warp_size; distance *= 2) {
            const u32 earlier = __shfl_up_sync(~0U, end, distance);
            if (lane() >= distance) end += earlier;
        }
        end += quads_before;
        quads_before = __shfl_sync(~0U, end, warp_size - 1);
        if (tile >= tiles) continue;
        counts[tile] = (end - quads) * records_per_quad;
        runs[tile] = (end - quads) | end << 16;
        if (quads != 0) reinterpret_cast<uint4*>(sorted)[end - 1] = empty_quad();
    }
    if (lane() == 0) counts[tiles] = quads_before;
}

template <class Bin>
__global__ void __launch_bounds__(threads_per_processor, 1)
    sort_chunks(const __grid_constant__ SumArguments arguments) {
    const TileTask task = arguments.tasks[blockIdx.y];
    const ChunkQueue& queue = arguments.chunks;
    if (blockIdx.x >= chunks_in(task, queue)) return;
    const TileMap& map = arguments.tiling.within_group;
    const RecordFormat<Bin> format{arguments.tiling.index_shift};
    const u32 chunk = task.first_chunk + blockIdx.x;

    RunReader reader(arguments, task, blockIdx.x * queue.chunk_quads);
    alignas(quad_bytes) u32 records[records_per_thread];
    KILN_UNROLL
    for (u32 quad = 0; quad < chunk_quads_per_thread; ++quad) reinterpret_cast<uint4*>(records)[quad] = reader.next();

    u32 *const sorted = shared_words(), *const counts = sorted + queue.stride * records_per_quad;
    for (u32 tile = threadIdx.x; tile < map.tiles; tile += blockDim.x) counts[tile] = 0;
    __syncthreads();

    // Each record's tile and, in the high half, its place in that tile's run.
    u32 places[records_per_thread];
    KILN_UNROLL
    for (u32 i = 0; i < records_per_thread; ++i) {
        if (records[i] == no_record) continue;
        const u32 index = format.index(records[i]), tile = map.tile_of(index);
        records[i] = format.with_index(records[i], map.index_of(index));
        places[i] = atomicAdd(counts + tile, 1) << 16 | tile;
    }
    __syncthreads();
    if (threadIdx.x < warp_size) lay_out_runs(counts, map.tiles, sorted, queue.runs + chunk * map.tiles);
    __syncthreads();
    KILN_UNROLL
    for (u32 i = 0; i < records_per_thread; ++i)
        if (records[i] != no_record) sorted[counts[places[i] & 0xffffU] + (places[i] >> 16)] = records[i];
    __syncthreads();

    uint4* const written = reinterpret_cast<uint4*>(queue.records) + u64(chunk) * queue.stride;
    for (u32 quad = threadIdx.x; quad < counts[map.tiles]; quad += blockDim.x)
        __stcs(written + quad, reinterpret_cast<const uint4*>(sorted)[quad]);
}

} // namespace

const void* chunk_sort_kernel(bool weighted) {
    return reinterpret_cast<const void*>(weighted ? sort_chunks<WeightedBin> : sort_chunks<PlainBin>);
}

} // namespace kiln::cuda
