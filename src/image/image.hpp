#pragma once

#include "base/portable.hpp"

#include <vector>

namespace kiln {

/// 8-bit RGBA with straight alpha, top row first.
struct Image {
    int width = 0, height = 0;
    std::vector<u8> rgba;
};

} // namespace kiln
