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

/// The instruction sets that this processor runs, the fastest first.
std::vector<InstructionSet> instruction_sets();

/// Makes batches that move a vector of walkers at a time, or reference batches for a plan in double precision.
BatchFactory simd_batches(const InstructionSet& set);

} // namespace kiln::cpu
