#pragma once

#include "engine/bins.hpp"

#include <cstddef>
#include <vector>

namespace kiln {

/// The cells that a picture is accumulated in: `supersample` to a pixel each way, and a gutter for the filters.
struct Grid {
    int width = 0, height = 0; ///< Of the picture, in pixels.
    int supersample = 1;
    int gutter = 0; ///< In cells, on every side.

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

/// The same on the host.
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
