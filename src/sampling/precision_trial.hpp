#pragma once

#include "sampling/plan.hpp"

namespace kiln {

/// Whether single precision puts a visible share of the flame's samples elsewhere than double does. The trial takes up
/// to 20 ms. Its answer depends on the flame and the picture's size, and not on the seed or the device.
bool single_precision_shows(const SamplePlan& plan);

} // namespace kiln
