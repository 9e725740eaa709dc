#include "postprocess/settings.hpp"

#include "flame/validate.hpp"
#include "postprocess/estimator.hpp"
#include "postprocess/spatial_filter.hpp"
#include "sampling/motion_blur.hpp"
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

} // namespace

Grid make_grid(const Flame& flame, Look look) {
    validate(flame);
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

PostProcessSettings post_process_settings(const Flame& flame, Look look) {
    Tone tone = flame.tone;
    tone.gamma_threshold = gamma_threshold_of(tone, look);
    tone.highlight_power = highlight_power_of(tone, look);
    return {{.look = look,
             .filter = flame.filter,
             .grid = make_grid(flame, look),
             .cells_per_unit = flame.sampling.supersample * pixels_per_unit(flame, look),
             .fixed_density_scale = values_of(look).has_fixed_density_scale ? tone.logscale_k2 : 0,
             .pass_weights = pass_weights(flame.sampling, passes_of(flame.sampling, look))},
            {look, tone}};
}

} // namespace kiln
