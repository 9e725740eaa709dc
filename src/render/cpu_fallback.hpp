#pragma once

#include "backends/device.hpp"

namespace kiln {

/// Wraps a device so that it also runs the plans that it does not support. Their orbits run on `threads` of the CPU (0
/// for all), and the device post-processes the totals. The warning listener hears of this once.
std::unique_ptr<Device> with_cpu_fallback(std::unique_ptr<Device> device, int threads = 0);

} // namespace kiln
