#pragma once
// Where updates were lost, pixel by pixel. The GPU and the CPU both run these.

#include "accumulation/host/histogram.hpp"

#include <cmath>

namespace kiln::viewer {

/// Of one pixel: the deposits sent to it, and those that each of the two compared modes holds.
struct PixelCounts {
    u64 made = 0;
    u64 held[2] = {};
};

/// The loss map is logarithmic, and spans this many powers of ten up to 100%.
inline constexpr int loss_decades = 4;

/// The colour, red in the low byte, of a place from 0 to 1 on the loss map's scale.
KILN_HD u32 heat_colour(float level) {
    constexpr int last = 4;
    const float stops[last + 1][3] = {{52, 64, 190}, {146, 52, 190}, {230, 62, 104}, {255, 152, 40}, {255, 250, 190}};
    const float place = fminf(fmaxf(level, 0), 1) * last;
    const int stop = place < last ? int(place) : last - 1;
    u32 colour = 0xff000000U;
    for (int channel = 0; channel < 3; ++channel) {
        const float from = stops[stop][channel], to = stops[stop + 1][channel];
        colour |= u32(from + (place - float(stop)) * (to - from)) << (8 * channel);
    }
    return colour;
}

/// Sums the counts of each pixel's cells, in three histograms of the same samples.
struct CountPixels {
    HistogramFormat format;
    const u64* exact;
    const u64* compared[2];
    PixelCounts* counts;

    KILN_HD u32 size() const { return u32(format.grid.width) * u32(format.grid.height); }
    KILN_HD void operator()(u32 pixel) const {
        const Grid& grid = format.grid;
        const std::size_t left = grid.gutter + pixel % grid.width * grid.supersample;
        const std::size_t top = grid.gutter + pixel / grid.width * grid.supersample;
        PixelCounts sum;
        for (std::size_t row = top; row < top + grid.supersample; ++row) {
            for (std::size_t column = left; column < left + grid.supersample; ++column) {
                const std::size_t at = (row * grid.columns() + column) * format.channels + channel::count;
                sum.made += exact[at];
                sum.held[0] += compared[0][at];
                sum.held[1] += compared[1][at];
            }
        }
        counts[pixel] = sum;
    }
};

/// Colours each pixel by the share of its deposits that one side lost, and leaves it transparent if that is none.
struct PaintLoss {
    const PixelCounts* counts;
    u32* colours;
    u32 pixels;
    int side;

    KILN_HD u32 size() const { return pixels; }
    KILN_HD void operator()(u32 pixel) const {
        const u64 made = counts[pixel].made, held = counts[pixel].held[side];
        colours[pixel] = held < made ? heat_colour(1 + log10f(float(made - held) / float(made)) / loss_decades) : 0;
    }
};

} // namespace kiln::viewer
