#pragma once

#include "backends/cpu/samples.hpp"
#include "sampling/plan.hpp"

#include <functional>
#include <memory>

namespace kiln::cpu {

/// Up to batch_capacity orbits that step together and can be left between any two steps. None affects another.
class WalkerBatch {
public:
    virtual ~WalkerBatch() = default;

    /// Puts a walker at the start of each of these orbits.
    virtual void start(u64 first_orbit, u32 count) = 0;

    /// Returns how many samples went to the outlet. Without one, nothing is plotted.
    virtual u64 run(u32 steps, ThreadAccumulator* accumulator) = 0;
};

/// Makes flocks for the moments of one plan, which must outlive them.
using BatchFactory = std::function<std::unique_ptr<WalkerBatch>(const TimeSample&)>;

/// Scalar, in double precision: step() as it stands.
BatchFactory reference_batches(const SamplePlan& plan);

} // namespace kiln::cpu
