#include "sampling/components.hpp"

#include "flame/motion_curves.hpp"
#include "flame/validate.hpp"
#include "sampling/increment_tables.hpp"
#include "sampling/kernel/rgb.hpp"
#include "variations/catalog.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// The highest level to which a layer's modifiers can raise a channel. Each number that an orbit carries lies between
/// those of the xforms, and each modifier is monotonic, so the extremes are at the corners of their ranges.
double max_modified_level(const Layer& layer, double level) {
    // Beyond this, the steps of an RGB sample would be too coarse for the flame's ordinary colours.
    constexpr double max_gain = 16;
    const auto range_of = [&](ColourModifiers::Modifier ColourModifiers::*modifier) {
        std::array<double, 2> range{};
        for (const Xform& xform : layer.xforms) {
            const double value = (xform.modifiers.*modifier).value;
            range = {std::min(range[0], value), std::max(range[1], value)};
        }
        return range;
    };
    double highest = level;
    for (const double gamma : range_of(&ColourModifiers::gamma))
        for (const double contrast : range_of(&ColourModifiers::contrast))
            for (const double saturation : range_of(&ColourModifiers::saturation))
                for (u32 corner = 0; corner < 8; ++corner) {
                    const Vec3<double> rgb{{level * (corner & 1), level * (corner >> 1 & 1)}, level * (corner >> 2)};
                    const Vec3<double> result = modified(rgb, {gamma, contrast, saturation, 0});
                    highest = std::max({highest, result.xy.x, result.xy.y, result.z});
                }
    return std::min(highest, max_gain * 255);
}

/// The highest level that a layer can plot. The lower that is, the finer the steps of an RGB sample can be.
double max_level(const Flame& flame, const Layer& layer, Look look, bool moves) {
    const LookValues& values = values_of(look);
    double level = 0;
    for (const Rgba& entry : layer.palette) level = std::max({level, entry.r, entry.g, entry.b});
    // Another program's variations may be exchanged for ones that set an RGB.
    bool may_set_rgb = moves || flame.info.app != values.app;
    for_each_xform(layer, [&](const Xform& xform) {
        if (xform.colour_type == ColourType::target) level = std::max(level, std::ranges::max(xform.target_colour));
        for (const Variation& variation : xform.variations) may_set_rgb |= variation.type->has(trait::sets_rgb);
    });
    const DepthFade& fade = flame.camera.view3d.depth_fade;
    level = 255 * std::max({level * values.palette_gain, may_set_rgb ? 1.0 : 0.0,
                            fade.strength > 0 ? std::ranges::max(fade.colour) : 0.0});
    if (has_modifiers(flame, layer, look)) level = max_modified_level(layer, std::max(level, 1.0));
    return has_post_blur(flame, look) ? level : level * layer.weight;
}

} // namespace

Components::Components(const Flame& flame, Look look, bool moves) : flame_(flame), look_(look) {
    validate(flame);
    const int copies = moves ? 1 : blur_copy_count(flame, look);
    const bool opacity_is_chance = values_of(look).opacity_is_chance;
    common_.layers = u32(flame.drawn_layers().size());
    common_.number.count = common_.layers * u32(copies);
    // A colour table holds one palette, and weight classes know nothing of a layer's density.
    common_.plots_rgb = size() > 1 || (flame.drawn_layers().front()->density < 1 && !opacity_is_chance);
    // While a flame moves, any of its colour types or variations may come to need an RGB.
    common_.plots_rgb = common_.plots_rgb || (moves && values_of(look).has_colour_types);
    const auto take_in = [&](const Flame& copy) {
        for (const Layer* layer : copy.drawn_layers()) {
            common_.full_level = std::max(common_.full_level, max_level(copy, *layer, look, moves));
            if (opacity_is_chance) continue;
            for (const Xform& xform : layer->xforms)
                common_.full_visibility = std::max(common_.full_visibility, visibility_of(xform, look).value_or(0));
        }
    };
    if (!has_motion_curves(flame, look) && copies == 1)
        take_in(flame);
    else
        for (int copy = 0; copy < copies; ++copy) take_in(blur_copy(flame, copy, look));
}

Component Components::operator[](u32 index) const {
    Component component = common_;
    component.number.index = index;
    component.flame = with_one_layer(blur_copy(flame_, int(index / layers()), look_), index % layers());
    if (!has_motion_curves(flame_, look_)) return component;
    // The copies of a post symmetry decide the number of samples, on which all components must agree.
    component.flame.sampling.post_symmetry.order = at_own_frame(flame_, look_).sampling.post_symmetry.order;
    validate(component.flame);
    return component;
}

Flame with_one_layer(Flame flame, u32 drawn_layer) {
    std::erase_if(flame.layers, [](const Layer& layer) { return !layer.is_drawn(); });
    // A flame that has nothing to draw is left for validate() to refuse.
    flame.layers.resize(std::max<std::size_t>(flame.layers.size(), drawn_layer + 1));
    if (drawn_layer != 0) flame.layers.front() = std::move(flame.layers[drawn_layer]);
    flame.layers.resize(1);
    return flame;
}

bool has_post_blur(const Flame& flame, Look look) {
    return values_of(look).has_antialiasing && flame.sampling.post_blur.radius > 0;
}

double layer_weight(const Flame& flame, Look look) {
    return has_post_blur(flame, look) ? 1 : flame.first_layer().weight;
}

bool has_modifiers(const Flame& flame, const Layer& layer, Look look) {
    const auto modifies = [](const Xform& xform) {
        const auto& [gamma, contrast, saturation, hue] = xform.modifiers;
        return gamma.value != 0 || contrast.value != 0 || saturation.value != 0 || hue.value != 0;
    };
    return values_of(look).has_colour_types && !has_post_blur(flame, look) &&
           std::ranges::any_of(layer.xforms, modifies);
}

} // namespace kiln
