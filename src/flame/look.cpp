#include "flame/look.hpp"

namespace kiln {

const LookValues& values_of(Look look) {
    static constexpr LookValues flam3{};
    static constexpr LookValues apophysis{
        .app = SourceApp::apophysis,
        .default_gamma_threshold = 0,
        .has_3d_camera = true,
        .has_final_opacity = false,
        .has_linear_opacity = true,
        .alpha_thins_density = false,
        .has_palette_mode = false,
        .unreached_entries = 1,
        .rounds_colour_index = true,
        .estimation = Estimation::never,
        .filter_names = FilterNames::all_gaussian,
        .has_highlight_power = false,
        .curves = CurveKind::bezier_before_background,
    };
    static constexpr LookValues fractorium{
        .app = SourceApp::fractorium,
        .default_highlight_power = 1,
        .default_palette_mode = PaletteMode::linear,
        .has_passes = false,
        .has_3d_camera = true,
        .has_negative_zoom = false,
        .has_rand_range = true,
        .has_bad_limit = false,
        .restarts_bad_final = false,
        .has_linear_opacity = true,
        .alpha_thins_density = false,
        .unreached_entries = 1,
        .wraps_negative_colour = true,
        .has_fixed_density_scale = true,
        .estimation = Estimation::if_radius_is_positive,
        .fixed_gutter = 10,
        .filter_names = FilterNames::literal,
        .zero_filter_takes_first_cell = true,
        .gain = 1,
        .white = 255,
        .mirrors_negative_light = true,
        .curves = CurveKind::spline_after_background,
    };
    static constexpr LookValues jwildfire{
        .app = SourceApp::jwildfire,
        .default_final_colour_type = ColourType::none,
        .has_motion_curves = true,
        .has_passes = false,
        .has_3d_camera = true,
        .has_zoom = false,
        .has_final_opacity = false,
        .has_linear_opacity = true,
        .opacity_is_chance = true,
        .starts_with_xform_0 = true,
        .choice_units = 1024,
        .tests_periodically = true,
        .has_space_camera = true,
        .has_antialiasing = true,
        .has_colour_types = true,
        .palette_gain = 200.0 / 256,
        .alpha_thins_density = false,
        .has_smooth_gradient = true,
        .unreached_entries = 2,
        .rounds_colour_index = true,
        .has_radial_filter = true,
        .estimation = Estimation::never,
        .has_highlight_power = false,
    };
    if (look == Look::automatic) throw Error("an automatic look must be resolved for a flame before it is used");
    return *std::array{&flam3, &apophysis, &fractorium, &jwildfire}.at(int(look) - 1);
}

Look look_of(const Flame& flame, Look asked) {
    if (asked != Look::automatic) return asked;
    switch (flame.info.app) {
    case SourceApp::fractorium: return Look::fractorium;
    case SourceApp::jwildfire: return Look::jwildfire;
    case SourceApp::apophysis: return Look::apophysis;
    default: return Look::flam3;
    }
}

double gamma_threshold_of(const Tone& tone, Look look) {
    return tone.gamma_threshold.value_or(values_of(look).default_gamma_threshold);
}

double highlight_power_of(const Tone& tone, Look look) {
    return tone.highlight_power.value_or(values_of(look).default_highlight_power);
}

PaletteMode palette_mode_of(const Layer& layer, Look look) {
    if (values_of(look).has_smooth_gradient) return layer.smooth_gradient ? PaletteMode::linear : PaletteMode::step;
    return layer.palette_mode.value_or(values_of(look).default_palette_mode);
}

ColourType colour_type_of(const Xform& xform, bool is_final, Look look) {
    return xform.colour_type.value_or(is_final ? values_of(look).default_final_colour_type : ColourType::diffusion);
}

int passes_of(const Sampling& sampling, Look look) { return values_of(look).has_passes ? sampling.passes : 1; }

} // namespace kiln
