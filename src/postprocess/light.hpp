#pragma once

#include "util/kernel/portable.hpp"

#include <cstddef>

namespace kiln {

/// A cell or pixel between the logarithm and tone mapping. Colour is multiplied by density.
struct alignas(16) Light {
    float red, green, blue, density;
};

KILN_HD Light operator+(const Light& a, const Light& b) {
    return {a.red + b.red, a.green + b.green, a.blue + b.blue, a.density + b.density};
}

KILN_HD Light operator*(float factor, const Light& light) {
    return {factor * light.red, factor * light.green, factor * light.blue, factor * light.density};
}

KILN_HD Light operator*(const Light& a, const Light& b) {
    return {a.red * b.red, a.green * b.green, a.blue * b.blue, a.density * b.density};
}

/// Cells or pixels from (left, top) up to, but without, (right, bottom).
struct Region {
    int left, top, right, bottom;

    KILN_HD int width() const { return right - left; }
    KILN_HD int height() const { return bottom - top; }
    KILN_HD std::size_t area() const { return std::size_t(width()) * std::size_t(height()); }
};

/// One direction of the spatial filter.
KILN_HD Light weighted_sum(const Light* first, std::size_t stride, const float* weights, int count) {
    Light sum{};
    for (int tap = 0; tap < count; ++tap) sum = sum + weights[tap] * first[tap * stride];
    return sum;
}

} // namespace kiln
