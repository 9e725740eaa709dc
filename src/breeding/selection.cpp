#include "breeding/selection.hpp"

#include "breeding/dice.hpp"
#include "breeding/framing.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln::breeding {
namespace {

bool is_as_presentable(const Sketch& child, const Sketch& parent) {
    return is_presentable(child) ||
           (!is_presentable(parent) && child.in_frame > 0.4 * parent.in_frame &&
            child.coverage > 0.6 * parent.coverage && child.dimension >= parent.dimension - 0.25 &&
            child.contrast >= 0.6 * parent.contrast);
}

} // namespace

Offspring select(int tries, int enough, const std::function<Candidate()>& make) {
    constexpr double hard_to_beat = 0.96;
    Candidate best = make();
    for (int made = 1, accepted = best.offspring.acceptable; made < tries && accepted < enough; ++made) {
        if (best.offspring.acceptable && best.score > hard_to_beat) break;
        Candidate next = make();
        accepted += next.offspring.acceptable;
        if (std::pair(next.offspring.acceptable, next.score) > std::pair(best.offspring.acceptable, best.score))
            best = std::move(next);
    }
    return std::move(best.offspring);
}

Standard::Standard(const Flame& parent, Look look) : look_(look), recomposed_(parent) {
    const Cloud cloud = trace(parent, look);
    seen_ = Sketch(parent, look, cloud);
    compose(recomposed_, look, cloud);
    composed_ = Sketch(recomposed_, look, cloud);
}

Candidate Standard::judge(Flame child, std::string action, bool reframe, double min_difference) const {
    Cloud cloud;
    try {
        cloud = trace(child, look_);
    } catch (const InputError&) {
        // The change went past a limit, or left no xform with any weight.
        return {{recomposed_, std::move(action), false}, -1};
    }
    Sketch sketch(child, look_, cloud);
    const Sketch* standard = &seen_;
    double change = difference(sketch, seen_);

    // Too few points fall in a deep zoom to judge it, so the whole flame is judged and the zoom is kept.
    const bool zoomed = seen_.in_frame < 0.02 && composed_.in_frame > 0;
    const bool strayed = sketch.in_frame < 0.7 * seen_.in_frame || sketch.coverage < 0.6 * seen_.coverage;
    if (reframe || (strayed && !zoomed)) {
        if (compose(child, look_, cloud)) sketch = Sketch(child, look_, cloud);
    } else if (zoomed) {
        sketch = Sketch(recomposed_, look_, cloud);
        standard = &composed_;
        change = min_difference;
    }

    const double exposure = sketch.brightness / (reframe && zoomed ? composed_ : *standard).brightness;
    if (std::isfinite(exposure) && exposure > 0 && std::abs(std::log(exposure)) > 0.3)
        child.tone.brightness = std::ceil(100 * child.tone.brightness * std::clamp(exposure, 0.05, 20.0)) / 100;
    const double novelty = change >= min_difference ? 1 : std::pow(change / min_difference, 3);
    return {{std::move(child), std::move(action), is_as_presentable(sketch, *standard)}, merit(sketch) * novelty};
}

} // namespace kiln::breeding
