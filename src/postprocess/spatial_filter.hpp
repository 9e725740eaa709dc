#pragma once

#include "flame/look.hpp"

#include <vector>

namespace kiln {

/// The weights of the cells that make one pixel, along either axis. They sum to 1, and their number is odd or even
/// with the supersample. There are none if the filter is so narrow that it covers no cell.
std::vector<float> filter_weights(const Filter& filter, int supersample, Look look);

/// The cells that those weights reach beyond a pixel, on each side.
inline int filter_gutter(const std::vector<float>& weights, int supersample) {
    return (int(weights.size()) - supersample) / 2;
}

/// One of JWildfire's kernels at one radius, as a function of the distance from the middle cell.
struct RadialShape {
    RadialShape(RadialKernel kernel, double radius, int supersample);

    int width = 0;         ///< In cells. It is odd, or 0 at a radius of 0.
    bool sharpens = false; ///< Whether the kernel has negative lobes, so that density needs another.

    /// The weight before the kernel is scaled to its sum. It is 0 outside the square of that width.
    double at(int across, int down) const;

private:
    double (*function_)(double);
    double cell_size_; ///< The function's argument at a distance of one cell.
};

} // namespace kiln
