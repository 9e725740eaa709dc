#pragma once

#include "backends/cuda/kernel/arguments.hpp"

namespace kiln::cuda {

/// A group's choices for its next steps, in shared memory. The warp works them out together, two to a lane, so that a
/// step only has to read one. If the choice depends on the lane, through xaos or motion, the window holds the draws.
template <class Evaluator> class ChoiceWindow {
public:
    /// The steps that one fill() covers, wherever it starts.
    static constexpr u32 steps = 2 * warp_size - 2;

    __device__ ChoiceWindow(const Evaluator& evaluator, u32* shared)
        : evaluator_(evaluator), words_(shared + threadIdx.x / warp_size * warp_size) {}

    /// The whole warp calls it. `first` counts from the start of the warm-up, and `counted` is the same step as the
    /// lane counts it.
    __device__ __forceinline__ void fill(const GroupDraws& draws, u32 first, int counted) {
        const u32 lane = threadIdx.x % warp_size;
        u32 two = draws.two(first / 2 + lane);
        if (Evaluator::chooses_alike()) two = evaluator_.choose(0, two << 16) | evaluator_.choose(0, two) << 16;
        __syncwarp();
        words_[lane] = two;
        __syncwarp();
        origin_ = u32(__cvta_generic_to_shared(words_)) + u32(sizeof(u16)) * (first % 2 - u32(counted));
    }

    __device__ __forceinline__ u32 entry_at(int step) const {
        u32 entry = 0;
        // C++ cannot use a 32-bit address as it is.
        asm volatile("ld.shared.u16 %0, [%1];" : "=r"(entry) : "r"(origin_ + u32(sizeof(u16)) * u32(step)));
        return entry;
    }

    __device__ __forceinline__ u32 xform_of(u32 entry, u32 row) const {
        return Evaluator::chooses_alike() ? entry : evaluator_.choose(row, computed_once(entry << 16));
    }

private:
    const Evaluator& evaluator_;
    u32* words_;
    u32 origin_ = 0; ///< The address that step 0 would have.
};

} // namespace kiln::cuda
