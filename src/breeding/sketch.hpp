#pragma once

#include "breeding/cloud.hpp"

namespace kiln::breeding {

/// What a cloud tells of the picture in a flame's frame, once that is well exposed.
struct Sketch {
    Sketch() = default;
    Sketch(const Flame& flame, Look look, const Cloud& cloud);

    double in_frame = 0;   ///< Points per iteration.
    double brightness = 0; ///< That exposes it well at the flame's gamma.
    double coverage = 0;   ///< The share of the frame that is lit.
    /// Of the lit parts, at the scale of a few pixels of a thumbnail: 0 for dots, 1 for lines and 2 for fog.
    double dimension = 0;
    double contrast = 0;      ///< How much the light differs between neighbouring parts.
    double colour_spread = 0; ///< The deviation of the palette coordinate from place to place.
    /// The same among points that share a place. It is high where copies overlap, which blurs detail and greys colour.
    double muddle = 0;
    double hottest = 0;       ///< The share of the frame's points that one spot takes.
    std::vector<float> tones; ///< A coarse grey picture.
};

/// Above 0 unless the picture is empty. The more likely an artist is to go on with it, the nearer 1.
double merit(const Sketch& sketch);

/// False for a picture that is empty, collapsed to a spot or a thread, or washed out to an even fog.
bool is_presentable(const Sketch& sketch);

/// The mean difference in tone of two sketches of one size, relative to their mean tone.
double difference(const Sketch& a, const Sketch& b);

} // namespace kiln::breeding
