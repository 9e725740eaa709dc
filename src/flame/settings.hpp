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
constexpr auto keywords(Easing /*tag*/) { return word_list("none", "in", "out", "in_out"); }

constexpr auto keywords(Spline::Kind /*tag*/) { return word_list("SPLINE", "LINEAR", "BEZIER"); }
constexpr auto keywords(ColourType /*tag*/) {
    return word_list("DIFFUSION", "NONE", "DISTANCE", "CYCLIC", "TARGET", "TARGETG");
}
constexpr auto keywords(PostSymmetry::Kind /*tag*/) { return word_list("NONE", "X_AXIS", "Y_AXIS", "POINT"); }
constexpr auto keywords(ChannelMixer::Mode /*tag*/) { return word_list("OFF", "BRIGHTNESS", "RGB", "FULL"); }
constexpr auto keywords(RadialKernel /*tag*/) {
    return word_list("MITCHELL_SMOOTH", "MITCHELL", "MITCHELL_SINEPOW", "GAUSSIAN", "SINEPOW5", "SINEPOW10",
                     "SINEPOW15", "BOX", "TRIANGLE", "HERMITE", "BELL", "QUADRATIC", "BSPLINE", "CATROM", "BLACKMAN",
                     "HANNING", "HAMMING", "LANCZOS2", "LANCZOS3");
}

/// The kinds of JWildfire's background. The model holds the kind in whether there is a gradient, and a centre.
enum class BackgroundType { plain, corners, corners_and_centre };
constexpr auto keywords(BackgroundType /*tag*/) { return word_list("SINGLE_COLOR", "GRADIENT_2X2", "GRADIENT_2X2_C"); }

template <class Enum> constexpr std::string_view keyword(Enum value) { return keywords(value)[int(value)]; }

/// The enumerator whose keyword is `text`, ignoring case and surrounding space.
template <class Enum> std::optional<Enum> parse_keyword(std::string_view text) {
    constexpr auto words = keywords(Enum{});
    const auto found = std::ranges::find(words, lower_case(trimmed(text)), lower_case);
    return found == words.end() ? std::nullopt : std::optional(Enum(found - words.begin()));
}

/// The program that a `version` attribute names.
SourceApp app_of(std::string_view version);

/// Whether a `version` attribute names any program that Kiln knows, flam3 and its front ends included.
bool names_a_known_app(std::string_view version);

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

/// Calls visit(attribute, member) for each setting of a flame that only JWildfire has and that is one member.
template <class AnyFlame> void visit_jwildfire_settings(AnyFlame& flame, const auto& visit) {
    auto& view = flame.camera.view3d;
    visit("cam_roll", view.bank);
    visit("cam_pos_x", view.position[0]);
    visit("cam_pos_y", view.position[1]);
    visit("cam_pos_z", view.position[2]);
    visit("new_dof", view.depth_of_field.has_focus);
    visit("cam_xfocus", view.depth_of_field.focus[0]);
    visit("cam_yfocus", view.depth_of_field.focus[1]);
    visit("cam_zfocus", view.depth_of_field.focus[2]);
    visit("cam_dof_area", view.depth_of_field.area);
    visit("cam_dof_exponent", view.depth_of_field.exponent);
    visit("cam_dof_scale", view.depth_of_field.scale);
    visit("cam_dof_fade", view.depth_of_field.fade);
    visit("cam_zdimish", view.depth_fade.strength);
    visit("cam_zdimdist", view.depth_fade.depth);
    visit("cam_zdimcolor", view.depth_fade.colour);
    auto& sampling = flame.sampling;
    visit("antialias_amount", sampling.antialiasing.chance);
    visit("antialias_radius", sampling.antialiasing.radius);
    visit("post_symmetry_type", sampling.post_symmetry.kind);
    visit("post_symmetry_order", sampling.post_symmetry.order);
    visit("post_symmetry_centre_x", sampling.post_symmetry.centre[0]);
    visit("post_symmetry_centre_y", sampling.post_symmetry.centre[1]);
    visit("post_symmetry_distance", sampling.post_symmetry.distance);
    visit("post_symmetry_rotation", sampling.post_symmetry.rotation);
    visit("post_blur_radius", sampling.post_blur.radius);
    visit("post_blur_fade", sampling.post_blur.fade);
    visit("post_blur_falloff", sampling.post_blur.falloff);
    visit("filter_kernel", flame.filter.kernel);
    visit("filter_low_density", flame.filter.adaptive_density);
    visit("filter_sharpness", flame.filter.adaptive_sharpness);
    visit("contrast", flame.tone.contrast);
    visit("saturation", flame.tone.saturation);
    visit("fg_opacity", flame.tone.foreground_opacity);
    visit("white_level", flame.tone.white_level);
    visit("low_density_brightness", flame.tone.low_density_brightness);
    visit("balancing_red", flame.tone.balance[0]);
    visit("balancing_green", flame.tone.balance[1]);
    visit("balancing_blue", flame.tone.balance[2]);
    visit("mixer_mode", flame.tone.mixer.mode);
    visit("frame", flame.animation.frame);
    visit("frame_count", flame.animation.frame_count);
    visit("fps", flame.animation.fps);
    visit("motion_blur_length", flame.animation.blur_length);
    visit("motion_blur_timestep", flame.animation.blur_step);
    visit("motion_blur_decay", flame.animation.blur_decay);
}

/// Calls visit(attribute, member) for each setting of an xform that only JWildfire has.
template <class AnyXform> void visit_jwildfire_xform_settings(AnyXform& xform, const auto& visit) {
    visit("yzCoefs", xform.affine3d.yz);
    visit("zxCoefs", xform.affine3d.xz);
    visit("yzPost", xform.post3d.yz);
    visit("zxPost", xform.post3d.xz);
    visit("color_type", xform.colour_type);
    visit("targetcolor", xform.target_colour);
    visit("mod_gamma", xform.modifiers.gamma.value);
    visit("mod_gamma_speed", xform.modifiers.gamma.symmetry);
    visit("mod_contrast", xform.modifiers.contrast.value);
    visit("mod_contrast_speed", xform.modifiers.contrast.symmetry);
    visit("mod_saturation", xform.modifiers.saturation.value);
    visit("mod_saturation_speed", xform.modifiers.saturation.symmetry);
    visit("mod_hue", xform.modifiers.hue.value);
    visit("mod_hue_speed", xform.modifiers.hue.symmetry);
}

/// Calls visit(attribute, member) for each setting of a <layer>.
template <class AnyLayer> void visit_layer_settings(AnyLayer& layer, const auto& visit) {
    visit("weight", layer.weight);
    visit("density", layer.density);
    visit("visible", layer.visible);
    visit("layer_name", layer.name);
    visit("smooth_gradient", layer.smooth_gradient);
}

/// Calls visit(start of its attributes, spline) for each of the mixer's curves.
template <class AnyMixer> void visit_mixer_curves(AnyMixer& mixer, const auto& visit) {
    constexpr std::string_view letters = "rgb";
    for (const int made : {0, 1, 2})
        for (const int read : {0, 1, 2})
            visit(std::string("mixer_") + letters[made] + letters[read] + "_curve", mixer.curves[made][read]);
}

/// The attributes of a gradient's corners, in the order of BackgroundGradient::corners, and then that of its centre.
inline constexpr auto gradient_attributes =
    word_list("background_ul", "background_ur", "background_ll", "background_lr", "background_cc");

/// Calls visit(attribute, member) for each of the blend and loop rules that the program `app` has.
template <class AnyFlame> void visit_rules(AnyFlame& flame, SourceApp app, const auto& visit) {
    visit("interpolation", flame.blend.interpolation);
    visit("interpolation_type", flame.blend.affines);
    visit("palette_interpolation", flame.blend.palettes);
    visit("hsv_rgb_palette_blend", flame.blend.rgb_fraction);
    visit("kiln_easing", flame.loop.easing);
    visit("kiln_loop_frames", flame.loop.frames);
    visit("kiln_fps", flame.loop.frames_per_second);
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
