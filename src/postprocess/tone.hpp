#pragma once
// From filtered light to a pixel's bytes.

#include "postprocess/compositor.hpp"
#include "postprocess/curves.hpp"
#include "postprocess/light.hpp"
#include "postprocess/linear.hpp"
#include "postprocess/settings.hpp"

#include <cmath>

namespace kiln {

struct ToneMapper {
    float brightness, inverse_gamma;
    float threshold, threshold_slope; ///< Below the threshold, the gamma curve gives way to a line of this slope.
    float vibrancy, highlight_power;
    float white;
    float background[3]; ///< In levels.
    bool transparent, mirrors_negative_light, curves_before_background;
    const float* curves;  ///< From tabulate_curves(), in the memory of the device that runs this; null for none.
    bool uses_compositor; ///< Whether the compositor takes the place of `background`.
    Compositor compositor;

    /// Red, green, blue and alpha, from the low byte up, for the pixel at (x, y) of the strip.
    KILN_HD u32 operator()(const Light& filtered, int x, int y) const {
        const Shade shade = shade_of(filtered, x, y, true);
        u32 pixel = u32(top_level * shade.alpha) << 24;
        KILN_UNROLL
        for (int index = 0; index < 3; ++index) pixel |= u32(limited(shade.levels[index], top_level)) << (8 * index);
        return pixel;
    }

    /// The pixel with 16 bits a channel: Depth::sixteen, or Depth::half if `linear`.
    KILN_HD u64 deep(const Light& filtered, int x, int y, bool linear) const {
        constexpr float top_word = 65535;
        const Shade shade = shade_of(filtered, x, y, false);
        u64 pixel = u64(linear ? half_bits(shade.alpha) : u32(top_word * shade.alpha)) << 48;
        KILN_UNROLL
        for (int index = 0; index < 3; ++index) {
            const float level = shade.levels[index];
            const u32 word = linear ? half_bits(shade.alpha * light_of_srgb(level / top_level))
                                    : u32(top_word / top_level * limited(level, top_level));
            pixel |= u64(word) << (16 * index);
        }
        return pixel;
    }

private:
    KILN_HD Shade shade_of(const Light& filtered, int x, int y, bool in_levels) const {
        const Light light = brightness * filtered;
        const float colour[3] = {light.red, light.green, light.blue};
        const float cover = cover_of(light.density), alpha = cover < 1 ? cover : 1;
        const float gain = light.density > 0 ? white * vibrancy * cover / light.density : 0;
        Shade shade{{gain * colour[0], gain * colour[1], gain * colour[2]}, transparent ? alpha : 1};
        tame_highlights(shade.levels);

        KILN_UNROLL
        for (int index = 0; index < 3; ++index) {
            float level = shade.levels[index];
            const float own = mirrors_negative_light ? fabsf(colour[index]) : colour[index];
            if (vibrancy != 1 && own > 0) level += white * (1 - vibrancy) * powf(own, inverse_gamma);
            if (curves && curves_before_background) level = curved(level, index);
            if (!uses_compositor)
                level = !transparent ? level + (1 - alpha) * background[index] : alpha > 0 ? level / alpha : 0;
            if (curves && !curves_before_background) level = curved(level, index);
            shade.levels[index] = level;
        }
        if (!uses_compositor) return shade;
        shade.alpha = cover;
        shade = compositor(shade, x, y, in_levels);
        if (!transparent) shade.alpha = 1;
        return shade;
    }

    KILN_HD float cover_of(float density) const {
        if (!(density > 0)) return 0;
        const float curve = powf(density, inverse_gamma);
        if (density >= threshold) return curve;
        const float share = density / threshold;
        return (1 - share) * density * threshold_slope + share * curve;
    }

    KILN_HD void tame_highlights(float (&levels)[3]) const {
        if (highlight_power <= -1) return;
        const float largest = fmaxf(levels[0], fmaxf(levels[1], levels[2]));
        if (largest <= top_level) return;
        const float fit = top_level / largest;
        if (highlight_power < 0) {
            for (float& level : levels) level *= (1 + highlight_power) * fit - highlight_power;
        } else {
            // Written from the largest channel, so that rounding cannot take that one below the top level.
            const float paling = fit * powf(fit, highlight_power);
            for (float& level : levels) level = top_level - (largest - level) * paling;
        }
    }

    KILN_HD float curved(float level, int index) const {
        const float position = level >= white ? curve_steps : limited(level / white, 1) * curve_steps;
        const int below = position < curve_steps ? int(position) : curve_steps - 1;
        const float* pair = curves + index * (curve_steps + 1) + below;
        return white * (pair[0] + (position - float(below)) * (pair[1] - pair[0]));
    }
};

/// A ToneMapper, with the curves that it points to in the host's memory.
struct TonePlan {
    TonePlan(const ToneSettings& settings, const Grid& strip, bool transparent);
    TonePlan(const TonePlan&) = delete;
    TonePlan& operator=(const TonePlan&) = delete;

    std::vector<float> curves;
    ToneMapper tone{};
};

} // namespace kiln
