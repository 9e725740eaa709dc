#pragma once
// JWildfire's last steps from a toned pixel to its levels: the background, and then the saturation.

#include "postprocess/settings.hpp"

#include <cmath>

namespace kiln {

inline constexpr float top_level = 255;

/// A pixel before it is clamped and cut to whole levels. Alpha is straight.
struct Shade {
    float levels[3], alpha;
};

/// NaN becomes 0.
KILN_HD float limited(float value, float top) { return value > top ? top : value > 0 ? value : 0; }

struct Compositor {
    /// The background's levels at the corners, the middles of the edges and the centre, by row, column and channel.
    float nodes[3][3][3];
    float nodes_per_column, nodes_per_row;
    int first_row;          ///< The row of the whole picture at which this strip starts.
    float cover_gain;       ///< What the flame's foreground opacity makes of a pixel's cover.
    float saturation_shift; ///< This is added to each pixel's saturation.

    /// `toned` has the cover as its alpha, which is 0 where there is no density. With `in_levels`, each step is rounded
    /// as JWildfire rounds it. The colour includes the background, whatever the alpha.
    KILN_HD Shade operator()(const Shade& toned, int x, int y, bool in_levels) const {
        const float alpha = rounded(limited(top_level * toned.alpha * cover_gain, top_level), in_levels);
        // The half keeps a whole level from being cut to the one below it.
        Shade shade{{}, fminf((alpha + (in_levels ? 0.5F : 0)) / top_level, 1)};
        KILN_UNROLL
        for (int index = 0; index < 3; ++index) {
            const float background = rounded(background_at(x, y, index), in_levels);
            const float behind = (top_level - alpha) * background / 256;
            shade.levels[index] = toned.alpha > 0
                                      ? rounded(toned.levels[index], in_levels) + (in_levels ? floorf(behind) : behind)
                                      : background;
        }
        if (saturation_shift != 0) shift_saturation(shade.levels, in_levels);
        return shade;
    }

private:
    KILN_HD static float rounded(float level, bool in_levels) { return in_levels ? floorf(level + 0.5F) : level; }
    KILN_HD static float between(float from, float to, float share) { return from + share * (to - from); }

    KILN_HD float background_at(int x, int y, int index) const {
        const float across = float(x) * nodes_per_column, down = float(y + first_row) * nodes_per_row;
        const int column = across < 1 ? 0 : 1, row = down < 1 ? 0 : 1;
        const float upper = between(nodes[row][column][index], nodes[row][column + 1][index], across - float(column));
        const float lower =
            between(nodes[row + 1][column][index], nodes[row + 1][column + 1][index], across - float(column));
        return limited(between(upper, lower, down - float(row)), top_level);
    }

    /// Keeps the hue and the lightness of HSL. A grey has the hue of red.
    KILN_HD void shift_saturation(float (&levels)[3], bool in_levels) const {
        for (float& level : levels) level = limited(level, top_level);
        const float max = fmaxf(levels[0], fmaxf(levels[1], levels[2])),
                    min = fminf(levels[0], fminf(levels[1], levels[2]));
        const float lightness = (max + min) / 2, full_chroma = top_level - fabsf(max + min - top_level);
        const float chroma = limited(max - min + saturation_shift * full_chroma, full_chroma);
        KILN_UNROLL
        for (int index = 0; index < 3; ++index) {
            const float place = max > min ? (levels[index] - lightness) / (max - min) : index == 0 ? 0.5F : -0.5F;
            levels[index] = rounded(lightness + place * chroma, in_levels);
        }
    }
};

/// The compositor for the pixels of one strip.
Compositor make_compositor(const Tone& tone, const Grid& strip);

} // namespace kiln
