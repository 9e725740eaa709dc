#pragma once
// Between the window's pixels and the flame's plane.

#include "engine/look.hpp"

namespace kiln::viewer {

using Position = Vec2<double>;

/// In pixels, from the top left.
struct Rect {
    double left = 0, top = 0, width = 0, height = 0;

    Position centre() const { return {left + width / 2, top + height / 2}; }
    double right() const { return left + width; }
    double bottom() const { return top + height; }
    bool operator==(const Rect&) const = default;
};

struct Camera {
    Position centre{}; ///< The point of the plane
    Position anchor{}; ///< that appears at this pixel.
    double pixels_per_unit = 1;
    double degrees = 0;

    Position to_pixel(Position point) const;
    Position to_plane(Position pixel) const;
};

/// Shows the whole of the flame's frame, as large as fits, in the middle of `stage`.
Camera camera_of(const Flame& flame, Look look, const Rect& stage);

/// Gives the flame this size, and the view that `camera` has of a picture of that size.
void reframe(Flame& flame, Look look, const Camera& camera, int width, int height);

/// These move the flame's own camera. `camera` is how it is seen now.
void pan(Flame& flame, const Camera& camera, Position pixels);
void zoom_about(Flame& flame, const Camera& camera, Position pixel, double factor);
void turn(Flame& flame, double degrees);

void copy_camera(const Flame& from, Flame& to);

/// Takes a pixel under one camera to the pixel that shows the same point under another.
Affine<double> reprojection(const Camera& from, const Camera& to);

} // namespace kiln::viewer
