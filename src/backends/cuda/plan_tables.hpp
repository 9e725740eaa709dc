#pragma once

#include "backends/cuda/kernel/arguments.hpp"
#include "backends/cuda/resources.hpp"
#include "sampling/plan_part.hpp"

namespace kiln::cuda {

/// A plan's tables in the GPU's memory.
class PlanTables {
public:
    /// Fills in the arguments' settings, time samples, values and tables. It does nothing if it last did so for the
    /// same
    /// plan and strip, so the arguments must be kept from call to call.
    void upload(const PlanPart& part, cudaStream_t stream, IterateArguments& arguments);

private:
    template <class Real> void upload_numbers(const PlanPart& part, cudaStream_t stream, IterateArguments& arguments);
    const Table* upload_variation_tables(const VariationTables& tables, cudaStream_t stream);

    PlanPart uploaded_;
    DeviceBuffer<std::byte> values_, settings_;
    DeviceBuffer<u64> first_orbits_;
    DeviceBuffer<XformLayout> layouts_;
    DeviceBuffer<Operation> operations_;
    std::vector<SharedTable> variation_tables_; ///< The tables that the next two buffers hold.
    DeviceBuffer<float> variation_numbers_;
    DeviceBuffer<Table> variation_views_;
    DeviceBuffer<u32> choices_, classes_, colours_, weights_;
};

} // namespace kiln::cuda
