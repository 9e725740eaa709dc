#pragma once
// Motion blur: a pass's orbits are shared out among time samples, spread over the time that the shutter is open.

#include "sampling/plan_batch.hpp"

#include <functional>

namespace kiln {

/// The flame this many frames after the picture's own time, or before it.
using Motion = std::function<Flame(double frames_later)>;

/// A pass with more time samples than this spreads this many over the same time.
inline constexpr int max_time_samples = 10'000;

/// The temporal filter at one of `steps` even steps. The largest is 1 or near it.
double time_weight(const Sampling& sampling, double step, double steps);

/// The first batch of a blurred pass; most flames need no other. A plan covers a stretch of time in which the flame
/// keeps its structure. `flame` gives the quality and the time samples, and `motion` the xforms, palette and camera.
/// Later batches call a copy of `motion`. Any batch throws InputError if a time sample cannot be rendered.
PlanBatch plan_blur_batch(const Flame& flame, Look look, const Grid& grid, const SampleOptions& options,
                          const Motion& motion);

} // namespace kiln
