#pragma once

#include "lab/runner.hpp"

namespace kiln::lab {

/// Takes the job that the variant holds.
const void* entry_point(const Kernel& kernel);

/// Takes an i64, and does nothing for that many clocks.
const void* waiting_kernel();

} // namespace kiln::lab
