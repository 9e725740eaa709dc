#include "sampling/increment_tables.hpp"

#include "sampling/kernel/rgb.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace kiln {
namespace {

constexpr u32 max_dither_bits = 4;
/// An interpolated palette is stored at this many positions between two entries, if there is room.
constexpr u32 finest_interpolation = 4;

u32 to_byte(double fraction, double threshold) { return u32(std::clamp(fraction * 255 + threshold, 0.0, 255.0)); }

u32 to_entry(u32 red, u32 green, u32 blue, u32 alpha) { return red | blue << 8 | green << 16 | alpha << 24; }

} // namespace

PaletteLookup lookup_of(const Layer& layer, Look look) {
    const LookValues& values = values_of(look);
    const bool blends = palette_mode_of(layer, look) == PaletteMode::linear && values.has_palette_mode;
    // JWildfire's smooth gradient is black beyond both ends.
    const bool ends_in_black = blends && values.has_smooth_gradient;
    const auto entries = double(layer.palette.size());
    const double last_entry = ends_in_black ? entries : entries - 1;
    const double per_entry = std::min(blends ? finest_interpolation : 1.0, (colour_code_count - 1) / last_entry);
    return {.scale = per_entry * std::max(entries - values.unreached_entries, 0.0),
            .bias = values.rounds_colour_index && !blends ? 0.5 : 0,
            .spread = blends ? 1.0 : 0,
            .last_position = u32(std::lround(last_entry * per_entry)),
            .wrap_below = values.wraps_negative_colour || ends_in_black ? -per_entry : -HUGE_VAL,
            .positions_per_entry = per_entry};
}

Rgba colour_at(const Palette& palette, double index) {
    const std::size_t below = std::min(std::size_t(index), palette.size() - 1);
    const Rgba &from = palette[below], to = below + 1 < palette.size() ? palette[below + 1] : Rgba{0, 0, 0, from.a};
    const double t = index - double(below);
    return {std::lerp(from.r, to.r, t), std::lerp(from.g, to.g, t), std::lerp(from.b, to.b, t),
            std::lerp(from.a, to.a, t)};
}

ColourTable make_colour_table(const Flame& flame, Look look) {
    return make_colour_table(flame, look, {flame.first_layer().palette});
}

ColourTable make_colour_table(const Flame& flame, Look look, std::vector<Palette> pages) {
    const LookValues& values = values_of(look);
    ColourTable table{lookup_of(flame.first_layer(), look)};
    for (Palette& palette : pages) {
        for (Rgba& entry : palette) {
            if (!values.alpha_thins_density) entry.a = 1;
            table.full_colour = std::max({table.full_colour, entry.r, entry.g, entry.b});
            table.full_alpha = std::max(table.full_alpha, entry.a);
            table.has_alpha = table.has_alpha || entry.a != 1;
        }
    }

    const u32 position_bits = std::max(u32(std::bit_width(table.last_position)), colour_code_bits - max_dither_bits);
    const u32 positions = 1U << position_bits, dithers = colour_code_count / positions;
    table.dithers = dithers;
    table.entries.resize(colour_code_count);
    for (u32 position = 0; position <= table.last_position; ++position) {
        for (u32 dither = 0; dither < dithers; ++dither) {
            const Rgba colour = colour_at(pages[dither % pages.size()], position / table.positions_per_entry);
            const double threshold = (dither + 0.5) / dithers;
            const u32 entry = to_entry(
                to_byte(colour.r / table.full_colour, threshold), to_byte(colour.g / table.full_colour, threshold),
                to_byte(colour.b / table.full_colour, threshold), to_byte(colour.a / table.full_alpha, threshold));
            table.entries[dither * positions + position] = entry;
            if (pages.size() == 1 && entry != table.entries[position])
                table.dither_mask = colour_code_count - positions;
        }
    }
    table.full_colour *= values.palette_gain * layer_weight(flame, look);
    return table;
}

ColourTable make_rgb_table(double full_level) {
    constexpr u32 step = 255 / (rgb_steps - 1);
    ColourTable table{{.last_position = colour_code_count - 1}};
    table.full_colour = full_level / 255;
    for (u32 code = 0; code < colour_code_count; ++code)
        table.entries.push_back(to_entry(code % rgb_steps * step, code / rgb_steps % rgb_steps * step,
                                         code / rgb_steps / rgb_steps * step, 255));
    return table;
}

std::optional<double> visibility_of(const Xform& xform, Look look) {
    if (!(xform.weight > 0)) return std::nullopt;
    if (xform.opacity <= 0) return 0;
    return values_of(look).has_linear_opacity ? xform.opacity : std::pow(xform.opacity, std::log2(10.0));
}

WeightTable make_weight_table(const Component& component, Look look, bool plots_rgb) {
    const Layer& layer = component.flame.first_layer();
    std::vector<std::optional<double>> visibilities;
    for (const Xform& xform : layer.xforms) visibilities.push_back(visibility_of(xform, look));
    if (!plots_rgb && !values_of(look).opacity_is_chance) return make_weight_table(visibilities);

    // Leaving out a step, as a layer's density does, changes no more than leaving out its sample.
    const double density = std::clamp(layer.density, 0.0, 1.0);
    WeightTable table{.weights = {0, full_weight}, .full_visibility = component.full_visibility};
    for (const auto& visibility : visibilities) {
        const double chance = visibility ? std::min(*visibility / table.full_visibility, 1.0) * density * density : 1;
        table.class_of_xform.push_back(u32(std::lround(chance * full_weight)));
        table.thins = table.thins || table.class_of_xform.back() % full_weight != 0;
    }
    if (!table.thins)
        for (u32& weight_class : table.class_of_xform) weight_class /= full_weight;
    return table;
}

WeightTable make_weight_table(std::span<const std::optional<double>> visibilities) {
    WeightTable table{.weights = {0}, .full_visibility = std::numeric_limits<double>::min()};
    for (const auto& visibility : visibilities)
        table.full_visibility = std::max(table.full_visibility, visibility.value_or(0));
    for (const auto& visibility : visibilities) {
        const double share = visibility ? *visibility / table.full_visibility : 1;
        const auto weight = u32(std::lround(share * full_weight));
        const auto found = std::ranges::find(table.weights, weight);
        table.class_of_xform.push_back(u32(found - table.weights.begin()));
        if (found == table.weights.end()) table.weights.push_back(weight);
    }
    return table;
}

} // namespace kiln
