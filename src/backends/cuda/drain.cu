// Adds to the wide totals: each mode's small bins, or totals made elsewhere.

#include "backends/cuda/kernel/iterate.cuh"
#include "backends/cuda/kernels.hpp"

namespace kiln::cuda {
namespace {

template <class Bin, Mode mode> __global__ void drain_bins(const DrainArguments arguments) {
    u64 held = 0;
    for (u64 next = blockIdx.x * blockDim.x + threadIdx.x; next < arguments.cells; next += gridDim.x * blockDim.x) {
        const auto cell = u32(next);
        if constexpr (mode == Mode::atomic)
            FloatBins<Bin>{arguments.bins}.drain(cell, arguments.min_count);
        else
            PackedAccumulator<Bin>{arguments.bins}.drain(mode == Mode::tiled ? arguments.map.slot_of(cell) : cell,
                                                         cell);
        if (arguments.held) held += arguments.bins.totals[next * Bin::channels + channel::count];
    }
    if (arguments.held) add_by_warp(arguments.held, held);
}

__global__ void add_totals(const AddArguments arguments) {
    const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < arguments.count) arguments.totals[index] += arguments.added[index];
}

template <Mode mode> const void* kernel_for(bool weighted) {
    return reinterpret_cast<const void*>(weighted ? drain_bins<WeightedBin, mode> : drain_bins<PlainBin, mode>);
}

} // namespace

const void* add_kernel() { return reinterpret_cast<const void*>(add_totals); }

const void* drain_kernel(Mode mode, bool weighted) {
    if (has_float_bins(mode)) return kernel_for<Mode::atomic>(weighted);
    return mode == Mode::tiled ? kernel_for<Mode::tiled>(weighted) : kernel_for<Mode::packed>(weighted);
}

} // namespace kiln::cuda
