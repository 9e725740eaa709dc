#pragma once

#include "accumulation/bins.hpp"
#include "accumulation/host/mode.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kiln {

/// The cells that a picture is accumulated in: `supersample` to a pixel each way, and a gutter for the filters.
struct Grid {
    int width = 0, height = 0; ///< In pixels.
    int supersample = 1;
    int gutter = 0;           ///< In cells, on every side.
    int above = 0, below = 0; ///< If this is a strip, the rows of the picture's pixels that it leaves out.
    /// The outermost cells of the whole picture's gutter that count as empty, whatever lands there. JWildfire's filter
    /// reads past the edge of its histogram, and a strip needs those rows from its neighbours.
    int padding = 0;

    /// The grid of some rows of pixels. Its cells get the same integers as they do in this grid.
    KILN_HD Grid strip(int top, int pixel_rows) const {
        return {width, pixel_rows, supersample, gutter, above + top, below + height - top - pixel_rows, padding};
    }
    KILN_HD Grid whole() const { return {width, above + height + below, supersample, gutter, 0, 0, padding}; }

    KILN_HD int columns() const { return width * supersample + 2 * gutter; }
    KILN_HD int rows() const { return height * supersample + 2 * gutter; }
    KILN_HD std::size_t cells() const { return std::size_t(columns()) * std::size_t(rows()); }
    bool operator==(const Grid&) const = default;
};

/// What a histogram's integers mean.
struct HistogramFormat {
    Grid grid;
    int channels = PlainBin::channels;
    double colour_unit = 1;  ///< Turns a colour's total into the samples' sum of visibility times colour (0 to 1).
    double density_unit = 1; ///< Turns the density's total into their sum of visibility times palette alpha.
    double weight_unit = 1;  ///< Turns the weight's total into their sum of visibility.

    KILN_HD std::size_t total_count() const { return grid.cells() * channels; }
    KILN_HD bool weighted() const { return channels == WeightedBin::channels; }
    KILN_HD int density_channel() const { return weighted() ? channel::density : channel::count; }
    KILN_HD int weight_channel() const { return weighted() ? channel::weight : channel::count; }
    bool operator==(const HistogramFormat&) const = default;
};

/// The size of one of the small bins that a mode adds to.
std::size_t small_bin_bytes(Mode mode, const HistogramFormat& format);

/// The size of all the totals and small bins.
inline std::size_t histogram_bytes(Mode mode, const HistogramFormat& format) {
    return format.total_count() * sizeof(u64) + format.grid.cells() * small_bin_bytes(mode, format);
}

/// Totals in the memory of the device that made them: `channels` for each cell, row by row.
struct HistogramView {
    HistogramFormat format;
    const u64* totals = nullptr;
};

/// The sum of the counts in a run of totals, which may begin at any channel of a cell.
u64 counts_among(std::span<const u64> totals, std::size_t first_total, int channels);

/// The samples before any filter or tone, in the host's memory.
struct Histogram {
    struct Cell {
        std::uint64_t count = 0;
        double red = 0, green = 0, blue = 0; ///< Sums of each sample's colour, from 0 to 1, times its visibility.
        double density = 0;                  ///< The sum of visibility times palette alpha; `count` in a plain flame.
    };

    HistogramFormat format;
    std::vector<u64> totals;

    int columns() const { return format.grid.columns(); }
    int rows() const { return format.grid.rows(); }
    int supersample() const { return format.grid.supersample; }
    int gutter() const { return format.grid.gutter; }

    /// Row 0 is the top. Throws Error outside the histogram.
    Cell at(int column, int row) const;
    /// One of a cell's integers, unchecked.
    u64 at(int column, int row, int channel) const {
        return totals[(std::size_t(row) * columns() + column) * format.channels + channel];
    }
    HistogramView view() const { return {format, totals.data()}; }
    bool operator==(const Histogram&) const = default;
};

} // namespace kiln
