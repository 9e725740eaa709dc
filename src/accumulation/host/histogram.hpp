#pragma once

#include "accumulation/bins.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace kiln {

/// The cells that a picture is accumulated in: `supersample` to a pixel each way, and a gutter for the filters.
struct Grid {
    int width = 0, height = 0; ///< In pixels.
    int supersample = 1;
    int gutter = 0;           ///< In cells, on every side.
    int above = 0, below = 0; ///< The picture's rows of pixels that are left out, if this is a band of it.

    /// These rows of pixels, whose cells get the same integers as they do in this grid.
    KILN_HD Grid strip(int top, int pixel_rows) const {
        return {width, pixel_rows, supersample, gutter, above + top, below + height - top - pixel_rows};
    }
    KILN_HD Grid whole() const { return {width, above + height + below, supersample, gutter}; }

    KILN_HD int columns() const { return width * supersample + 2 * gutter; }
    KILN_HD int rows() const { return height * supersample + 2 * gutter; }
    KILN_HD std::size_t cells() const { return std::size_t(columns()) * std::size_t(rows()); }
    bool operator==(const Grid&) const = default;
};

/// What a histogram's integers mean.
struct HistogramFormat {
    Grid grid;
    int channels = PlainBin::channels;
    /// Multiplied by these, totals become sums over the samples of visibility times colour (0 to 1), of visibility
    /// times palette alpha, and of visibility.
    double colour_unit = 1, density_unit = 1, weight_unit = 1;

    KILN_HD std::size_t total_count() const { return grid.cells() * channels; }
    KILN_HD bool weighted() const { return channels == WeightedBin::channels; }
    KILN_HD int density_channel() const { return weighted() ? channel::density : channel::count; }
    KILN_HD int weight_channel() const { return weighted() ? channel::weight : channel::count; }
    bool operator==(const HistogramFormat&) const = default;
};

/// Totals in the memory of the device that made them: `channels` for each cell, row by row.
struct HistogramView {
    HistogramFormat format;
    const u64* totals = nullptr;
};

/// The sum of the counts among a run of totals, which need not begin at a cell's first.
inline u64 counts_among(std::span<const u64> totals, std::size_t first_total, int channels) {
    u64 sum = 0;
    for (std::size_t i = (channel::count + channels - first_total % channels) % channels; i < totals.size();
         i += channels)
        sum += totals[i];
    return sum;
}

/// A whole histogram on the host.
struct Histogram {
    HistogramFormat format;
    std::vector<u64> totals;

    u64 at(int column, int row, int channel) const {
        return totals[(std::size_t(row) * format.grid.columns() + column) * format.channels + channel];
    }
    HistogramView view() const { return {format, totals.data()}; }
    bool operator==(const Histogram&) const = default;
};

} // namespace kiln
