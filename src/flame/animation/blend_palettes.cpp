#include "flame/animation/blend.hpp"

#include <cmath>

namespace kiln {
namespace {

Rgba clamped(const Rgba& colour) {
    const auto limit = [](double channel) { return std::clamp(channel, 0.0, 1.0); };
    return {limit(colour.r), limit(colour.g), limit(colour.b), limit(colour.a)};
}

Rgba mix_colours(const BlendWeights& weights, const auto& colour_of) {
    const auto mix = [&](double Rgba::*channel) {
        return weights.mix([&](std::size_t key) { return colour_of(key).*channel; });
    };
    return {mix(&Rgba::r), mix(&Rgba::g), mix(&Rgba::b), mix(&Rgba::a)};
}

Palette stretched(const Layer& layer, std::size_t size, Look look) {
    const Palette& palette = layer.palette;
    if (palette.size() == size) return palette;
    Palette longer(size);
    if (palette.empty()) return longer;
    for (std::size_t i = 0; i < size; ++i) {
        const double place = double(i * palette.size()) / double(size);
        const double beyond = palette_mode_of(layer, look) == PaletteMode::linear ? place - std::floor(place) : 0;
        longer[i] = mix_colours(BlendWeights::linear(beyond), [&](std::size_t step) {
            return palette[std::min(std::size_t(place) + step, palette.size() - 1)];
        });
    }
    return longer;
}

/// The hue in sixths of a turn, rounded as in flam3: 8-bit colours are often exact opposites, and then the last bit
/// decides which way round the hue goes.
double hue_in_sixths(const Rgba& colour) {
    const double top = std::max({colour.r, colour.g, colour.b}), range = top - std::min({colour.r, colour.g, colour.b});
    if (range == 0 || top == 0) return 0;
    const double r = (top - colour.r) / range, g = (top - colour.g) / range, b = (top - colour.b) / range;
    const double hue = colour.r == top ? b - g : colour.g == top ? 2 + r - b : 4 + g - r;
    return hue < 0 ? hue + 6 : hue;
}

} // namespace

PaletteBlender::PaletteBlender(std::span<const Layer> keys, const BlendRules& rules, Look look) : rules_(rules) {
    if (std::ranges::all_of(keys, [&](const Layer& key) { return key.palette == keys[0].palette; })) {
        Palette& only = palettes_.emplace_back(keys[0].palette);
        if (rules.palettes != PaletteBlend::sweep) std::ranges::transform(only, only.begin(), clamped);
        return;
    }
    std::size_t size = 0;
    for (const Layer& key : keys) size = std::max(size, key.palette.size());
    for (const Layer& key : keys) palettes_.push_back(stretched(key, size, look));
    if (rules.palettes == PaletteBlend::rgb || rules.palettes == PaletteBlend::sweep) return;

    for (const Palette& palette : palettes_)
        std::ranges::transform(palette, std::back_inserter(hsv_.emplace_back()), to_hsv);
    if (rules.palettes != PaletteBlend::hsv_circular || keys.size() != 2) return;
    for (std::size_t i = 0; i < size; ++i) {
        const double step = hue_in_sixths(palettes_[1][i]) - hue_in_sixths(palettes_[0][i]);
        if (std::abs(step) > 3) hsv_[0][i].hue += std::copysign(1.0, step);
    }
}

Palette PaletteBlender::blend(const BlendWeights& weights) const {
    if (palettes_.size() == 1) return palettes_[0];
    const double rgb_fraction = rules_.palettes == PaletteBlend::hsv_circular ? rules_.rgb_fraction.value_or(0) : 0;
    Palette palette(palettes_[0].size());
    for (std::size_t i = 0; i < palette.size(); ++i) {
        if (rules_.palettes == PaletteBlend::sweep) {
            palette[i] = palettes_[double(i) < double(palette.size()) * weights[0] ? 0 : 1][i];
            continue;
        }
        Rgba colour = mix_colours(weights, [&](std::size_t key) -> const Rgba& { return palettes_[key][i]; });
        if (!hsv_.empty()) {
            const auto mix = [&](double Hsv::*part) {
                return weights.mix([&](std::size_t key) { return hsv_[key][i].*part; });
            };
            const Rgba turned = to_rgb({mix(&Hsv::hue), mix(&Hsv::saturation), mix(&Hsv::value)});
            for (const auto channel : {&Rgba::r, &Rgba::g, &Rgba::b})
                colour.*channel = turned.*channel + rgb_fraction * (colour.*channel - turned.*channel);
        }
        palette[i] = clamped(colour);
    }
    return palette;
}

} // namespace kiln
