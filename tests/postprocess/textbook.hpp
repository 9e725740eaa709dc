#pragma once
// flam3's picture in double precision, cell by cell as its definition goes, sharing no code with the developers.
// For the gaussian filter, vibrancy 1, no gamma threshold and a black background.

#include "accumulation/host/histogram.hpp"
#include "flame/flame.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::test {

class Textbook {
public:
    Textbook(const Histogram& histogram, const Flame& flame, double iterations)
        : histogram_(histogram), flame_(flame), grid_(histogram.format.grid), sums_(grid_.cells()) {
        const int border = grid_.supersample - 1;
        for (int row = border; row < grid_.rows() - border; ++row)
            for (int column = border; column < grid_.columns() - border; ++column) scatter(column, row, iterations);
    }

    /// Before it is truncated.
    double level(int x, int y, int colour) const {
        const int side = grid_.supersample;
        int taps = int(3 * side * flame_.filter.radius) + 1;
        if (taps % 2 != side % 2) ++taps;
        const int corner = grid_.gutter - (taps - side) / 2;
        double light = 0, density = 0, total = 0;
        for (int j = 0; j < taps; ++j) {
            for (int i = 0; i < taps; ++i) {
                const double distance = std::hypot(i - (taps - 1) / 2.0, j - (taps - 1) / 2.0);
                const double weight = std::exp(-2 * std::pow(distance / (side * flame_.filter.radius), 2));
                const auto& cell = sums_.at((corner + side * y + j) * grid_.columns() + corner + side * x + i);
                light += weight * cell[colour];
                density += weight * cell[3];
                total += weight;
            }
        }
        return density > 0 ? std::min(256 * std::pow(density / total, 1 / flame_.tone.gamma) * light / density, 255.0)
                           : 0;
    }

private:
    double width_at(int column, int row) const {
        const int side = grid_.supersample, half = side / 2;
        double hits = 0;
        for (int y = row - half; y <= row + half; ++y)
            for (int x = column - half; x <= column + half; ++x)
                hits += double(histogram_.at(x, y, histogram_.format.weight_channel())) * histogram_.format.weight_unit;
        if (side % 2 == 0) hits *= std::pow(side / (side + 1.0), 2);
        const double curve = flame_.filter.estimator_curve;
        const double steps =
            hits <= 100 ? std::ceil(hits) : 101 + std::pow(std::floor(std::pow(hits - 100, curve)), 1 / curve);
        return std::max((side * flame_.filter.estimator_radius + 1) / std::pow(steps, curve),
                        side * flame_.filter.estimator_minimum + 1);
    }

    void scatter(int column, int row, double iterations) {
        const HistogramFormat& format = histogram_.format;
        const double mass = double(histogram_.at(column, row, format.density_channel())) * format.density_unit;
        if (mass == 0) return;
        const double density = mass * std::pow(grid_.supersample * flame_.camera.scale, 2) / iterations;
        const double logarithm = flame_.tone.brightness * 268 / 256 * std::log1p(density);
        std::array<double, 4> value{0, 0, 0, logarithm};
        for (int colour = 0; colour < 3; ++colour)
            value[colour] = logarithm * double(histogram_.at(column, row, colour)) * format.colour_unit / mass;

        const double width = width_at(column, row);
        const auto weight = [width](int i, int j) {
            return i * i + j * j <= width * width ? std::exp(-4.5 * (i * i + j * j) / (width * width)) : 0;
        };
        const int summed = int(std::min(std::ceil(grid_.supersample * flame_.filter.estimator_radius), width));
        double total = 0;
        for (int j = -summed; j <= summed; ++j)
            for (int i = -summed; i <= summed; ++i) total += weight(i, j);
        const int reach = int(std::ceil(width)) - 1;
        for (int y = std::max(row - reach, 0); y <= std::min(row + reach, grid_.rows() - 1); ++y) {
            for (int x = std::max(column - reach, 0); x <= std::min(column + reach, grid_.columns() - 1); ++x) {
                const double share = weight(x - column, y - row) / total;
                double* sum = sums_[y * grid_.columns() + x].data();
                for (const double part : value) *sum++ += share * part;
            }
        }
    }

    const Histogram& histogram_;
    const Flame& flame_;
    Grid grid_;
    std::vector<std::array<double, 4>> sums_;
};

} // namespace kiln::test
