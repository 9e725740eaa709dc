#pragma once

#include "backends/cuda/kernel/arguments.hpp"

namespace kiln::cuda {

/// Where a thread's walker or pair waits between launches. The same word of neighbouring threads lies together, and
/// only the words that the flame uses are moved, so that a short launch is not spent on this.
template <class Evaluator> class SavedWalker {
public:
    using Real = typename Evaluator::Real;

    __device__ SavedWalker(const Evaluator& evaluator, void* all, u32 walker_slot)
        : evaluator_(evaluator),
          words_(reinterpret_cast<u32*>(static_cast<Pair<Real>*>(all) + walker_slot * blockDim.x) + threadIdx.x) {}

    __device__ __forceinline__ void load(Pair<Real>& pair) const {
        for_each_word(pair, [](u32& word, const u32& saved) { word = saved; });
    }
    __device__ __forceinline__ void store(Pair<Real>& pair) const {
        for_each_word(pair, [](const u32& word, u32& saved) { saved = word; });
    }

private:
    template <class Move> __device__ __forceinline__ void for_each_word(Pair<Real>& pair, const Move& move) const {
        u32* next = words_;
        const auto visit = [&]<class T>(T& value) {
            struct Words {
                u32 of[sizeof(T) / 4];
            };
            auto words = __builtin_bit_cast(Words, value);
            KILN_UNROLL
            for (u32& word : words.of) {
                move(word, *next);
                next += blockDim.x;
            }
            value = __builtin_bit_cast(T, words);
        };
        for_each_number<Evaluator::is_basic>(evaluator_.features(), visit, pair.active.point);
        visit(pair.active.stream);
        visit(pair.active.row);
        if (evaluator_.is_paired()) {
            for_each_number<Evaluator::is_basic>(evaluator_.features(), visit, pair.resting);
            visit(pair.resting_row);
        }
        KILN_UNROLL
        for (u32 index = 0; index != Evaluator::memory_bound; ++index) {
            if (index >= evaluator_.features().memory_size) continue;
            visit(pair.active.memory[index]);
            if (evaluator_.is_paired()) visit(pair.resting_memory[index]);
        }
    }

    const Evaluator& evaluator_;
    u32* words_;
};

} // namespace kiln::cuda
