#pragma once
// JWildfire's way from a histogram's totals to light, in the form that the CPU and the GPU both run. It has no density
// estimation, and its kernels cannot be split into two directions.

#include "postprocess/light.hpp"
#include "postprocess/settings.hpp"

#include <cmath>

namespace kiln {

/// JWildfire's weights of red, green and blue.
KILN_HD float luminance_of(float red, float green, float blue) { return 0.299F * red + 0.588F * green + 0.113F * blue; }

/// Maps a cell's mean colour, in levels, through the channel mixer's curves.
struct Mixer {
    static constexpr int steps = 2048;

    /// For each channel that is made and then each that is read, the curve at `steps + 1` even steps from level 0.
    /// Null if the mixer is off.
    const float* curves;
    float steps_per_level;
    bool scales_by_luminance;

    KILN_HD Light operator()(const Light& mean) const {
        if (!curves) return mean;
        if (!scales_by_luminance) return {mixed(0, mean), mixed(1, mean), mixed(2, mean), mean.density};
        const float luminance = luminance_of(mean.red, mean.green, mean.blue);
        const float factor = luminance > 0 ? curve_at(0, luminance) / luminance : 1;
        return Light{factor, factor, factor, 1} * mean;
    }

private:
    KILN_HD float mixed(int made, const Light& mean) const {
        return curve_at(3 * made, mean.red) + curve_at(3 * made + 1, mean.green) + curve_at(3 * made + 2, mean.blue);
    }

    KILN_HD float curve_at(int curve, float level) const {
        const float position = fminf(level * steps_per_level, steps);
        const int below = position < steps ? int(position) : steps - 1;
        const float* pair = curves + curve * (steps + 1) + below;
        return pair[0] + (position - float(below)) * (pair[1] - pair[0]);
    }
};

/// A square of weights, row by row, with one weight for each of a Light's members.
struct KernelWindow {
    int first; ///< The square's first column and row, counted from a pixel's first cell.
    int width;
    int start; ///< The index of its first weight.
};

/// The flame's own kernel, and the three that an adaptive filter may choose in its place.
struct KernelWindows {
    KernelWindow own, sparse, flat, edge;
    bool adapts;
};

/// Filters one histogram, in the memory of the device that runs it.
struct RadialFilter {
    HistogramView histogram;
    const Light* weights;
    KernelWindows windows;
    Mixer mixer;
    float sample_unit, level_unit; ///< From totals to a number of samples, and to a sum of levels.
    float log_gain, log_scale;     ///< A cell of n samples has a density of log_gain ln(1 + log_scale n), and glow.
    float glow;                    ///< The low-density brightness, of which a cell of n samples gets 1 / (n + 1).
    Light gain;
    float sparse_density, edge_sharpness; ///< The thresholds of the adaptive filter.

    /// The log density of any cell of the grid.
    KILN_HD Light light_at(int column, int row) const {
        const Light sums = sums_at(column, row);
        const float samples = sums.density;
        if (samples == 0) return {};
        const float density = log_gain * log1pf(log_scale * samples) + glow / (samples + 1);
        return density * (gain * mixer({sums.red / samples, sums.green / samples, sums.blue / samples, 1}));
    }

    /// `lights` holds light_at() for each of `cells`, row by row. Those must include all the cells under the pixel.
    KILN_HD Light pixel_at(int x, int y, const Light* lights, const Region& cells) const {
        const Grid& grid = histogram.format.grid;
        const int left = x * grid.supersample, top = y * grid.supersample;
        // JWildfire leaves its gutter out when it looks for the cell that decides a pixel's kernel.
        const KernelWindow window = windows.adapts ? window_for(left + grid.padding, top + grid.padding) : windows.own;
        const int first = grid.gutter + window.first;
        const Light* line = lights + std::size_t(top + first - cells.top) * cells.width() + (left + first - cells.left);
        const Light* weight = weights + window.start;
        Light sum{};
        for (int down = 0; down < window.width; ++down, line += cells.width())
            for (int across = 0; across < window.width; ++across) sum = sum + *weight++ * line[across];
        return {fmaxf(sum.red, 0), fmaxf(sum.green, 0), fmaxf(sum.blue, 0), fmaxf(sum.density, 0)};
    }

private:
    /// A cell's sums of levels, with its number of samples as the density.
    KILN_HD Light sums_at(int column, int row) const {
        const HistogramFormat& format = histogram.format;
        const Grid& grid = format.grid;
        const int whole_row = row + grid.above * grid.supersample;
        if (column < grid.padding || column >= grid.columns() - grid.padding) return {};
        if (whole_row < grid.padding || whole_row >= grid.whole().rows() - grid.padding) return {};
        const u64* totals = histogram.totals + (std::size_t(row) * grid.columns() + column) * format.channels;
        return {level_unit * float(totals[channel::red]), level_unit * float(totals[channel::green]),
                level_unit * float(totals[channel::blue]), sample_unit * float(totals[format.density_channel()])};
    }

    KILN_HD float luminance_at(int column, int row) const {
        const Light sums = sums_at(column, row);
        return luminance_of(sums.red, sums.green, sums.blue);
    }

    KILN_HD KernelWindow window_for(int column, int row) const {
        if (sums_at(column, row).density == 0) return windows.own;
        if (light_at(column, row).density < sparse_density) return windows.sparse;
        const float upper_left = luminance_at(column - 1, row - 1), upper_right = luminance_at(column + 1, row - 1);
        const float lower_left = luminance_at(column - 1, row + 1), lower_right = luminance_at(column + 1, row + 1);
        // This is Scharr's operator, except that JWildfire takes the upper right cell for the right one.
        const float across = 3 * (upper_left - upper_right + lower_left - lower_right) +
                             10 * (luminance_at(column - 1, row) - upper_right);
        const float down = 3 * (upper_left + upper_right - lower_left - lower_right) +
                           10 * (luminance_at(column, row - 1) - luminance_at(column, row + 1));
        return log10f(1 + hypotf(across, down)) < edge_sharpness ? windows.flat : windows.edge;
    }
};

/// The weights of a flame's radial kernels.
struct RadialKernels {
    RadialKernels(const Filter& filter, int supersample);

    std::vector<Light> weights;
    KernelWindows windows{};

    /// The cells that are read beyond a pixel on each side, given the gutter without its padding.
    int margin(int own_gutter) const;

private:
    KernelWindow add(RadialKernel kernel, double radius);

    int supersample_;
};

/// The tables that a RadialFilter points to.
struct RadialPlan {
    /// The settings must have a `log_density`.
    explicit RadialPlan(const FilterSettings& settings);

    RadialKernels kernels;
    std::vector<float> mixer_curves; ///< Empty if the mixer is off.
    double mixer_levels = 256;       ///< The level of the curves' last step.

    /// The filter for a histogram of `iterations` samples. Its tables are in the host's memory.
    RadialFilter filter(const FilterSettings& settings, const HistogramView& histogram, u64 iterations) const;
};

/// JWildfire's histogram, with enough padding for the filter. Throws InputError if the filter is too wide.
Grid make_radial_grid(const Flame& flame);

} // namespace kiln
