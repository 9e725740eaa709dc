#include "postprocess/filter_plan.hpp"

#include "flame/look.hpp"
#include "flame/validate.hpp"
#include "postprocess/spatial_filter.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln {

FilterPlan::FilterPlan(const FilterSettings& given, const Grid& strip)
    : settings(given), grid(strip), estimator(given.filter, strip.supersample, given.look) {
    if (settings.log_density) {
        margin = radial.emplace(settings).kernels.margin(grid.gutter - grid.padding);
    } else {
        filter = filter_weights(settings.filter, grid.supersample, settings.look);
        margin = filter_gutter(filter, grid.supersample);
    }
    if (grid.supersample != settings.grid.supersample || grid.gutter < margin)
        throw make_error("the histogram was made for another supersample or a narrower filter");
}

CellReader FilterPlan::reader(const HistogramView& histogram, int pass, u64 iterations) const {
    // Any total times this scale still fits in a float.
    constexpr double largest_scale = 1e19;
    const HistogramFormat& format = histogram.format;
    const int side = grid.supersample;
    const double per_sample = settings.fixed_density_scale > 0 ? settings.fixed_density_scale
                                                               : settings.cells_per_unit * settings.cells_per_unit /
                                                                     double(std::max(iterations, u64(1)));
    const double density_scale = format.density_unit * per_sample * settings.pass_weights.at(pass);
    // At an even supersample, the square that samples are counted in is one cell wider than a pixel.
    const double pixel_share = side % 2 == 0 ? std::pow(side / (side + 1.0), 2) : 1;
    return {.histogram = histogram,
            .thresholds = estimator.thresholds.data(),
            .last_blur = int(estimator.blurs.size()) - 1,
            .border = estimator.border,
            .hit_unit = format.weight_unit * pixel_share,
            .density_scale = float(std::min(density_scale, largest_scale)),
            .colour_scale = float(format.colour_unit / format.density_unit),
            .pass_share = 1.0F / float(settings.pass_weights.size())};
}

Region FilterPlan::cells_under(const Region& pixels) const {
    const int side = grid.supersample;
    const int before = grid.gutter - margin, after = grid.gutter + margin;
    return {side * pixels.left + before, side * pixels.top + before, side * pixels.right + after,
            side * pixels.bottom + after};
}

} // namespace kiln
