#pragma once
// Shows which pixels lost updates to races. The GPU and the CPU both run this code.

#include "accumulation/host/histogram.hpp"

#include <cmath>

namespace kiln {

/// The loss map's scale is logarithmic, and spans this many powers of ten up to 100%.
inline constexpr int loss_decades = 4;

/// The RGBA colour, with red in the low byte, of a level from 0 to 1 on the loss map's scale.
KILN_HD u32 heat_colour(float level) {
    constexpr int last = 4;
    const float stops[last + 1][3] = {{52, 64, 190}, {146, 52, 190}, {230, 62, 104}, {255, 152, 40}, {255, 250, 190}};
    const float position = fminf(fmaxf(level, 0), 1) * last;
    const int stop = position < last ? int(position) : last - 1;
    u32 colour = 0xff000000U;
    for (int channel = 0; channel < 3; ++channel) {
        const float from = stops[stop][channel], to = stops[stop + 1][channel];
        colour |= u32(from + (position - float(stop)) * (to - from)) << (8 * channel);
    }
    return colour;
}

/// The colour of a pixel that holds `held` of the `made` deposits sent to it; transparent black if it lost none.
KILN_HD u32 loss_colour(u64 made, u64 held) {
    return held < made ? heat_colour(1 + log10f(float(made - held) / float(made)) / loss_decades) : 0;
}

/// The sum of the counts of a pixel's cells. Pixels are numbered row by row.
KILN_HD u64 deposits_in_pixel(const HistogramFormat& format, const u64* totals, u32 pixel) {
    const Grid& grid = format.grid;
    const std::size_t left = grid.gutter + pixel % grid.width * grid.supersample;
    const std::size_t top = grid.gutter + pixel / grid.width * grid.supersample;
    u64 sum = 0;
    for (std::size_t row = top; row < top + grid.supersample; ++row)
        for (std::size_t column = left; column < left + grid.supersample; ++column)
            sum += totals[(row * grid.columns() + column) * format.channels + channel::count];
    return sum;
}

/// The deposits that were sent to one pixel, and those that each of two compared modes holds there.
struct PixelCounts {
    u64 made = 0;
    u64 held[2] = {};
};

/// Compares two histograms with an exact one of the same samples. All pointers are into one device's memory.
struct LossMap {
    HistogramFormat format;
    const u64* exact;
    const u64* compared[2];
    int mapped_side;     ///< Which of the two compared histograms `colours` shows.
    PixelCounts* counts; ///< Receives each pixel's counts.
    u32* colours;        ///< Receives each pixel's loss_colour().

    KILN_HD u32 size() const { return u32(format.grid.width) * u32(format.grid.height); }
    KILN_HD void operator()(u32 pixel) const {
        const PixelCounts sum{
            deposits_in_pixel(format, exact, pixel),
            {deposits_in_pixel(format, compared[0], pixel), deposits_in_pixel(format, compared[1], pixel)}};
        counts[pixel] = sum;
        colours[pixel] = loss_colour(sum.made, sum.held[mapped_side]);
    }
};

} // namespace kiln
