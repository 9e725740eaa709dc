#include "sampling/increment_tables.hpp"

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

} // namespace

Rgba colour_at(const Palette& palette, double index) {
    const std::size_t below = std::min(std::size_t(index), palette.size() - 1);
    const Rgba &from = palette[below], &to = palette[std::min(below + 1, palette.size() - 1)];
    const double t = index - double(below);
    return {std::lerp(from.r, to.r, t), std::lerp(from.g, to.g, t), std::lerp(from.b, to.b, t),
            std::lerp(from.a, to.a, t)};
}

ColourTable make_colour_table(const Flame& flame, Look look) {
    return make_colour_table(flame, look, {flame.first_layer().palette});
}

ColourTable make_colour_table(const Flame& flame, Look look, std::vector<Palette> pages) {
    const LookValues& values = values_of(look);
    ColourTable table;
    for (Palette& palette : pages) {
        for (Rgba& entry : palette) {
            if (!values.alpha_thins_density) entry.a = 1;
            table.full_colour = std::max({table.full_colour, entry.r, entry.g, entry.b});
            table.full_alpha = std::max(table.full_alpha, entry.a);
            table.has_alpha = table.has_alpha || entry.a != 1;
        }
    }

    const bool blends = palette_mode_of(flame.first_layer(), look) == PaletteMode::linear && values.has_palette_mode;
    const double last_entry = double(flame.first_layer().palette.size() - 1);
    const double per_entry = std::min(blends ? finest_interpolation : 1.0, (colour_code_count - 1) / last_entry);
    table.last_position = u32(std::lround(last_entry * per_entry));
    table.scale = per_entry * (values.scales_colour_by_size ? last_entry + 1 : last_entry);
    table.bias = values.rounds_colour_index ? 0.5 : 0;
    table.spread = blends ? 1 : 0;
    table.wrap_below = values.wraps_negative_colour ? -per_entry : -std::numeric_limits<double>::infinity();

    const u32 position_bits = std::max(u32(std::bit_width(table.last_position)), colour_code_bits - max_dither_bits);
    const u32 positions = 1U << position_bits, dithers = colour_code_count / positions;
    table.dithers = dithers;
    table.entries.resize(colour_code_count);
    for (u32 position = 0; position <= table.last_position; ++position) {
        for (u32 dither = 0; dither < dithers; ++dither) {
            const Rgba colour = colour_at(pages[dither % pages.size()], position / per_entry);
            const double threshold = (dither + 0.5) / dithers;
            const u32 entry = to_byte(colour.r / table.full_colour, threshold) |
                              to_byte(colour.g / table.full_colour, threshold) << 16 |
                              to_byte(colour.b / table.full_colour, threshold) << 8 |
                              to_byte(colour.a / table.full_alpha, threshold) << 24;
            table.entries[dither * positions + position] = entry;
            if (pages.size() == 1 && entry != table.entries[position])
                table.dither_mask = colour_code_count - positions;
        }
    }
    return table;
}

std::optional<double> visibility_of(const Xform& xform, Look look) {
    if (!(xform.weight > 0)) return std::nullopt;
    if (xform.opacity <= 0) return 0;
    return values_of(look).has_linear_opacity ? xform.opacity : std::pow(xform.opacity, std::log2(10.0));
}

WeightTable make_weight_table(const Flame& flame, Look look) {
    std::vector<std::optional<double>> visibilities;
    for (const Xform& xform : flame.first_layer().xforms) visibilities.push_back(visibility_of(xform, look));
    return make_weight_table(visibilities);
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
