#pragma once
// From a histogram's totals to light, in the form that the CPU and the GPU both run.

#include "postprocess/estimator.hpp"
#include "postprocess/light.hpp"
#include "postprocess/radial_filter.hpp"
#include "postprocess/settings.hpp"

#include <cmath>

namespace kiln {

/// Reads one pass's cells, in the memory of the device that runs it.
struct CellReader {
    HistogramView histogram;
    const double* thresholds; ///< Estimator::thresholds.
    int last_blur;
    int border;
    double hit_unit;     ///< From the summed weights around a cell to the number of samples that selects its blur.
    float density_scale; ///< From a total to probability per unit area of the flame's plane.
    float colour_scale;  ///< From the ratio of a colour's total and the density's to that colour.
    float pass_share;    ///< 1 over the number of passes.

    /// The cell's entry in Estimator::blurs.
    KILN_HD int blur_at(int column, int row) const {
        const HistogramFormat& format = histogram.format;
        if (column < border || column >= format.grid.columns() - border) return 0;
        if (row < border || row >= format.grid.rows() - border) return 0;
        if (totals_at(column, row)[format.density_channel()] == 0) return 0;
        return last_blur == 1 ? 1 : blur_for(double(weight_around(column, row)) * hit_unit);
    }

    /// The log density of a cell whose density is not 0.
    KILN_HD Light light_at(int column, int row) const {
        const u64* totals = totals_at(column, row);
        const auto total = float(totals[histogram.format.density_channel()]);
        const float density = pass_share * log1pf(density_scale * total), per_total = density * colour_scale / total;
        return {per_total * float(totals[channel::red]), per_total * float(totals[channel::green]),
                per_total * float(totals[channel::blue]), density};
    }

private:
    KILN_HD const u64* totals_at(int column, int row) const {
        const HistogramFormat& format = histogram.format;
        return histogram.totals + (std::size_t(row) * format.grid.columns() + column) * format.channels;
    }

    KILN_HD u64 weight_around(int column, int row) const {
        const HistogramFormat& format = histogram.format;
        const int half = format.grid.supersample / 2;
        u64 sum = 0;
        for (int y = row - half; y <= row + half; ++y) {
            const u64* weights = totals_at(column - half, y) + format.weight_channel();
            for (int x = 0; x <= 2 * half; ++x) sum += weights[x * format.channels];
        }
        return sum;
    }

    KILN_HD int blur_for(double hits) const {
        if (hits <= counted_hits || last_blur <= counted_hits)
            return hits >= last_blur ? last_blur : hits <= 1 ? 1 : int(ceil(hits));
        int reached = 0;
        for (int span = last_blur - counted_hits; span > 1; span -= span / 2)
            reached += hits >= thresholds[reached + span / 2] ? span / 2 : 0;
        return counted_hits + 1 + reached;
    }
};

/// About the memory that any back end keeps while it filters: each cell's blur, and each pixel's light.
inline std::size_t filtering_bytes(const Grid& strip) {
    return 3 * strip.cells() + std::size_t(strip.width) * strip.height * sizeof(Light);
}

/// The tables for filtering one strip.
struct FilterPlan {
    /// Throws Error if the strip's gutter is too narrow for the filter.
    FilterPlan(const FilterSettings& given, const Grid& strip);

    FilterSettings settings;
    Grid grid;
    Estimator estimator;
    std::vector<float> filter;        ///< The weights of the separable filter; empty if the filter is radial.
    std::optional<RadialPlan> radial; ///< If there is one, it takes the place of the estimator, `filter` and reader().
    int margin = 0;                   ///< The cells that the filter reads beyond a pixel, on each side.

    /// The number of cells that the filter reads along either axis.
    int width() const { return grid.supersample + 2 * margin; }

    /// The reader's thresholds point into the host's memory.
    CellReader reader(const HistogramView& histogram, int pass, u64 iterations) const;

    /// The cells that the filter reads for these pixels.
    Region cells_under(const Region& pixels) const;
};

} // namespace kiln
