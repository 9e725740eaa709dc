#pragma once

#include "lab/bench.hpp"

namespace kiln::lab {

/// Takes the job that the variant holds.
const void* kernel_for(const Job& job);

/// Takes an i64, and does nothing for that many clocks.
const void* waiting_kernel();

} // namespace kiln::lab
