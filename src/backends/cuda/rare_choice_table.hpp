#pragma once

#include "util/kernel/portable.hpp"

#include <vector>

namespace kiln::cuda {

/// The table that RareChoice reads: this row of an alias table, a row that chooses among its rare xforms alone, and a
/// word with a bit for each of those.
std::vector<u32> with_rare_choices(const std::vector<u32>& row);

} // namespace kiln::cuda
