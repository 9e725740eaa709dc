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

} // namespace kiln
