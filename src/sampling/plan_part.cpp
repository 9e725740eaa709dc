#include "sampling/plan_part.hpp"

#include "util/error.hpp"

#include <limits>

namespace kiln {

PlanPart::PlanPart(std::shared_ptr<const SamplePlan> whole, const Grid& strip, const SampleRange& range)
    : plan(std::move(whole)), format(plan->format), orbits(within(plan->orbits, plan->component.own_range(range))) {
    if (strip.cells() >= std::numeric_limits<u32>::max())
        throw make_error("{}x{} at supersample {} does not fit in memory: it has {} cells, and the limit is 2^32",
                         strip.width, strip.height, strip.supersample, strip.cells());
    format.grid = strip;
}

StepSettings<double> PlanPart::settings_at(const TimeSample& time_sample) const {
    const Grid& strip = format.grid;
    StepSettings<double> settings = time_sample.settings;
    settings.rows = u32(strip.rows());
    settings.first_row = u32(strip.above * strip.supersample);
    return settings;
}

void require_same_format(const HistogramFormat& held, const HistogramFormat& added) {
    if (held != added) throw make_error("cannot add histograms of different sizes or units");
}

} // namespace kiln
