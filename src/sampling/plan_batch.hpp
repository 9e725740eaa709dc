#pragma once
// The plans of a pass: one for each component, or under motion blur several.

#include "sampling/plan.hpp"

#include <functional>
#include <memory>

namespace kiln {

/// Plans of one format, colours and weights, whose samples add up to one histogram.
using Plans = std::vector<std::shared_ptr<const SamplePlan>>;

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

/// The batches of `first`, and then those of rest().
PlanBatch followed_by(PlanBatch first, const std::function<PlanBatch()>& rest);

/// The first batch of a pass without motion. `first` is the plan of the flame's first component in that pass.
PlanBatch plan_still(const Flame& flame, Look look, const SampleOptions& options,
                     const std::shared_ptr<const SamplePlan>& first);

/// The samples of plan_still() in another order: the components take many turns, of growing length. That is slower, but
/// a picture that is drawn on the way has them all in about equal parts.
PlanBatch in_turns(const PlanBatch& still);

} // namespace kiln
