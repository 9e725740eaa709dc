#pragma once

#include "sampling/plan_part.hpp"

namespace kiln {

/// A rough idea of where a flame's samples fall, from about a thousand of them. It guides speed and never results.
struct Survey {
    struct HotCell {
        u32 cell;
        double share; ///< Of all iterations.
    };

    double in_frame = 0;            ///< Deposits per iteration.
    std::vector<HotCell> hot_cells; ///< The cells that were hit again and again, hottest first.
};

Survey survey(const PlanPart& part);

/// How often an xform sends a point out of range, for each step. An estimate from 16,000 steps.
double bad_point_rate(const SamplePlan& plan);

} // namespace kiln
