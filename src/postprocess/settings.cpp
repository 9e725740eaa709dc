#include "postprocess/settings.hpp"

#include "flame/motion_curves.hpp"
#include "flame/validate.hpp"
#include "postprocess/estimator.hpp"
#include "postprocess/radial_filter.hpp"
#include "postprocess/spatial_filter.hpp"
#include "sampling/motion_blur.hpp"
#include "sampling/step_settings.hpp"
#include "util/error.hpp"

#include <algorithm>
#include <numeric>

namespace kiln {
namespace {

std::vector<double> pass_weights(const Sampling& sampling, int passes) {
    std::vector<double> weights(passes);
    for (int pass = 0; pass < passes; ++pass) weights[pass] = time_weight(sampling, pass, passes);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight = weight * passes / sum;
    return weights;
}

LogDensitySettings log_density_settings(const Flame& flame, Look look) {
    const Tone& tone = flame.tone;
    for (const auto& [name, value] : {std::pair("contrast", tone.contrast), {"white_level", tone.white_level}})
        if (!(value > 0)) throw InputError(flame.info.location, "{} must be above 0, got {}", name, value);
    const PostSymmetry& symmetry = flame.sampling.post_symmetry;
    const int symmetric_copies = symmetry.kind == PostSymmetry::Kind::none    ? 1
                                 : symmetry.kind == PostSymmetry::Kind::point ? symmetry.order
                                                                              : 2;
    const auto& [red, green, blue] = tone.balance;
    return {.brightness = tone.brightness / symmetric_copies,
            .contrast = tone.contrast,
            .low_density_brightness = tone.low_density_brightness,
            .gain = {red / tone.white_level, green / tone.white_level, blue / tone.white_level},
            .blur_copies = blur_copy_count(flame, look),
            .cells_per_sample = cells_per_sample(flame, look),
            .mixer = tone.mixer};
}

} // namespace

Grid make_grid(const Flame& flame, Look look) {
    validate(flame);
    if (values_of(look).has_radial_filter) return make_radial_grid(flame);
    const int supersample = flame.sampling.supersample;
    const std::vector<float> weights = filter_weights(flame.filter, supersample, look);
    if (weights.empty())
        throw InputError(flame.info.location,
                         "filter is {}, too narrow to cover any cell at supersample {}; try 0 or 0.5",
                         flame.filter.radius, supersample);
    const int gutter =
        std::max({filter_gutter(weights, supersample), estimator_gutter(flame.filter, supersample, look), 0});
    return {flame.camera.width, flame.camera.height, supersample, gutter};
}

PostProcessSettings post_process_settings(const Flame& given, Look look) {
    const Flame flame = at_own_frame(given, look);
    Tone tone = flame.tone;
    tone.gamma_threshold = gamma_threshold_of(tone, look);
    tone.highlight_power = highlight_power_of(tone, look);
    return {{.look = look,
             .filter = flame.filter,
             .grid = make_grid(flame, look),
             .cells_per_unit = flame.sampling.supersample * pixels_per_unit(flame, look),
             .fixed_density_scale = values_of(look).has_fixed_density_scale ? tone.logscale_k2 : 0,
             .pass_weights = pass_weights(flame.sampling, passes_of(flame.sampling, look)),
             .log_density =
                 values_of(look).has_radial_filter ? std::optional(log_density_settings(flame, look)) : std::nullopt},
            {look, tone}};
}

} // namespace kiln
