#pragma once
// The curves that a look applies to colours, all as points in a unit square: Apophysis's and Fractorium's tone curves,
// and those of JWildfire's channel mixer.

#include "flame/editing/triangle.hpp"
#include "flame/look.hpp"

namespace kiln::editing {

inline constexpr std::size_t min_curve_points = 4;
/// Full strength, along either axis of a mixer's curve.
inline constexpr double mixer_range = 25'600;

/// The curve that changes nothing, in the looks of both Apophysis and Fractorium.
Curve straight_curve();

/// One of the curves that act on a picture.
struct ToneCurve {
    std::string name;
    Curve Curves::*own = nullptr; ///< Null for a curve of the mixer.
    int made = 0, read = 0;       ///< The channels of a mixer's curve.
    /// Apophysis's curves have four points, which move only up and down.
    bool is_bezier = false;

    /// From left to right. A curve that the flame lacks has the points that change nothing.
    std::vector<Point> points(const Tone& tone) const;
    void set_points(Tone& tone, const std::vector<Point>& points) const;
    void reset(Tone& tone) const;
};

std::vector<ToneCurve> tone_curves_of(const Tone& tone, Look look);

/// Moves a point as near to a place as the square and its neighbours allow.
void move_curve_point(const ToneCurve& curve, std::vector<Point>& points, std::size_t index, Point to);

} // namespace kiln::editing
