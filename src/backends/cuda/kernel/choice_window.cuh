#pragma once

#include "backends/cuda/kernel/arguments.hpp"

namespace kiln::cuda {

/// A group's choices for its next steps, in shared memory. The warp works them out together, two to a lane, so that a
/// step only has to read one. If the choice depends on the lane, through xaos or moving weights, the window holds the
/// draws.
template <class Evaluator> class ChoiceWindow {
public:
    /// The steps that one fill() covers, wherever it starts.
    static constexpr u32 steps = 2 * warp_size - 2;

    __device__ ChoiceWindow(const Evaluator& evaluator, u32* shared)
        : evaluator_(evaluator), words_(shared + threadIdx.x / warp_size * warp_size) {}

    /// Makes `first`, which counts from the start of the warm-up, the current step. The whole warp calls it.
    __device__ __forceinline__ void fill(const GroupDraws& draws, u32 first) {
        const u32 lane = threadIdx.x % warp_size;
        u32 two = draws.two(first / 2 + lane);
        if (Evaluator::chooses_alike()) two = evaluator_.choose(0, two << 16) | evaluator_.choose(0, two) << 16;
        __syncwarp();
        words_[lane] = two;
        __syncwarp();
        place_ = u32(__cvta_generic_to_shared(words_)) + u32(sizeof(u16)) * (first % 2);
        read_entry();
    }

    /// The address of the current step's entry, and that of a later step's.
    __device__ u32 place() const { return place_; }
    __device__ u32 place_after(u32 more_steps) const { return place_ + u32(sizeof(u16)) * more_steps; }

    __device__ __forceinline__ void advance() {
        place_ = place_after(1);
        read_entry();
    }

    /// The current step's xform for a walker at this row of the choice table.
    __device__ __forceinline__ u32 xform_for(u32 row) const {
        return Evaluator::chooses_alike() ? entry_ : evaluator_.choose(row, computed_once(entry_ << 16));
    }

private:
    // C++ cannot use a 32-bit address as it is.
    __device__ __forceinline__ void read_entry() {
        asm volatile("ld.shared.u16 %0, [%1];" : "=r"(entry_) : "r"(place_));
    }

    const Evaluator& evaluator_;
    u32* words_;
    u32 place_ = 0, entry_ = 0;
};

} // namespace kiln::cuda
