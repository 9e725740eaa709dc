#pragma once

#include "breeding/point_sample.hpp"

namespace kiln::breeding {

/// The flame with its centre and scale set so that nearly all of its samples fall in its frame.
/// Throws Error if the flame draws nothing, or only a point.
Flame fit_to_frame(Flame flame, Look look);

/// Sets the centre and scale to show the whole of a shape that has an edge, or the core of one that thins out without
/// end. Returns false, and changes nothing, if the sample is empty or a single point.
bool choose_framing(Flame& flame, Look look, const PointSample& sample);

/// The `rotate` that lays the sample's longer side across the frame: 0 or 90 for a shape that is about upright or
/// round.
double level_angle(const PointSample& sample);

/// The map from the plane to the frame, which runs from 0 to 1 each way.
Affine<double> plane_to_frame(const Flame& flame, Look look);

} // namespace kiln::breeding
