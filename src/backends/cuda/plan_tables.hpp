#pragma once

#include "backends/cuda/kernel/arguments.hpp"
#include "backends/cuda/resources.hpp"
#include "sampling/plan.hpp"

namespace kiln::cuda {

/// A plan's tables in the GPU's memory.
class PlanTables {
public:
    /// Fills in the arguments' settings, program, moments, values and amount tables.
    void upload(const SamplePlan& plan, cudaStream_t stream, IterateArguments& arguments);

private:
    template <class Real> void upload_numbers(const SamplePlan& plan, cudaStream_t stream, IterateArguments& arguments);

    DeviceBuffer<std::byte> values_, settings_;
    DeviceBuffer<u64> first_orbits_;
    DeviceBuffer<XformLayout> layouts_;
    DeviceBuffer<Operation> operations_;
    DeviceBuffer<u32> choices_, classes_, colours_, weights_;
};

} // namespace kiln::cuda
