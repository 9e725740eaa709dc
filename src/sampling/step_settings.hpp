#pragma once
// A flame's camera and look, as the numbers that a step reads.

#include "sampling/plan.hpp"

namespace kiln {

/// The flame's zoom as the look takes it.
double zoom_of(const Flame& flame, Look look);

/// The features that a component's flame has whatever its variations are.
StepFeatures features_of_flame(const Flame& flame, Look look);

/// Sets the features that depend on the options and on the tables of colours and weights.
void add_features(KernelStructure& structure, const SampleOptions& options, const ColourTable& colours,
                  const WeightTable& weights);

/// The mean number of cells to which JWildfire's post symmetry and post blur add one sample. A step adds to one cell,
/// so a flame gets this many times the steps.
double cells_per_sample(const Flame& flame, Look look);

/// `flame` gives the camera and the layer. It is the component's own unless that is moving.
StepSettings<double> make_step_settings(const Flame& flame, const Component& component, Look look, const Grid& grid,
                                        const SampleOptions& options, const ColourTable& colours);

} // namespace kiln
