#pragma once
// Motion blur: a pass's orbits are shared out among time samples, spread over the time that the shutter is open.

#include "sampling/plan.hpp"

#include <functional>
#include <memory>

namespace kiln {

/// The flame this many frames after the picture's own time, or before it.
using Motion = std::function<Flame(double frames_later)>;

/// Plans of one format, colours and weights, whose samples add up to one histogram.
using Plans = std::vector<std::shared_ptr<const SamplePlan>>;

/// A pass with more time samples than this spreads this many over the same time.
inline constexpr int max_time_samples = 10'000;

/// The temporal filter at one of `steps` even steps. The largest is 1 or near it.
double time_weight(const Sampling& sampling, double step, double steps);

/// About the most memory that the plans of one batch take.
inline constexpr std::size_t max_batch_bytes = std::size_t(16) << 20;
/// About the longest that planning one batch takes. Where the batches end changes no sample.
inline constexpr double max_batch_seconds = 0.4;

/// Some of a pass's plans, so that neither their memory nor the wait for them grows with the number of time samples.
struct PlanBatch {
    Plans plans;           ///< Empty if the batch's time went on reading the time samples' palettes and opacities.
    std::size_t bytes = 0; ///< About what the plans take.
    std::function<PlanBatch()> next; ///< Plans the following batch; empty after the last.
};

/// The first batch of a blurred pass; most flames need no other. A plan covers a stretch of time in which the flame
/// keeps its structure. `flame` gives the quality and the time samples, and `motion` the xforms, palette and camera.
/// Later batches call a copy of `motion`. Any batch throws InputError if a time sample cannot be rendered.
PlanBatch plan_blur_batch(const Flame& flame, Look look, const Grid& grid, const SampleOptions& options,
                          const Motion& motion);

/// The plans of all batches at once.
Plans plan_motion_blur(const Flame& flame, Look look, const Grid& grid, const SampleOptions& options,
                       const Motion& motion);

} // namespace kiln
