#pragma once
// Motion blur: a pass's orbits are shared out among the instants at which the shutter is open.

#include "engine/plan.hpp"

#include <functional>
#include <memory>

namespace kiln {

/// The flame this many frames after the picture's own time, or before it.
using Motion = std::function<Flame(double frames_later)>;

/// Plans of one format, colours and weights, whose samples add up to one histogram.
using Plans = std::vector<std::shared_ptr<const SamplePlan>>;

/// A pass with more time samples than this spreads this many over the same time.
inline constexpr int most_moments = 10'000;

/// The temporal filter at one of `steps` even steps. The largest is 1 or near it.
double time_weight(const Flame& flame, double step, double steps);

/// One plan for each stretch of time in which the flame keeps its structure. `flame` gives the quality and the time
/// samples, and `motion` the xforms, palette and camera. Throws InputError if any of them cannot be rendered.
Plans plan_motion_blur(const Flame& flame, Look look, const Grid& grid, const Sampling& sampling, const Motion& motion);

} // namespace kiln
