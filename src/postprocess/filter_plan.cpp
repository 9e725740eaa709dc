#include "postprocess/filter_plan.hpp"

#include "flame/look.hpp"
#include "flame/validate.hpp"
#include "postprocess/post_processor.hpp"
#include "postprocess/spatial_filter.hpp"
#include "sampling/motion_blur.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln {
namespace {

int filter_gutter(const std::vector<float>& filter, int supersample) { return (int(filter.size()) - supersample) / 2; }

double relative_time_weight(const Flame& flame, int pass) {
    double sum = 0;
    for (int other = 0; other < flame.sampling.passes; ++other) sum += time_weight(flame, other, flame.sampling.passes);
    return time_weight(flame, pass, flame.sampling.passes) * flame.sampling.passes / sum;
}

double density_per_sample(const Flame& flame, Look look, int supersample, u64 iterations) {
    if (values_of(look).has_fixed_density_scale && flame.tone.logscale_k2 > 0) return flame.tone.logscale_k2;
    const double cells_per_unit = supersample * pixels_per_unit(flame, look);
    return cells_per_unit * cells_per_unit / double(std::max(iterations, u64(1)));
}

} // namespace

Grid make_grid(const Flame& flame, Look look) {
    validate(flame);
    const int gutter = std::max(
        {filter_gutter(filter_weights(flame, look), flame.sampling.supersample), estimator_gutter(flame, look), 0});
    return {flame.camera.width, flame.camera.height, flame.sampling.supersample, gutter};
}

FilterPlan::FilterPlan(const Flame& flame, Look look, const Grid& cells)
    : grid(cells), estimator(flame, look), filter(filter_weights(flame, look)) {
    if (grid.supersample != flame.sampling.supersample || grid.gutter < filter_gutter(filter, grid.supersample))
        throw make_error("the histogram was made for another supersample or a narrower filter");
}

CellReader FilterPlan::reader(const HistogramView& histogram, const Flame& flame, Look look, int pass,
                              u64 iterations) const {
    // Any total times this is still a float.
    constexpr double largest_scale = 1e19;
    const HistogramFormat& format = histogram.format;
    const int side = grid.supersample;
    const double density_scale =
        format.density_unit * density_per_sample(flame, look, side, iterations) * relative_time_weight(flame, pass);
    // At an even supersample, the square that samples are counted in is one cell wider than a pixel.
    const double pixel_share = side % 2 == 0 ? std::pow(side / (side + 1.0), 2) : 1;
    return {.histogram = histogram,
            .thresholds = estimator.thresholds.data(),
            .last_blur = int(estimator.blurs.size()) - 1,
            .border = estimator.border,
            .hit_unit = format.weight_unit * pixel_share,
            .density_scale = float(std::min(density_scale, largest_scale)),
            .colour_scale = float(format.colour_unit / format.density_unit),
            .pass_share = 1.0F / float(flame.sampling.passes)};
}

Region FilterPlan::cells_under(const Region& pixels) const {
    const int side = grid.supersample, margin = filter_gutter(filter, side);
    const int before = grid.gutter - margin, after = grid.gutter + margin;
    return {side * pixels.left + before, side * pixels.top + before, side * pixels.right + after,
            side * pixels.bottom + after};
}

} // namespace kiln
