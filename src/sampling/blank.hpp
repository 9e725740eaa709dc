#pragma once
// Why a picture is blank.

#include "sampling/plan.hpp"

#include <optional>

namespace kiln {

/// The cause, if a short trial shows beyond doubt that the picture will be blank or nearly so. A frame among the
/// flame's points gets no warning, however few fall in it. It takes microseconds unless the frame is nearly empty.
std::optional<Warning> foresee_blank(const Flame& flame, const SamplePlan& plan);

/// The likeliest cause, for a render that has plotted nothing.
Warning explain_blank(const Flame& flame, const SamplePlan& plan);

} // namespace kiln
