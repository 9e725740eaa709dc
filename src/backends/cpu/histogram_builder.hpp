#pragma once

#include "backends/cpu/walker_batch.hpp"
#include "backends/histogram_builder.hpp"

namespace kiln::cpu {

/// The builder runs on exactly this many threads.
std::unique_ptr<HistogramBuilder> make_histogram_builder(int threads, BatchFactory make_batch);

} // namespace kiln::cpu
