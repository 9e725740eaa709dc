#include "postprocess/compositor.hpp"

#include <algorithm>

namespace kiln {

Compositor make_compositor(const Tone& tone, const Grid& strip) {
    const Rgb& plain = tone.background;
    const BackgroundGradient gradient = tone.gradient.value_or(BackgroundGradient{{plain, plain, plain, plain}});
    // With a centre, JWildfire reaches the last node a few pixels before the edge, and carries on past it.
    const auto nodes_per_pixel = [&](int pixels) {
        return gradient.centre ? 1.0F / float(std::max(pixels / 2 - 1, 1)) : 2.0F / float(std::max(pixels - 1, 1));
    };
    Compositor compositor{.nodes_per_column = nodes_per_pixel(strip.width),
                          .nodes_per_row = nodes_per_pixel(strip.whole().height),
                          .first_row = strip.above,
                          .cover_gain = float(1 - std::atan(3 * (tone.foreground_opacity - 1)) / 1.25),
                          .saturation_shift = float(tone.saturation - 1)};
    for (const int index : {0, 1, 2}) {
        const auto level = [&](const Rgb& colour) {
            return float(std::round(255 * std::clamp(colour[index], 0.0, 1.0)));
        };
        const auto& [upper_left, upper_right, lower_left, lower_right] = gradient.corners;
        for (const int row : {0, 1, 2}) {
            const float left = std::lerp(level(upper_left), level(lower_left), float(row) / 2);
            const float right = std::lerp(level(upper_right), level(lower_right), float(row) / 2);
            for (const int column : {0, 1, 2})
                compositor.nodes[row][column][index] = std::lerp(left, right, float(column) / 2);
        }
        if (gradient.centre) compositor.nodes[1][1][index] = level(*gradient.centre);
    }
    return compositor;
}

} // namespace kiln
