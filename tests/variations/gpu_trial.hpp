#pragma once
// Trials on the GPU. NVRTC compiles a kernel for each combination of families that the trials use.

#include "variations/trial_kernel.hpp"

#include <set>
#include <span>
#include <string>
#include <vector>

namespace kiln::test {

/// Why trials cannot run on a GPU; empty if they can. The functions below exist only in builds with CUDA.
std::string why_no_gpu_trials();

/// The source of a kernel that holds every variation of these headers.
std::string gpu_trial_source(const std::set<std::string_view>& headers);

std::vector<Moments> run_on_gpu(std::span<const FlatTrial> trials, std::span<const TrialOperation> operations,
                                std::span<const float> values);

} // namespace kiln::test
