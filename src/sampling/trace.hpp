#pragma once
// Following a few orbits on the host, to learn how a flame behaves before it is rendered.

#include "sampling/plan.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {

/// A trace ends at whichever of `steps` and `work` it reaches first.
struct TraceLimits {
    u32 steps;
    u64 work;           ///< See Trace::work.
    u32 warm_up = 1000; ///< A longer warm-up is cut to this.
};

struct Trace {
    /// Where each plotted step lands in the flame's plane, as the camera sees it. A step of an xform with opacity 0 is
    /// NaN, and a point that is no number is infinite.
    std::vector<Vec2<double>> points;
    std::vector<Vec2<double>> walker_points; ///< The same steps, before the final xform and the camera.
    u32 steps = 0;                           ///< With the warm-up.
    u64 work = 0; ///< Stands for time, at up to about 40 ns a unit, but is the same on every machine.
    u32 bad_points = 0;
};

/// Runs orbits of the plan's first time sample, one after another. Their random numbers depend only on `number`, and
/// not on the plan's seed or pass.
Trace trace_orbits(const SamplePlan& plan, Precision precision, u32 number, const TraceLimits& limits);

/// Where each step of an orbit in single precision lands, and where the same step from the same point lands in double.
struct RoundingTrace {
    std::vector<Vec2<double>> rounded, exact;
};

RoundingTrace trace_rounding(const SamplePlan& plan, const TraceLimits& limits);

inline bool is_visible(Vec2<double> point) { return !std::isnan(point.x); }

/// Maps the flame's plane to a plan's picture.
class PictureFrame {
public:
    explicit PictureFrame(const SamplePlan& plan);

    /// In pixels from the picture's middle.
    Vec2<double> pixel_of(Vec2<double> point) const { return to_pixel_(point); }
    /// How many times larger the picture would have to be to hold a pixel: below 1 if it is in the picture.
    double reach_of(Vec2<double> pixel) const {
        return std::max(std::abs(pixel.x) / half_size.x, std::abs(pixel.y) / half_size.y);
    }
    double pixels_per_unit() const { return std::hypot(to_pixel_.a, to_pixel_.b); }

    Vec2<double> half_size; ///< In pixels.

private:
    Affine<double> to_pixel_;
};

} // namespace kiln
