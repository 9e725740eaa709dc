#include "lab/statistics.hpp"

#include <numeric>

namespace kiln::lab {

Figure summarise(std::span<const double> values) {
    const auto count = double(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    return {mean, count > 1 ? std::sqrt(squares / (count - 1)) : NAN};
}

Figure scaled(const Figure& figure, double factor) { return {figure.value * factor, figure.spread * factor}; }

Figure ratio(const Figure& top, const Figure& bottom) {
    const double value = top.value / bottom.value;
    return {value, value * std::hypot(top.spread / top.value, bottom.spread / bottom.value)};
}

Figure fit_slope(std::span<const Row> rows, std::size_t column) {
    const auto count = double(rows.size());
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
    for (const Row& row : rows) {
        mean_x += row.x / count;
        mean_y += row.figures[column].value / count;
    }
    for (const Row& row : rows) {
        const double x = row.x - mean_x, y = row.figures[column].value - mean_y;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    return {xy / xx, std::sqrt(std::max(yy - xy * xy / xx, 0.0) / (count - 2) / xx)};
}

} // namespace kiln::lab
