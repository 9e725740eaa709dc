#pragma once
// flam3, Apophysis, Fractorium and JWildfire draw the same file differently (docs/rendering.md). A look says whose
// picture to draw, and LookValues lists every difference.

#include "flame/flame.hpp"

#include <array>
#include <string_view>

namespace kiln {

/// `automatic` stands for the look of the program that wrote the flame. It must be resolved before anything is drawn.
enum class Look { automatic, flam3, apophysis, fractorium, jwildfire };

/// Every look but the automatic one.
inline constexpr std::array resolved_looks{Look::flam3, Look::apophysis, Look::fractorium, Look::jwildfire};

/// The spelling in options, pictures and checkpoints.
constexpr std::string_view name_of(Look look) {
    return std::array<std::string_view, 5>{"auto", "flam3", "apophysis", "fractorium", "jwildfire"}[int(look)];
}

/// The look in which to draw a flame: `asked` or, if that is automatic, the look of the program that wrote the flame.
Look look_of(const Flame& flame, Look asked = Look::automatic);

/// When density estimation runs.
enum class Estimation { never, if_radius_exceeds_minimum, if_radius_is_positive };
/// Which filter a FilterShape selects. flam3's table of names is shifted against its table of filters.
enum class FilterNames { shifted, literal, all_gaussian };
enum class CurveKind { none, bezier_before_background, spline_after_background };

/// All that one look does differently from another. The defaults are flam3's.
struct LookValues {
    SourceApp app = SourceApp::flam3; ///< The program whose forms of the variations are used.

    // Settings that a file may leave out.
    double default_highlight_power = -1;
    double default_gamma_threshold = 0.01;
    PaletteMode default_palette_mode = PaletteMode::step;
    ColourType default_final_colour_type = ColourType::diffusion;

    bool has_motion_curves = false; ///< Whether motion curves act, and JWildfire's motion blur with them.

    // Orbits and the camera.
    bool has_passes = true;
    bool has_3d_camera = false;
    bool has_zoom = true;
    bool has_negative_zoom = true;   ///< If false, a zoom below 0 counts as 0.
    bool has_rand_range = false;     ///< If false, orbits start within 1 of each axis.
    bool has_bad_limit = true;       ///< A point beyond flam3's limit restarts its orbit, although it is finite.
    bool restarts_bad_final = true;  ///< A bad point from the final xform is replaced by a random one.
    bool has_final_opacity = true;   ///< The final xform's opacity is the chance that it is applied.
    bool has_linear_opacity = false; ///< If false, a sample's visibility is its xform's opacity to the power log2(10).
    bool opacity_is_chance = false;  ///< A step is plotted with the chance of its visibility, and then in full.
    bool starts_with_xform_0 = false;
    int choice_units = 1 << 14;      ///< An xform's chance is a whole number of these parts.
    bool tests_periodically = false; ///< Bad points last until the next test, and are replaced with a longer warm-up.
    bool has_space_camera = false;   ///< The 3D camera is JWildfire's, and affines may be 3D too.
    bool has_antialiasing = false;   ///< With JWildfire's antialiasing come its cells, post symmetry and post blur.

    // Palette look-up.
    bool has_colour_types = false;      ///< Whether colour types and modifiers act, and colours are clamped to ±1.
    double palette_gain = 1;            ///< A factor on the palette's colours, but not on a variation's own.
    bool alpha_thins_density = true;    ///< If false, an entry's alpha only darkens its colour.
    bool has_palette_mode = true;       ///< If false, neighbouring entries are never blended.
    bool has_smooth_gradient = false;   ///< A layer's smooth_gradient takes the place of its palette mode.
    int unreached_entries = 0;          ///< The index is the colour times the palette's size less this.
    bool rounds_colour_index = false;   ///< The nearest entry is taken, not the one below.
    bool wraps_negative_colour = false; ///< An index of -1 or less selects the last entry, not the first.

    // Filters and tone.
    bool has_radial_filter = false;       ///< With JWildfire's filter come its gutter, log density and backgrounds.
    bool has_fixed_density_scale = false; ///< Whether logscale_k2 is read.
    Estimation estimation = Estimation::if_radius_exceeds_minimum;
    int fixed_gutter = 0; ///< The gutter in pixels; 0 for as much as density estimation reaches.
    FilterNames filter_names = FilterNames::shifted;
    bool zero_filter_takes_first_cell = false; ///< At a filter radius of 0, a pixel shows only its first cell.
    double gain = 268.0 / 256;                 ///< A factor on brightness.
    double white = 256;                        ///< The level of a channel of 1, before it is clamped to 255.
    bool has_highlight_power = true;
    bool mirrors_negative_light = false; ///< A filter's negative lobes count as light where vibrancy is not 1.
    CurveKind curves = CurveKind::none;
};

/// The look must not be automatic.
const LookValues& values_of(Look look);

// Each of these gives the flame's own setting, or the look's default if the file left it out.
double gamma_threshold_of(const Tone& tone, Look look);
double highlight_power_of(const Tone& tone, Look look);
PaletteMode palette_mode_of(const Layer& layer, Look look);
ColourType colour_type_of(const Xform& xform, bool is_final, Look look);

/// The flame's number of passes, or 1 if the look has no passes.
int passes_of(const Sampling& sampling, Look look);

} // namespace kiln
