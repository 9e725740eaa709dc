#pragma once

#include "breeding/point_sample.hpp"

namespace kiln::breeding {

/// The flame with its centre and scale set so that nearly all of its samples fall in its frame.
/// Throws Error if it draws nothing, or only a point.
Flame fit_to_frame(Flame flame, Look look);

/// Sets the centre and scale for a picture: the whole of a shape that has an edge, and the heart of one that thins out
/// without end. False, and no change, if the cloud is empty or a point.
bool choose_framing(Flame& flame, Look look, const PointSample& sample);

/// The `rotate` that lays the cloud's longer side across the frame: 0 or 90 for one that is about upright or round.
double level_angle(const PointSample& sample);

/// From the plane to the frame, which runs from 0 to 1 each way.
Affine<double> plane_to_frame(const Flame& flame, Look look);

} // namespace kiln::breeding
