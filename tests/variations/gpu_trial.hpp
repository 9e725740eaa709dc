#pragma once
// Trials on the GPU. NVRTC compiles a kernel for each family, all at the first use and in parallel.

#include "variations/trial_kernel.hpp"

#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace kiln::test {

/// Why trials cannot run on a GPU; empty if they can. The functions below exist only in builds with CUDA.
std::string why_no_gpu_trials();

/// The source of a kernel that holds every variation of these headers, and the few that trials use beside any other.
std::string gpu_trial_source(const std::set<std::string_view>& headers);

/// Calls `work` with the header of each family of variations, on all cores.
void for_each_family(const std::function<void(std::string_view header)>& work);

std::vector<Moments> run_on_gpu(std::span<const FlatTrial> trials, std::span<const Operation> operations,
                                std::span<const float> values, std::span<const Table> tables);

} // namespace kiln::test
