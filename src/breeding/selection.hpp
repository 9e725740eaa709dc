#pragma once

#include "breeding/breeding.hpp"
#include "breeding/metrics.hpp"

#include <functional>

namespace kiln::breeding {

struct Candidate {
    Offspring offspring;
    double score = 0;
};

/// Calls `make` until `enough` candidates were acceptable, one was excellent or `tries` were made, and returns the
/// best.
Offspring select(int tries, int enough, const std::function<Candidate()>& make);

/// What a child is held against: a parent that is thin or foggy may have such children.
class ChildScorer {
public:
    /// Throws InputError if the parent cannot be rendered.
    ChildScorer(const Flame& parent, Look look);

    /// Frames the child anew if `reframe` or if it has left the parent's frame, and exposes it like the parent.
    /// Unless its shape differs from the parent's by `min_difference`, it scores little.
    Candidate score(Flame child, std::string action, bool reframe, double min_difference) const;

private:
    Look look_;
    FlameMetrics as_saved_;    ///< Through its own camera.
    FlameMetrics as_reframed_; ///< Through the one that compose() gives it.
    Flame reframed_parent_;
};

} // namespace kiln::breeding
