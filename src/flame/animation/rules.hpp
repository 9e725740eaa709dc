#pragma once
// The attributes that say how a keyframe blends into the next. A Flame keeps them as text.

#include "flame/flame.hpp"

#include <string>
#include <vector>

namespace kiln {

enum class Interpolation { linear, smooth };
/// `old` and `older` blend as `linear` does, but leave xforms as they are where the other key has none.
enum class AffineBlend { log, linear, old, older };
enum class PaletteBlend { hsv_circular, hsv, rgb, sweep };

struct BlendRules {
    Interpolation interpolation = Interpolation::linear;
    AffineBlend affines = AffineBlend::log; ///< The attribute interpolation_type.
    PaletteBlend palettes = PaletteBlend::hsv_circular;
    double rgb_share = 0; ///< Of hsv_circular: the attribute hsv_rgb_palette_blend.

    bool is_legacy() const { return affines == AffineBlend::old || affines == AffineBlend::older; }
    bool operator==(const BlendRules&) const = default;
};

/// An unknown keyword leaves the default and adds a warning. Throws InputError for a bad number.
BlendRules blend_rules(const Flame& flame, std::vector<std::string>* warnings = nullptr);

/// Replaces the flame's attributes for them.
void set_blend_rules(Flame& flame, const BlendRules& rules);

} // namespace kiln
