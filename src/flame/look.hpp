#pragma once
// What each look changes between the histogram and the pixels.

#include "flame/flame.hpp"

#include <array>
#include <string_view>

namespace kiln {

/// Whose picture to draw. The three programs draw the same file a little differently (docs/rendering.md).
enum class Look { flam3, apophysis, fractorium };

constexpr std::string_view name_of(Look look) {
    return std::array<std::string_view, 3>{"flam3", "apophysis", "fractorium"}[int(look)];
}

/// That of the program which wrote the flame.
Look look_of(const Flame& flame);

/// These give the flame's own setting, or the look's if the file left it out.
double gamma_threshold_of(const Tone& tone, Look look);
double highlight_power_of(const Tone& tone, Look look);
PaletteMode palette_mode_of(const Layer& layer, Look look);

/// The flame's passes, or 1 if the look has none.
int passes_of(const Sampling& sampling, Look look);

enum class Estimation { never, if_radius_exceeds_minimum, if_radius_is_positive };
enum class FilterNames { shifted, literal, all_gaussian };
enum class CurveKind { none, bezier_before_background, spline_after_background };

/// The defaults are flam3's.
struct LookValues {
    double default_highlight_power = -1;
    double default_gamma_threshold = 0.01;
    PaletteMode default_palette_mode = PaletteMode::step;
    bool has_passes = true;
    bool has_fixed_density_scale = false; ///< Whether logscale_k2 is read.
    Estimation estimation = Estimation::if_radius_exceeds_minimum;
    int fixed_gutter = 0; ///< In pixels; 0 for as much as density estimation reaches.
    FilterNames filter_names = FilterNames::shifted;
    bool zero_filter_takes_first_cell = false;
    double gain = 268.0 / 256; ///< On brightness.
    double white = 256;        ///< The level of a channel of 1, before it is clamped to 255.
    bool has_highlight_power = true;
    bool mirrors_negative_light = false; ///< A filter's negative lobes count as light where vibrancy is not 1.
    CurveKind curves = CurveKind::none;
};

const LookValues& values_of(Look look);

} // namespace kiln
