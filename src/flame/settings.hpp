#pragma once
// The names that files have for a flame's settings. The reader, the writer and validation share these lists.

#include "flame/flame.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace kiln {

template <class... Words> constexpr auto word_list(Words... words) { return std::array{std::string_view(words)...}; }

// Each of these gives the words that files have for an enumeration's values, in order.
constexpr auto keywords(Randomness /*tag*/) { return word_list("flam3", "box-muller"); }
constexpr auto keywords(PaletteMode /*tag*/) { return word_list("step", "linear"); }
constexpr auto keywords(TemporalFilter /*tag*/) { return word_list("box", "gaussian", "exp"); }
constexpr auto keywords(FilterShape /*tag*/) {
    return word_list("gaussian", "hermite", "box", "triangle", "bell", "quadratic", "bspline", "lanczos3", "lanczos2",
                     "mitchell", "blackman", "catrom", "hamming", "hanning");
}
constexpr auto keywords(SourceApp /*tag*/) {
    return word_list("flam3", "Apophysis", "Fractorium", "JWildfire", "Kiln");
}
constexpr auto keywords(Interpolation /*tag*/) { return word_list("linear", "smooth"); }
constexpr auto keywords(AffineBlend /*tag*/) { return word_list("log", "linear", "old", "older"); }
constexpr auto keywords(PaletteBlend /*tag*/) { return word_list("hsv_circular", "hsv", "rgb", "sweep"); }

template <class Enum> constexpr std::string_view keyword(Enum value) { return keywords(value)[int(value)]; }

/// The enumerator whose keyword is `text`, ignoring case and surrounding space.
template <class Enum> std::optional<Enum> parse_keyword(std::string_view text) {
    constexpr auto words = keywords(Enum{});
    const auto found = std::ranges::find(words, lower_case(trimmed(text)));
    return found == words.end() ? std::nullopt : std::optional(Enum(found - words.begin()));
}

/// The program that a `version` attribute names.
SourceApp app_of(std::string_view version);

/// Calls visit(attribute, member, always) for each setting that is one member. Unless `always`, a setting at its
/// default is left out of files.
template <class AnyFlame> void visit_settings(AnyFlame& flame, const auto& visit) {
    visit("time", flame.time, true);
    visit("center", flame.camera.centre, true);
    visit("scale", flame.camera.scale, true);
    visit("zoom", flame.camera.zoom, false);
    visit("rotate", flame.camera.rotate, true);
    visit("cam_pitch", flame.camera.view3d.pitch, false);
    visit("cam_yaw", flame.camera.view3d.yaw, false);
    visit("cam_perspective", flame.camera.view3d.perspective, false);
    visit("cam_zpos", flame.camera.view3d.zpos, false);
    visit("cam_dof", flame.camera.view3d.dof, false);
    visit("blur_curve", flame.camera.view3d.blur_curve, false);
    visit("new_linear", flame.info.new_linear, false);
    visit("quality", flame.sampling.quality, true);
    visit("supersample", flame.sampling.supersample, true);
    visit("passes", flame.sampling.passes, false);
    visit("sub_batch_size", flame.sampling.orbit_length, false);
    visit("fuse", flame.sampling.warm_up, false);
    visit("randomness", flame.sampling.randomness, false);
    visit("rand_range", flame.sampling.rand_range, false);
    visit("filter", flame.filter.radius, true);
    visit("filter_shape", flame.filter.shape, false);
    visit("estimator_radius", flame.filter.estimator_radius, true);
    visit("estimator_minimum", flame.filter.estimator_minimum, true);
    visit("estimator_curve", flame.filter.estimator_curve, true);
    visit("temporal_samples", flame.sampling.temporal_samples, false);
    visit("temporal_filter_type", flame.sampling.temporal_filter, false);
    visit("temporal_filter_width", flame.sampling.temporal_filter_width, false);
    visit("temporal_filter_exp", flame.sampling.temporal_filter_exp, false);
    visit("background", flame.tone.background, true);
    visit("brightness", flame.tone.brightness, true);
    visit("gamma", flame.tone.gamma, true);
    visit("gamma_threshold", flame.tone.gamma_threshold, false);
    visit("vibrancy", flame.tone.vibrancy, true);
    visit("highlight_power", flame.tone.highlight_power, false);
    visit("logscale_k2", flame.tone.logscale_k2, false);
    visit("palette_mode", flame.first_layer().palette_mode, false);
}

/// Calls visit(attribute, member) for each of the blend and loop rules that the program `app` has.
template <class AnyFlame> void visit_rules(AnyFlame& flame, SourceApp app, const auto& visit) {
    visit("interpolation", flame.blend.interpolation);
    visit("interpolation_type", flame.blend.affines);
    visit("palette_interpolation", flame.blend.palettes);
    visit("hsv_rgb_palette_blend", flame.blend.rgb_fraction);
    if (app != SourceApp::fractorium) return;
    visit("rotations", flame.loop.rotations);
    visit("seconds_per_rotation", flame.loop.seconds_per_rotation);
    visit("rotate_xforms_cw", flame.loop.rotate_xforms_cw);
    visit("blend_seconds", flame.loop.blend_seconds);
    visit("rotations_per_blend", flame.loop.rotations_per_blend);
    visit("blend_rotate_xforms_cw", flame.loop.blend_rotate_xforms_cw);
    visit("linear_blend", flame.loop.linear_blend);
    visit("stagger", flame.loop.stagger);
}

/// The attributes of an xform that are one number each.
inline constexpr std::array<std::pair<std::string_view, double Xform::*>, 7> xform_numbers = {
    {{"weight", &Xform::weight},
     {"color", &Xform::colour},
     {"color_speed", &Xform::colour_speed},
     {"opacity", &Xform::opacity},
     {"animate", &Xform::animate},
     {"animate_origin", &Xform::animate_origin},
     {"var_color", &Xform::direct_colour}}};

/// Each tone curve's own attribute. The attribute `curves` holds the first four points of all of them, in this order.
inline constexpr std::array<std::pair<std::string_view, Curve Curves::*>, 4> curve_attributes = {
    {{"overall_curve", &Curves::overall},
     {"red_curve", &Curves::red},
     {"green_curve", &Curves::green},
     {"blue_curve", &Curves::blue}}};

} // namespace kiln
