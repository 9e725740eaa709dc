#include "postprocess/estimator.hpp"

#include <cmath>

namespace kiln {
namespace {

/// A blur's weight at its edge is e to the minus this.
constexpr double edge_exponent = 4.5;

bool estimates(const Filter& filter, Look look) {
    const Estimation when = values_of(look).estimation;
    if (when == Estimation::never || filter.estimator_radius <= 0) return false;
    return when == Estimation::if_radius_is_positive || filter.estimator_radius > filter.estimator_minimum;
}

int reach_of(double width) { return int(std::ceil(width)) - 1; }

/// flam3 sums over the widest blur's square, so a narrower one of whole width counts four taps that get no light.
double sum_of_weights(double width, int widest_reach) {
    const int last = std::min(int(width), widest_reach);
    const auto gaussian = [width](int offset) { return std::exp(-edge_exponent * offset * offset / (width * width)); };
    double sum = 0, row_sum = 1;
    for (int row = last, column = 0; row >= 0; --row) {
        while (column < last && (column + 1) * (column + 1) + row * row <= width * width)
            row_sum += 2 * gaussian(++column);
        sum += (row == 0 ? 1 : 2) * gaussian(row) * row_sum;
    }
    return sum;
}

Blur make_blur(double width, double widest) {
    const double squared = width * width;
    return {.peak = float(1 / sum_of_weights(width, reach_of(widest))),
            .falloff = float(-edge_exponent / (squared * std::log(2.0))),
            .width_squared = float(width == std::floor(width) ? squared : std::floor(squared) + 0.5),
            .reach = reach_of(width)};
}

} // namespace

Estimator::Estimator(const Filter& filter, int supersample, Look look) : blurs{{.reach = -1}} {
    if (!estimates(filter, look)) {
        blurs.push_back({.peak = 1, .falloff = 0, .width_squared = 1, .reach = 0});
        return;
    }
    border = supersample - 1;
    const double widest = supersample * filter.estimator_radius + 1;
    const double narrowest = supersample * filter.estimator_minimum + 1;
    double width = HUGE_VAL;
    for (int index = 0; width > narrowest; ++index) {
        double hits = index + 1;
        if (index >= counted_hits) {
            thresholds.push_back(counted_hits + std::pow(index - counted_hits, 1 / filter.estimator_curve));
            hits = thresholds.back() + 1;
        }
        width = std::max(widest / std::pow(hits, filter.estimator_curve), narrowest);
        blurs.push_back(make_blur(width, widest));
    }
}

int estimator_gutter(const Filter& filter, int supersample, Look look) {
    if (const int fixed = values_of(look).fixed_gutter) return fixed * supersample;
    return estimates(filter, look) ? (int(std::ceil(filter.estimator_radius)) + 1) * supersample - 1 : 0;
}

} // namespace kiln
