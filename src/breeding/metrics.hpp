#pragma once

#include "breeding/point_sample.hpp"

namespace kiln::breeding {

/// Measures of the picture in a flame's frame at a good brightness, estimated from a sample of its points.
struct FlameMetrics {
    FlameMetrics() = default;
    FlameMetrics(const Flame& flame, Look look, const PointSample& sample);

    double in_frame = 0;   ///< The points in the frame per iteration.
    double brightness = 0; ///< The brightness that suits the picture at the flame's gamma.
    double coverage = 0;   ///< The fraction of the frame that is lit.
    double dimension = 0;  ///< The fractal dimension of the lit parts: 0 for dots, 1 for lines and 2 for an even haze.
    double contrast = 0;   ///< How much the light differs between neighbouring parts.
    double colour_spread = 0; ///< The deviation of the palette coordinate from place to place.
    /// The deviation of the palette coordinate within a place. It is high where copies overlap and grey the colours.
    double colour_mixing = 0;
    double peak_fraction = 0;       ///< The fraction of the frame's points that fall in its fullest cell.
    std::vector<float> grey_levels; ///< A coarse grey picture.
};

/// A score from 0, for an empty picture, to 1, for one that an artist is likely to go on with.
double score_of(const FlameMetrics& metrics);

/// False for a picture that is empty, collapsed to a spot or a line, or washed out to an even haze.
bool is_presentable(const FlameMetrics& metrics);

/// The mean difference between two pictures' grey levels, relative to their mean level. They must be of one shape.
double difference(const FlameMetrics& a, const FlameMetrics& b);

} // namespace kiln::breeding
