#pragma once
// Density estimation: each cell spreads its light over a disc that is wider the fewer samples are near.

#include "flame/look.hpp"

#include <vector>

namespace kiln {

/// A Gaussian, cut off at a circle.
struct alignas(16) Blur {
    float peak;          ///< The share of a cell's light that stays in it.
    float falloff;       ///< The base-2 logarithm of the weight, per squared cell of distance.
    float width_squared; ///< Moved half-way between two integers unless the width is whole, so that tests are exact.
    int reach;           ///< In cells, along either axis.
};

/// Whether a blur gives anything to the cell at an offset with these squares.
KILN_HD bool covers(float width_squared, float across_squared, float down_squared) {
    const float larger = across_squared > down_squared ? across_squared : down_squared;
    return across_squared + down_squared <= width_squared && larger < width_squared;
}

/// Up to this many samples, each number of them has a blur of its own.
inline constexpr int counted_hits = 100;

struct Estimator {
    Estimator(const Filter& filter, int supersample, Look look);

    /// Entry 0 reaches nowhere and stands for a cell without light. From entry 1 on they get narrower. Without
    /// density estimation there is only entry 1, which leaves light where it is.
    std::vector<Blur> blurs;
    /// The fewest samples that select each of the blurs after the first `counted_hits`.
    std::vector<double> thresholds;
    int border = 0; ///< This many outermost rings of cells spread nothing.

    int reach() const { return blurs[1].reach; }
};

/// The cells that density estimation needs around the picture.
int estimator_gutter(const Filter& filter, int supersample, Look look);

} // namespace kiln
