#pragma once
// An affine map as the triangle that artists drag. As in Apophysis, its Y arm points up the picture, where the plane's
// y points down.

#include "variations/kernel/geometry.hpp"

#include <optional>

namespace kiln::editing {

using Point = Vec2<double>;

/// Its corners, in the flame's plane.
struct Triangle {
    Point o, x, y;
};

Triangle triangle_of(const Affine<double>& affine);

/// The same map where y points up, as Apophysis shows its numbers. It is its own inverse.
Affine<double> with_y_up(const Affine<double>& affine);

/// These keep O where it is. Degrees are clockwise.
Affine<double> rotated(const Affine<double>& affine, double degrees);
Affine<double> scaled(const Affine<double>& affine, double across, double down);

enum class Grip {
    body, ///< Moves it.
    x,
    y,     ///< Move one corner.
    arm,   ///< The sides from O, which rotate it.
    base,  ///< The side from X to Y, which scales it.
    whole, ///< Rotates and scales it at once.
};

struct Hit {
    Grip grip;
    int rank; ///< Where triangles overlap, the lowest wins: corners, then sides, then insides.
};

/// The part within `reach` of a point.
std::optional<Hit> hit(const Triangle& triangle, Point point, double reach);

inline constexpr double snap_length = 0.05, snap_degrees = 15;

/// What becomes of `affine` when a grip is taken at `from` and brought to `to`.
Affine<double> dragged(const Affine<double>& affine, Grip grip, Point from, Point to, bool snap);

} // namespace kiln::editing
