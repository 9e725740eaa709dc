#pragma once

#include "breeding/breeding.hpp"
#include "breeding/metrics.hpp"

#include <functional>

namespace kiln::breeding {

/// Throws Error for an option that is out of range.
void check_options(const Options& options);

struct Candidate {
    Offspring offspring;
    double score = 0;
};

/// Calls `make` until `enough` candidates were acceptable, one was excellent or `tries` were made, and returns the
/// best.
Offspring select(int tries, int enough, const std::function<Candidate()>& make);

/// Scores children against their parent. A parent that is thin or washed out may have children that are too.
class ChildScorer {
public:
    /// Throws InputError if the parent cannot be rendered.
    ChildScorer(const Flame& parent, Look look);

    /// Reframes the child if `reframe` is set or it has left the parent's frame, and makes it as bright as the parent.
    /// The child scores little unless its shape differs from the parent's by `min_difference`.
    Candidate score(Flame child, std::string action, bool reframe, double min_difference) const;

private:
    Look look_;
    FlameMetrics as_saved_;    ///< The parent's metrics with its own camera.
    FlameMetrics as_reframed_; ///< The parent's metrics with the camera of choose_framing().
    Flame reframed_parent_;
};

} // namespace kiln::breeding
