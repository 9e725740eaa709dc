#pragma once
// How walkers hand their samples to a mode.

#include "accumulation/bins.hpp"

namespace kiln::cpu {

/// The most walkers that step together.
inline constexpr u32 batch_capacity = 512;
/// Room after an array of walkers or samples for one whole vector.
inline constexpr u32 vector_slack = 16;

/// The samples of one step of a WalkerBatch.
struct SampleRun {
    alignas(64) u32 cells[batch_capacity + vector_slack];
    alignas(64) u32 codes[batch_capacity + vector_slack];  ///< From join_codes().
    alignas(64) u32 noises[batch_capacity + vector_slack]; ///< Filled only for an accumulator that `needs_noise`.
    u32 count;
};

/// The colour code and, above it, the weight class.
template <class Bits> KILN_HD Bits join_codes(Bits colour_code, Bits weight_class) {
    return colour_code | weight_class << int(colour_code_bits);
}
KILN_HD u32 colour_code_of(u32 codes) { return codes % colour_code_count; }
KILN_HD u32 weight_class_of(u32 codes) { return codes >> colour_code_bits; }

/// Takes one thread's samples into the histogram.
class ThreadAccumulator {
public:
    virtual void add(const SampleRun& run) = 0;

    bool needs_noise = false;

protected:
    ~ThreadAccumulator() = default;
};

} // namespace kiln::cpu
