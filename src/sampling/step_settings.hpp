#pragma once
// A flame's camera and look, as the numbers that a step reads.

#include "sampling/plan.hpp"

namespace kiln {

/// The flame's zoom as the look takes it.
double zoom_of(const Flame& flame, Look look);

/// Whether the flame asks for a 3D view and the look gives one.
bool has_depth_camera(const Flame& flame, Look look);

StepSettings<double> make_step_settings(const Flame& flame, Look look, const Grid& grid, const SampleOptions& options,
                                        const ColourTable& colours);

/// The bits of StepSettings::extras that the xforms' opacities call for. make_step_settings() leaves these out.
u32 opacity_extras(const WeightTable& weights, const KernelStructure& structure);

} // namespace kiln
