#pragma once

#include "sampling/plan.hpp"

#include <memory>

namespace kiln {

/// Some of a plan's samples, as they fall in one strip of its picture. It copies none of the plan's tables.
struct PlanPart {
    PlanPart() = default;
    /// The range, of the whole pass, is clipped to the samples that the plan covers. Throws Error if the strip has too
    /// many cells.
    PlanPart(std::shared_ptr<const SamplePlan> whole, const Grid& strip, const SampleRange& range = {});
    /// All of the plan.
    template <class Plan>
    PlanPart(const std::shared_ptr<Plan>& whole) // NOLINT(google-explicit-constructor)
        : PlanPart(whole, whole->format.grid) {}

    std::shared_ptr<const SamplePlan> plan;
    HistogramFormat format; ///< Of the strip.
    Orbits orbits{};

    /// A time sample's settings, with the frame narrowed to the strip.
    StepSettings<double> settings_at(const TimeSample& time_sample) const;

    /// The index of the time sample that an orbit follows. The orbit is counted as in `orbits`.
    std::size_t time_sample_of(u64 orbit) const { return plan->time_sample_of(orbits.first_orbit + orbit); }
};

/// Throws Error unless totals of the two formats can be added.
void require_same_format(const HistogramFormat& held, const HistogramFormat& added);

} // namespace kiln
