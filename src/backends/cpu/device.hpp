#pragma once

#include "backends/cpu/simd_batch.hpp"
#include "backends/device.hpp"

namespace kiln::cpu {

/// The CPU's cores. With `threads` 0 it uses every core that this process may run on; any other number is exact.
std::unique_ptr<Device> open_cpu(int threads = 0, const InstructionSet& set = instruction_sets().front());

/// The cores again, running one walker at a time in double precision. It is slow, and what the other back ends are
/// tested against.
std::unique_ptr<Device> open_reference(int threads = 0);

} // namespace kiln::cpu
