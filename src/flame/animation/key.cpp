#include "flame/animation/key.hpp"

#include "flame/animation/blend.hpp"
#include "flame/io/read_animation.hpp"
#include "flame/motion_curves.hpp"
#include "variations/catalog.hpp"

#include <cmath>
#include <functional>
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

void oscillate(Xform& xform, const std::vector<Oscillation>& motions, double phase) {
    if (motions.empty()) return;
    for (const Oscillation& motion : motions) {
        const double offset = wave_height(motion.wave, motion.frequency * phase);
        for (const Oscillation::Term& term : motion.terms) term.number(xform) += term.amplitude * offset;
    }
    xform.weight = std::max(xform.weight, 0.0);
    xform.opacity = std::max(xform.opacity, 0.0);
    xform.colour = std::clamp(xform.colour, 0.0, 1.0);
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
    const double own_frame = flame_.animation.frame;
    flame_ = at_frame(std::move(flame_), own_frame, look_);
    if (!flame_.drawn_layers().empty()) std::erase_if(flame_.layers, std::not_fn(&Layer::is_drawn));
    FlameInfo& info = flame_.info;
    for (Layer& layer : flame_.layers) {
        std::vector<XformExtras>& extras = extras_.emplace_back();
        for_each_xform(layer, [&](Xform& xform) {
            if (info.app == SourceApp::fractorium) state_implied_linear(xform);
            extras.push_back(take_extras(xform, info.app, warnings_));
        });
        layer.other_attributes.clear();
    }
    if (std::ranges::any_of(info.other_elements,
                            [](const std::string& xml) { return is_element(xml, "flame_motion"); }))
        warnings_.push_back(
            {Warning::Kind::unsupported, info.location, "<flame_motion> is not supported, so it moves nothing"});
    // Assigning empty vectors frees the memory, which matters in a file with a key for every frame.
    info.other_attributes = std::vector<Attribute>();
    info.other_elements = std::vector<std::string>();
    flame_.forget_unsupported();
    flame_.blend = flame_.blend.normalised();
}

Key Key::turned(double turns) const {
    Key key = *this;
    spin_xforms(key.flame_, turns);
    return key;
}

void Key::repeat_layers(std::size_t count) {
    for (std::size_t index = 0; extras_.size() < count; ++index) {
        flame_.layers.push_back(flame_.layers[index]);
        extras_.push_back(extras_[index]);
    }
}

bool Key::has_motion() const {
    const auto moves = [](const XformExtras& extras) { return !extras.motion.empty(); };
    return std::ranges::any_of(extras_, [&](const auto& layer) { return std::ranges::any_of(layer, moves); });
}

Flame Key::moved(double phase) const {
    Flame flame = flame_;
    for (std::size_t layer = 0; layer < flame.layers.size(); ++layer) {
        auto extras = extras_[layer].begin();
        for_each_xform(flame.layers[layer], [&](Xform& xform) { oscillate(xform, extras++->motion, phase); });
    }
    return flame;
}

Variation Key::absent_variation(std::size_t layer, std::size_t xform, const VariationType& type, Stage stage) const {
    if (xform < extras_[layer].size()) return extras_[layer][xform].absent_variation(type, stage);
    return XformExtras{flame_.info.app}.absent_variation(type, stage);
}

void remove_motion(Flame& flame) {
    const auto is_motion = [](const std::string& xml) { return is_element(xml, "motion"); };
    for (Layer& layer : flame.layers)
        for_each_xform(layer, [&](Xform& xform) { std::erase_if(xform.other_elements, is_motion); });
}

} // namespace kiln
