#pragma once

#include "backends/device.hpp"

namespace kiln {

/// A device that does all that `device` does, and also runs plans of a precision that `device` lacks: their orbits run
/// on `threads` of the CPU (0 for all), and `device` develops the totals. The warning listener hears of this once.
std::unique_ptr<Device> with_cpu_fallback(std::unique_ptr<Device> device, int threads = 0);

} // namespace kiln
