#pragma once

#include "flame/look.hpp"

#include <vector>

namespace kiln::breeding {

/// A sample of a flame's points, before its camera frames them. It is the same on every machine.
struct PointSample {
    struct Point {
        float x, y;
        float colour; ///< The coordinate in the palette.
    };

    std::vector<Point> points; ///< Only the visible points are kept.
    int iterations = 0;
};

/// Iterates the flame on the CPU. Throws InputError if the flame cannot be rendered.
PointSample sample_points(const Flame& flame, Look look, int iterations = 40'000);

} // namespace kiln::breeding
