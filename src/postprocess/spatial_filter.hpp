#pragma once

#include "flame/look.hpp"

#include <vector>

namespace kiln {

/// The weights of the cells that make one pixel, along either axis. They sum to 1, and their number is odd or even
/// with the supersample. Throws InputError if the filter is so narrow that it covers no cell.
std::vector<float> filter_weights(const Flame& flame, Look look);

} // namespace kiln
