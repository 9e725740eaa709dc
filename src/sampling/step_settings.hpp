#pragma once
// A flame's camera and look, as the numbers that a step reads.

#include "sampling/plan.hpp"

namespace kiln {

double zoom_of(const Flame& flame, Look look);

/// Whether the flame asks for a 3D view, which the flam3 look does not give.
bool tilts(const Camera3d& view);

StepSettings<double> make_step_settings(const Flame& flame, Look look, const Grid& grid, const SampleOptions& sampling,
                                        const ColourTable& colours, const WeightTable& weights);

} // namespace kiln
