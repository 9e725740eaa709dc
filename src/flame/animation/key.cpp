#include "flame/animation/key.hpp"

#include "flame/animation/blend.hpp"
#include "flame/io/read_animation.hpp"
#include "variations/catalog.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace kiln {
namespace {

using Wave = Oscillation::Wave;

double wave_height(Wave wave, double turns) {
    const double part = turns - std::floor(turns), angle = 2 * std::numbers::pi * part;
    if (wave == Wave::sine) return std::sin(angle);
    if (wave == Wave::hill) return (1 - std::cos(angle)) / 2;
    return part <= 0.25 ? 4 * part : part <= 0.75 ? 2 - 4 * part : 4 * part - 4;
}

/// Fractorium implies a linear in an xform that has pre_ variations and no regular one. This adds that linear, so that
/// it fades in a blend like any other variation.
void state_implied_linear(Xform& xform) {
    const auto has = [&](Stage stage) {
        return std::ranges::any_of(xform.variations,
                                   [&](const Variation& one) { return one.stage == stage && one.weight != 0; });
    };
    if (!has(Stage::pre) || has(Stage::regular)) return;
    std::erase_if(xform.variations, [](const Variation& one) { return one.stage == Stage::regular; });
    xform.variations.push_back({find_variation("linear")});
}

} // namespace

Key::Key(Flame flame, Look look)
    : flame_(std::move(flame)), look_(look_of(flame_, look)), loop_rules_(std::exchange(flame_.loop, {})),
      warnings_(check_unread_rules(flame_)) {
    FlameInfo& info = flame_.info;
    for_each_xform(flame_.first_layer(), [&](Xform& xform) {
        if (info.app == SourceApp::fractorium) state_implied_linear(xform);
        extras_.push_back(take_extras(xform, info.app, warnings_));
    });
    if (std::ranges::any_of(info.other_elements,
                            [](const std::string& xml) { return is_element(xml, "flame_motion"); }))
        warnings_.push_back(
            {Warning::Kind::unsupported, info.location, "<flame_motion> is not supported, so it moves nothing"});
    // Assigning empty vectors frees the memory, which matters in a file with a key for every frame.
    info.other_attributes = std::vector<Attribute>();
    info.other_elements = std::vector<std::string>();
    info.unsupported.clear();
    flame_.blend = flame_.blend.normalised();
}

Key Key::turned(double turns) const {
    Key key = *this;
    spin_xforms(key.flame_, turns);
    return key;
}

bool Key::has_motion() const {
    return std::ranges::any_of(extras_, [](const XformExtras& extras) { return !extras.motion.empty(); });
}

Flame Key::moved(double phase) const {
    Flame flame = flame_;
    auto extras = extras_.begin();
    for_each_xform(flame.first_layer(), [&](Xform& xform) {
        const std::vector<Oscillation>& motions = extras++->motion;
        if (motions.empty()) return;
        for (const Oscillation& motion : motions) {
            const double offset = wave_height(motion.wave, motion.frequency * phase);
            for (const Oscillation::Term& term : motion.terms) term.number(xform) += term.amplitude * offset;
        }
        xform.weight = std::max(xform.weight, 0.0);
        xform.opacity = std::max(xform.opacity, 0.0);
        xform.colour = std::clamp(xform.colour, 0.0, 1.0);
    });
    return flame;
}

Variation Key::absent_variation(std::size_t xform, const VariationType& type, Stage stage) const {
    if (xform < extras_.size()) return extras_[xform].absent_variation(type, stage);
    return XformExtras{flame_.info.app}.absent_variation(type, stage);
}

void remove_motion(Flame& flame) {
    const auto is_motion = [](const std::string& xml) { return is_element(xml, "motion"); };
    for (Layer& layer : flame.layers)
        for_each_xform(layer, [&](Xform& xform) { std::erase_if(xform.other_elements, is_motion); });
}

} // namespace kiln
