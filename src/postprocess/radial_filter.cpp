#include "postprocess/radial_filter.hpp"

#include "flame/limits.hpp"
#include "postprocess/spatial_filter.hpp"
#include "util/error.hpp"

#include <algorithm>
#include <numbers>

namespace kiln {
namespace {

/// The mixer's curves have this many units to a level, along both axes.
constexpr double mixer_units = 100;

/// The shape's weights over a square, row by row, scaled to add up to `total`.
std::vector<double> tabulate(const RadialShape& shape, int width, double total) {
    std::vector<double> weights;
    double sum = 0;
    for (int down = -width / 2; down <= width / 2; ++down)
        for (int across = -width / 2; across <= width / 2; ++across)
            sum += weights.emplace_back(shape.at(across, down));
    for (double& weight : weights) weight *= total / sum;
    return weights;
}

} // namespace

RadialKernels::RadialKernels(const Filter& filter, int supersample) : supersample_(supersample) {
    windows.own = add(filter.kernel, filter.radius);
    windows.adapts = filter.kernel == RadialKernel::adaptive && filter.radius >= 0.25;
    if (!windows.adapts) return;
    const double radius = filter.radius + 0.25;
    windows.sparse = add(RadialKernel::sinepow10, 1.5 * radius);
    windows.flat = add(RadialKernel::sinepow10, radius);
    windows.edge = add(RadialKernel::mitchell_smooth, 0.75 * radius);
}

KernelWindow RadialKernels::add(RadialKernel kernel, double radius) {
    const int start = int(weights.size()), cells = supersample_ * supersample_;
    const RadialShape colour(kernel, radius, supersample_);
    if (colour.width <= 1) {
        weights.resize(weights.size() + cells, {1, 1, 1, 1});
        return {0, supersample_, start};
    }
    const RadialShape density = colour.sharpens ? RadialShape(RadialKernel::gaussian, 0.75, supersample_) : colour;
    const int width = std::max(colour.width, density.width);
    const std::vector<double> of_colour = tabulate(colour, width, cells), of_density = tabulate(density, width, cells);
    for (std::size_t i = 0; i < of_colour.size(); ++i) {
        const auto weight = float(of_colour[i]);
        weights.push_back({weight, weight, weight, float(of_density[i])});
    }
    // JWildfire centres the kernel one cell past the pixel's first, at any supersample.
    return {1 - width / 2, width, start};
}

int RadialKernels::margin(int own_gutter) const {
    int cells = windows.adapts ? own_gutter + 1 : 0;
    for (const KernelWindow& window : {windows.own, windows.sparse, windows.flat, windows.edge})
        cells = std::max({cells, -window.first, window.first + window.width - supersample_});
    return cells;
}

RadialPlan::RadialPlan(const FilterSettings& settings) : kernels(settings.filter, settings.grid.supersample) {
    const ChannelMixer& mixer = settings.log_density.value().mixer;
    if (mixer.mode == ChannelMixer::Mode::off) return;
    for (const auto& row : mixer.curves)
        for (const Spline& curve : row)
            if (!curve.points.empty()) mixer_levels = std::max(mixer_levels, curve.points.back()[0] / mixer_units);
    for (const int made : {0, 1, 2}) {
        for (const int read : {0, 1, 2}) {
            const Spline& curve = mixer.curves[made][read];
            const bool acts = !curve.points.empty() && (made == read || mixer.mode == ChannelMixer::Mode::full);
            for (int step = 0; step <= Mixer::steps; ++step) {
                const double level = step * mixer_levels / Mixer::steps, unmixed = made == read ? level : 0;
                mixer_curves.push_back(float(acts ? curve(mixer_units * level) / mixer_units : unmixed));
            }
        }
    }
}

RadialFilter RadialPlan::filter(const FilterSettings& settings, const HistogramView& histogram, u64 iterations) const {
    // Any number of samples times this scale still fits in a float.
    constexpr double largest_scale = 1e19;
    const LogDensitySettings& tone = settings.log_density.value();
    const Grid grid = histogram.format.grid.whole();
    const double side = grid.supersample, copies = tone.blur_copies;
    // JWildfire counts its quality in samples for each cell of its histogram, gutter included, over the supersample.
    const double cells = double(grid.columns() - 2 * grid.padding) * (grid.rows() - 2 * grid.padding);
    const double quality = tone.contrast * double(std::max(iterations, u64(1))) / tone.cells_per_sample * side / cells;
    const double pixel_area = std::pow(side / settings.cells_per_unit, 2);
    return {.histogram = histogram,
            .weights = kernels.weights.data(),
            .windows = kernels.windows,
            .mixer = {mixer_curves.empty() ? nullptr : mixer_curves.data(), float(Mixer::steps / mixer_levels),
                      tone.mixer.mode == ChannelMixer::Mode::brightness},
            .sample_unit = float(histogram.format.density_unit),
            .level_unit = float(255 * histogram.format.colour_unit),
            .log_gain = float(2 * tone.contrast * tone.brightness * copies / std::numbers::ln10 / side),
            .log_scale = float(std::min(1 / (quality * grid.width * grid.height * pixel_area * copies), largest_scale)),
            .glow = tone.blur_copies > 1 ? 0 : float(tone.low_density_brightness / quality / side),
            .gain = {float(tone.gain[0]), float(tone.gain[1]), float(tone.gain[2]), 1},
            .sparse_density = float(settings.filter.adaptive_density),
            .edge_sharpness = float(settings.filter.adaptive_sharpness)};
}

Grid make_radial_grid(const Flame& flame) {
    const int supersample = flame.sampling.supersample;
    const int width = RadialShape(flame.filter.kernel, flame.filter.radius, supersample).width;
    if (width > limits::radial_filter_cells)
        throw InputError(flame.info.location,
                         "filter is {}, which is {} cells wide at supersample {}, past the limit of {}",
                         flame.filter.radius, width, supersample, limits::radial_filter_cells);
    const int own_gutter = std::max(width - supersample, 0) / 2;
    const int gutter = std::max(own_gutter, RadialKernels(flame.filter, supersample).margin(own_gutter));
    return {.width = flame.camera.width,
            .height = flame.camera.height,
            .supersample = supersample,
            .gutter = gutter,
            .padding = gutter - own_gutter};
}

} // namespace kiln
