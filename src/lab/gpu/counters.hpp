#pragma once

#include <functional>
#include <vector>

namespace kiln::lab {

/// Each metric's value for each of the `kernels` that `launch` starts and waits for, through CUPTI. Throws Error if
/// CUPTI is missing or refuses.
std::vector<std::vector<double>> read_counters(std::vector<const char*> metrics, std::size_t kernels,
                                               const std::function<void()>& launch);

} // namespace kiln::lab
