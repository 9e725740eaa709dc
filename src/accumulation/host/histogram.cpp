#include "accumulation/host/histogram.hpp"

#include "util/error.hpp"

namespace kiln {

std::size_t small_bin_bytes(Mode mode, const HistogramFormat& format) {
    if (has_float_bins(mode)) return sizeof(float) * round_up(format.channels, 4);
    return sizeof(u64) * (format.weighted() ? words_in<WeightedBin, u64> : words_in<PlainBin, u64>);
}

u64 counts_among(std::span<const u64> totals, std::size_t first_total, int channels) {
    u64 sum = 0;
    for (std::size_t i = (channel::count + channels - first_total % channels) % channels; i < totals.size();
         i += channels)
        sum += totals[i];
    return sum;
}

Histogram::Cell Histogram::at(int column, int row) const {
    if (column < 0 || column >= columns() || row < 0 || row >= rows())
        throw make_error("there is no cell {}, {} in a histogram of {}x{}", column, row, columns(), rows());
    const auto colour = [&](int channel) { return double(at(column, row, channel)) * format.colour_unit; };
    return {at(column, row, channel::count), colour(channel::red), colour(channel::green), colour(channel::blue),
            double(at(column, row, format.density_channel())) * format.density_unit};
}

} // namespace kiln
