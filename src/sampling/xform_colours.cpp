#include "sampling/xform_colours.hpp"

#include "sampling/increment_tables.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

Vec3<double> levels_of(const Rgba& colour, Look look) {
    return 255 * values_of(look).palette_gain * Vec3<double>{{colour.r, colour.g}, colour.b};
}

Pull<double> pull_of(const ColourModifiers::Modifier& modifier) {
    const double keep = (1 + modifier.symmetry) / 2;
    return {keep, (1 - keep) * modifier.value};
}

} // namespace

XformColours::XformColours(const Xform& xform, bool is_final, const Layer& layer, Look look)
    : xform_(xform), layer_(layer), look_(look), is_final_(is_final), type_(colour_type_of(xform, is_final, look)),
      colour_(xform.colour), speed_(xform.colour_speed) {
    if (values_of(look).has_colour_types) {
        colour_ = std::clamp(colour_, -1.0, 1.0);
        speed_ = std::clamp(speed_, 0.0, 1.0);
    } else {
        if (type_ == ColourType::none) speed_ = 0;
        type_ = ColourType::diffusion;
    }
}

Pull<double> XformColours::coordinate() const {
    if (type_ == ColourType::diffusion || type_ == ColourType::target_gradient) return {1 - speed_, colour_ * speed_};
    return {1, type_ == ColourType::cyclic ? 1 - 2 * speed_ : 0};
}

bool XformColours::leaves_palette(bool variations_write_coordinate) const {
    // An orbit starts black, and stays so through any ordinary xform that leaves its colour alone.
    if (type_ == ColourType::none) return !is_final_ || (variations_write_coordinate && !drops_coordinate());
    return type_ != ColourType::diffusion && type_ != ColourType::cyclic;
}

void XformColours::describe(const StepFeatures& features, std::vector<double>& record, XformLayout& layout) const {
    layout.wraps_colour = type_ == ColourType::cyclic;
    if (features.modifies_colours && !is_final_) {
        const auto& [gamma, contrast, saturation, hue] = xform_.modifiers;
        layout.modifiers_offset = append(
            record, Modifiers<Pull<double>>{pull_of(gamma), pull_of(contrast), pull_of(saturation), pull_of(hue)});
    }
    if (!features.plots_rgb) return;

    const auto entries = double(layer_.palette.size());
    const double span = std::max(entries - values_of(look_).unreached_entries, 0.0);
    const auto blend_towards = [&](const Rgba& target) {
        layout.rgb_rule = RgbRule::blend;
        layout.rgb_offset = append(record, RgbBlend<double>{1 - speed_, speed_ * levels_of(target, look_)});
    };
    const auto target = [&](int channel) { return std::round(255 * xform_.target_colour[channel]) / 255; };
    switch (type_) {
    case ColourType::diffusion:
    case ColourType::cyclic: layout.rgb_rule = RgbRule::look_up; break;
    case ColourType::none: layout.rgb_rule = RgbRule::keep; break;
    case ColourType::distance:
        layout.rgb_rule = RgbRule::distance;
        layout.rgb_offset = append(record, Pull<double>{span * 2 * (1 - speed_), span * colour_ + 0.5});
        break;
    case ColourType::target: blend_towards({target(0), target(1), target(2)}); break;
    case ColourType::target_gradient:
        blend_towards(layer_.palette[std::size_t(std::clamp(span * colour_ + 0.5, 0.0, entries - 1))]);
        break;
    }
}

void append_palette(std::vector<double>& values, const Layer& layer, Look look) {
    const PaletteLookup lookup = lookup_of(layer, look);
    append(values, RgbPalette<double>{.scale = lookup.scale,
                                      .bias = lookup.bias + lookup.spread / 2,
                                      .last_position = double(lookup.last_position),
                                      .wrap_below = lookup.wrap_below,
                                      .entries = double(layer.palette.size()),
                                      .positions_per_entry = lookup.positions_per_entry});
    for (u32 position = 0; position <= lookup.last_position; ++position)
        append(values, levels_of(colour_at(layer.palette, position / lookup.positions_per_entry), look));
    values.resize(round_up(values.size(), std::size_t(4)));
}

} // namespace kiln
