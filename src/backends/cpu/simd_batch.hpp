#pragma once

#include "backends/cpu/walker_batch.hpp"

#include <string_view>
#include <vector>

namespace kiln::cpu {

struct Kernel;

struct InstructionSet {
    std::string_view name;
    const Kernel* kernel;
};

/// Those that this processor runs, the fastest first.
std::vector<InstructionSet> instruction_sets();

/// In single precision, a vector of walkers at a time.
BatchFactory simd_batches(const SamplePlan& plan, const InstructionSet& set);

} // namespace kiln::cpu
