#include "breeding/selection.hpp"

#include "breeding/framing.hpp"
#include "breeding/rng.hpp"
#include "flame/variation_names.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln::breeding {
namespace {

bool is_as_presentable(const FlameMetrics& child, const FlameMetrics& parent) {
    return is_presentable(child) ||
           (!is_presentable(parent) && child.in_frame > 0.4 * parent.in_frame &&
            child.coverage > 0.6 * parent.coverage && child.dimension >= parent.dimension - 0.25 &&
            child.contrast >= 0.6 * parent.contrast);
}

/// Whether the flame's program has a name for each of its variations.
bool can_be_saved(const Flame& flame) {
    bool all_named = true;
    for_each_xform(flame.first_layer(), [&](const Xform& xform) {
        for (const Variation& variation : xform.variations)
            all_named &= variation_attribute(variation_name(variation, flame.info.app), flame.info.app).has_value();
    });
    return all_named;
}

} // namespace

void check_options(const Options& options) {
    if (options.tries < 0 || options.tries > max_tries)
        throw make_error("tries must be from 0 to {}, got {}", max_tries, options.tries);
    if (options.symmetry < -max_symmetry || options.symmetry > max_symmetry)
        throw make_error("symmetry must be from -{0} to {0}, got {1}", max_symmetry, options.symmetry);
    if (std::ranges::count(options.pool, nullptr) > 0) throw make_error("the pool has an unknown variation");
}

Offspring select(int tries, int enough, const std::function<Candidate()>& make) {
    constexpr double excellent_score = 0.96;
    Candidate best = make();
    for (int made = 1, accepted = best.offspring.acceptable; made < tries && accepted < enough; ++made) {
        if (best.offspring.acceptable && best.score > excellent_score) break;
        Candidate next = make();
        accepted += next.offspring.acceptable;
        if (std::pair(next.offspring.acceptable, next.score) > std::pair(best.offspring.acceptable, best.score))
            best = std::move(next);
    }
    return std::move(best.offspring);
}

ChildScorer::ChildScorer(const Flame& parent, Look look) : look_(look), reframed_parent_(parent) {
    const PointSample sample = sample_points(parent, look);
    as_saved_ = FlameMetrics(parent, look, sample);
    choose_framing(reframed_parent_, look, sample);
    as_reframed_ = FlameMetrics(reframed_parent_, look, sample);
}

Candidate ChildScorer::score(Flame child, std::string action, bool reframe, double min_difference) const {
    if (!can_be_saved(child)) return {{reframed_parent_, std::move(action), false}, -1};
    PointSample sample;
    try {
        sample = sample_points(child, look_);
    } catch (const InputError&) {
        // The change went past a limit, or left no xform with any weight.
        return {{reframed_parent_, std::move(action), false}, -1};
    }
    FlameMetrics metrics(child, look_, sample);
    const FlameMetrics* baseline = &as_saved_;
    double change = difference(metrics, as_saved_);

    // Too few points fall in a deep zoom to judge it, so the whole flame is judged and the zoom is kept.
    const bool zoomed = as_saved_.in_frame < 0.02 && as_reframed_.in_frame > 0;
    const bool left_frame = metrics.in_frame < 0.7 * as_saved_.in_frame || metrics.coverage < 0.6 * as_saved_.coverage;
    if (reframe || (left_frame && !zoomed)) {
        if (choose_framing(child, look_, sample)) metrics = FlameMetrics(child, look_, sample);
    } else if (zoomed) {
        metrics = FlameMetrics(reframed_parent_, look_, sample);
        baseline = &as_reframed_;
        change = min_difference;
    }

    const double exposure = metrics.brightness / (reframe && zoomed ? as_reframed_ : *baseline).brightness;
    if (std::isfinite(exposure) && exposure > 0 && std::abs(std::log(exposure)) > 0.3)
        child.tone.brightness = std::ceil(100 * child.tone.brightness * std::clamp(exposure, 0.05, 20.0)) / 100;
    const double novelty = change >= min_difference ? 1 : std::pow(change / min_difference, 3);
    return {{std::move(child), std::move(action), is_as_presentable(metrics, *baseline)}, score_of(metrics) * novelty};
}

} // namespace kiln::breeding
