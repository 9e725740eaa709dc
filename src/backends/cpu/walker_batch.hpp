#pragma once

#include "backends/cpu/samples.hpp"
#include "sampling/plan_part.hpp"

#include <functional>
#include <memory>

namespace kiln::cpu {

/// Up to batch_capacity orbits that step together and can be left between any two steps. None affects another.
class WalkerBatch {
public:
    virtual ~WalkerBatch() = default;

    /// Puts a walker at the start of each of these orbits.
    virtual void start(u64 first_orbit, u32 count) = 0;

    /// Returns how many samples went to the accumulator. Without one, nothing is plotted.
    virtual u64 run(u32 steps, ThreadAccumulator* accumulator) = 0;
};

/// Makes a batch for one of a part's time samples. The part's plan must outlive the batch.
using BatchFactory = std::function<std::unique_ptr<WalkerBatch>(const PlanPart&, const TimeSample&)>;

/// A batch that calls step() for one walker at a time, in double precision.
std::unique_ptr<WalkerBatch> make_reference_batch(const PlanPart& part, const TimeSample& time_sample);

} // namespace kiln::cpu
