#pragma once

#include "backends/cuda/kernel_library.hpp"
#include "backends/cuda/strategy.hpp"
#include "backends/cuda/warnings.hpp"

namespace kiln::cuda {

std::unique_ptr<HistogramBuilder> make_histogram_builder(const Hardware& hardware, KernelLibrary& library,
                                                         WarningLog& warnings);

/// What the plan uses that only a specialised kernel can run, such as "double precision"; empty if there is nothing.
std::string beyond_general_kernel(const SamplePlan& plan);

/// The specialised kernel that a render would use, as `specialise` allows.
FutureKernel request_kernel(KernelLibrary& library, const SamplePlan& plan, const KernelSource& source,
                            Specialise specialise);

} // namespace kiln::cuda
