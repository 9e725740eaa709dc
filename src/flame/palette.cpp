#include "flame/palette.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {

Hsv to_hsv(const Rgba& colour) {
    const auto [r, g, b, alpha] = colour;
    const double value = std::max({r, g, b}), range = value - std::min({r, g, b});
    if (range == 0 || value == 0) return {0, 0, value};
    const double sixths = value == r ? (g - b) / range : value == g ? 2 + (b - r) / range : 4 + (r - g) / range;
    return {(sixths < 0 ? sixths + 6 : sixths) / 6, range / value, value};
}

Rgba to_rgb(const Hsv& colour) {
    const double hue = 6 * (colour.hue - std::floor(colour.hue));
    const auto channel = [&](double offset) {
        const double sixths = offset + hue < 6 ? offset + hue : offset + hue - 6;
        return colour.value * (1 - colour.saturation * std::clamp(std::min(sixths, 4 - sixths), 0.0, 1.0));
    };
    return {channel(5), channel(3), channel(1), 1};
}

void correct_colours(Palette& palette, const Hsv& correction) {
    if (correction.hue == std::floor(correction.hue) && correction.saturation == 1 && correction.value == 1) return;
    for (Rgba& colour : palette) {
        const auto [hue, saturation, value] = to_hsv(colour);
        const double alpha = colour.a;
        colour = to_rgb(
            {hue + correction.hue, std::clamp(saturation * correction.saturation, 0.0, 1.0), value * correction.value});
        colour.a = alpha;
    }
}

bool is_absent(const Palette& palette) { return std::ranges::count(palette, Rgba{}) == std::ssize(palette); }

} // namespace kiln
