#pragma once

#include "backends/cuda/kernel_library.hpp"
#include "backends/cuda/strategy.hpp"
#include "backends/cuda/warnings.hpp"

namespace kiln::cuda {

std::unique_ptr<HistogramBuilder> make_histogram_builder(const Hardware& hardware, KernelLibrary& library,
                                                         WarningLog& warnings);

/// The specialised kernel that a render would use, as `specialise` allows.
FutureKernel request_kernel(KernelLibrary& library, const SamplePlan& plan, const Strategy& strategy,
                            Specialise specialise);

} // namespace kiln::cuda
