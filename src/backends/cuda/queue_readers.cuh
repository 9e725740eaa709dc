#pragma once
// How the threads of a block read a task's records, a quad at a time. Past the end they get empty quads.

#include "backends/cuda/kernel/batch_writer.cuh"

namespace kiln::cuda {

/// Reads a task's runs in the first queue as if they lay end to end. Neighbouring threads get neighbouring quads.
class RunReader {
public:
    __device__ RunReader(const SumArguments& arguments, const TileTask& task, u32 first_quad = 0)
        : quads_(reinterpret_cast<const uint4*>(arguments.queue) + u64(task.first_batch) * arguments.batch_quads +
                 task.first_quad),
          run_(task.quads), end_(task.batches * arguments.batch_quads), in_run_((first_quad + threadIdx.x) % run_),
          offset_((first_quad + threadIdx.x) / run_ * arguments.batch_quads + in_run_), run_stride_(blockDim.x % run_),
          stride_(blockDim.x / run_ * arguments.batch_quads + run_stride_), gap_(arguments.batch_quads - run_) {}

    __device__ bool has_more() const { return offset_ < end_; }

    __device__ uint4 next() {
        const uint4 quad = has_more() ? __ldg(quads_ + offset_) : empty_quad();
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

__device__ __forceinline__ u32 chunks_in(const TileTask& task, const ChunkQueue& queue) {
    return divide_up(task.batches * task.quads, queue.chunk_quads);
}

/// Reads tile blockIdx.x's runs in a task's chunks. A few neighbouring threads share each run.
class ChunkReader {
public:
    __device__ ChunkReader(const SumArguments& arguments, const TileTask& task)
        : arguments_(arguments), chunk_(task.first_chunk + threadIdx.x / threads_per_run),
          end_chunk_(task.first_chunk + chunks_in(task, arguments.chunks)), next_run_(run_in_chunk()) {}

    __device__ bool has_more() const { return at_ < end_ || chunk_ < end_chunk_; }

    __device__ uint4 next() {
        if (at_ >= end_ && chunk_ < end_chunk_) {
            // A thread goes as far into the next run as it went past the last, so that no lane idles at a run's end.
            const u32 base = chunk_ * arguments_.chunks.stride;
            at_ += base + (next_run_ & 0xffffU) - end_;
            end_ = base + (next_run_ >> 16);
            chunk_ += blockDim.x / threads_per_run;
            next_run_ = run_in_chunk();
        }
        if (at_ >= end_) return empty_quad();
        at_ += threads_per_run;
        return __ldg(reinterpret_cast<const uint4*>(arguments_.chunks.records) + (at_ - threads_per_run));
    }

private:
    static constexpr u32 threads_per_run = 8;

    __device__ u32 run_in_chunk() const {
        return chunk_ < end_chunk_ ? __ldg(arguments_.chunks.runs + chunk_ * gridDim.x + blockIdx.x) : 0;
    }

    const SumArguments& arguments_;
    u32 chunk_, end_chunk_, next_run_;
    u32 at_ = threadIdx.x % threads_per_run, end_ = 0;
};

} // namespace kiln::cuda
