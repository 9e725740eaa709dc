#pragma once

#include "backends/cpu/walker_batch.hpp"
#include "backends/histogram_builder.hpp"

namespace kiln::cpu {

/// A renderer on exactly this many threads, whose walkers come from `flocks`.
std::unique_ptr<HistogramBuilder> make_histogram_builder(int threads,
                                                         std::function<BatchFactory(const SamplePlan&)> batches);

} // namespace kiln::cpu
