#pragma once

#include "variations/kernel/affine.hpp"

namespace kiln::editing {

// Rotating and scaling keep the affine's offset. Degrees are clockwise in the picture.
Affine<double> rotated(const Affine<double>& affine, double degrees);
Affine<double> scaled(const Affine<double>& affine, double across, double down);

} // namespace kiln::editing
