#pragma once

#include "breeding/point_sample.hpp"

namespace kiln::breeding {

/// What a cloud tells of the picture in a flame's frame, once that is well exposed.
struct FlameMetrics {
    FlameMetrics() = default;
    FlameMetrics(const Flame& flame, Look look, const PointSample& sample);

    double in_frame = 0;   ///< Points per iteration.
    double brightness = 0; ///< That exposes it well at the flame's gamma.
    double coverage = 0;   ///< The share of the frame that is lit.
    /// Of the lit parts, at the scale of a few pixels of a thumbnail: 0 for dots, 1 for lines and 2 for fog.
    double dimension = 0;
    double contrast = 0;      ///< How much the light differs between neighbouring parts.
    double colour_spread = 0; ///< The deviation of the palette coordinate from place to place.
    /// The same among points that share a place. It is high where copies overlap, which blurs detail and greys colour.
    double colour_mixing = 0;
    double peak_fraction = 0;       ///< The share of the frame's points that one spot takes.
    std::vector<float> grey_levels; ///< A coarse grey picture.
};

/// Above 0 unless the picture is empty. The more likely an artist is to go on with it, the nearer 1.
double score_of(const FlameMetrics& metrics);

/// False for a picture that is empty, collapsed to a spot or a thread, or washed out to an even fog.
bool is_presentable(const FlameMetrics& metrics);

/// The mean difference in tone of two sketches of one size, relative to their mean tone.
double difference(const FlameMetrics& a, const FlameMetrics& b);

} // namespace kiln::breeding
