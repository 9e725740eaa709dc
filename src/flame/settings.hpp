#pragma once
// How files spell a flame's settings: one list for the reader and the writer.

#include "flame/flame.hpp"

#include <array>
#include <string_view>

namespace kiln {

/// Each enumerator's word in files, in the order of the enumeration.
constexpr auto keywords(Randomness /*tag*/) { return std::to_array<std::string_view>({"flam3", "box-muller"}); }
constexpr auto keywords(PaletteMode /*tag*/) { return std::to_array<std::string_view>({"step", "linear"}); }
constexpr auto keywords(TemporalFilter /*tag*/) { return std::to_array<std::string_view>({"box", "gaussian", "exp"}); }
constexpr auto keywords(FilterShape /*tag*/) {
    return std::to_array<std::string_view>({"gaussian", "hermite", "box", "triangle", "bell", "quadratic", "bspline",
                                            "lanczos3", "lanczos2", "mitchell", "blackman", "catrom", "hamming",
                                            "hanning"});
}
constexpr auto keywords(SourceApp /*tag*/) {
    return std::to_array<std::string_view>({"flam3", "Apophysis", "Fractorium", "JWildfire", "Kiln"});
}

template <class Enum> constexpr std::string_view keyword(Enum value) { return keywords(value)[int(value)]; }

/// The program that a `version` attribute names.
SourceApp app_of(std::string_view version);

/// Calls visit(attribute, member, always) for each setting that is one member. Unless `always`, a setting at its
/// default is left out of files.
template <class AnyFlame> void visit_settings(AnyFlame& flame, const auto& visit) {
    visit("time", flame.time, true);
    visit("center", flame.centre, true);
    visit("scale", flame.scale, true);
    visit("zoom", flame.zoom, false);
    visit("rotate", flame.rotate, true);
    visit("cam_pitch", flame.camera3d.pitch, false);
    visit("cam_yaw", flame.camera3d.yaw, false);
    visit("cam_perspective", flame.camera3d.perspective, false);
    visit("cam_zpos", flame.camera3d.zpos, false);
    visit("cam_dof", flame.camera3d.dof, false);
    visit("blur_curve", flame.camera3d.blur_curve, false);
    visit("new_linear", flame.new_linear, false);
    visit("quality", flame.quality, true);
    visit("supersample", flame.supersample, true);
    visit("passes", flame.passes, false);
    visit("sub_batch_size", flame.orbit_length, false);
    visit("fuse", flame.warm_up, false);
    visit("randomness", flame.randomness, false);
    visit("rand_range", flame.rand_range, false);
    visit("filter", flame.filter_radius, true);
    visit("filter_shape", flame.filter_shape, false);
    visit("estimator_radius", flame.estimator_radius, true);
    visit("estimator_minimum", flame.estimator_minimum, true);
    visit("estimator_curve", flame.estimator_curve, true);
    visit("temporal_samples", flame.temporal_samples, false);
    visit("temporal_filter_type", flame.temporal_filter, false);
    visit("temporal_filter_width", flame.temporal_filter_width, false);
    visit("temporal_filter_exp", flame.temporal_filter_exp, false);
    visit("background", flame.background, true);
    visit("brightness", flame.brightness, true);
    visit("gamma", flame.gamma, true);
    visit("gamma_threshold", flame.gamma_threshold, flame.stated.gamma_threshold);
    visit("vibrancy", flame.vibrancy, true);
    visit("highlight_power", flame.highlight_power, flame.stated.highlight_power);
    visit("logscale_k2", flame.logscale_k2, false);
    visit("palette_mode", flame.palette_mode, flame.stated.palette_mode);
}

/// In the order of the attribute `curves`, which holds the first four points of each with their weights.
inline constexpr std::array<std::pair<std::string_view, Curve Curves::*>, 4> curve_attributes = {
    {{"overall_curve", &Curves::overall},
     {"red_curve", &Curves::red},
     {"green_curve", &Curves::green},
     {"blue_curve", &Curves::blue}}};

} // namespace kiln
