#pragma once
// Conversions between the window's pixels and the flame's plane.

#include "flame/look.hpp"
#include "variations/kernel/geometry.hpp"

namespace kiln::viewer {

using Position = Vec2<double>;

/// A rectangle in pixels, measured from the window's top left corner.
struct Rect {
    double left = 0, top = 0, width = 0, height = 0;

    Position centre() const { return {left + width / 2, top + height / 2}; }
    double right() const { return left + width; }
    double bottom() const { return top + height; }
    bool operator==(const Rect&) const = default;
};

/// Maps the flame's plane to pixels, so that the point `centre` appears at the pixel `anchor`.
struct ViewCamera {
    Position centre{}, anchor{};
    double pixels_per_unit = 1;
    double degrees = 0;

    Position to_pixel(Position point) const;
    Position to_plane(Position pixel) const;
};

/// What the 3D camera does to the plane z = 0, before a ViewCamera maps the result to pixels.
class Tilt {
public:
    Tilt(const Flame& flame, Look look);

    /// A point behind the camera gives NaN.
    Position to_view(Position point) const;
    /// Empty beyond the horizon, and where the plane is seen edge on.
    std::optional<Position> to_plane(Position seen) const;

private:
    /// A point appears at numerator_(point) / (divisor_ + dot(slope_, point)).
    Affine<double> numerator_;
    Position slope_{};
    double divisor_ = 1;
};

/// Where the user is looking, relative to the flame's frame. It is no part of the flame. The default shows the frame.
struct Viewpoint {
    std::array<double, 2> offset{}; ///< The shift from the frame's centre along its sides, in frame widths.
    double magnification = 1, degrees = 0;

    bool operator==(const Viewpoint&) const = default;
};

/// The window's camera. At the default viewpoint it fits the flame's whole frame in the middle of `viewport`.
ViewCamera camera_of(const Flame& flame, Look look, const Rect& viewport, const Viewpoint& viewpoint = {});

/// The pixels at which the corners of the flame's frame appear, in order round it.
std::array<Position, 4> frame_corners(const Flame& flame, const Rect& viewport, const Viewpoint& viewpoint);

/// Sets a flame's camera, without zoom, to show what `view` shows in a picture of this size.
void set_camera(Flame& flame, Look look, const ViewCamera& view, int width, int height);

/// pan(), zoom_about() and turn() move the viewpoint from which `flame` is seen in `viewport`.
void pan(Viewpoint& viewpoint, const Flame& flame, const Rect& viewport, Position pixels);
void zoom_about(Viewpoint& viewpoint, const Flame& flame, const Rect& viewport, Position pixel, double factor);
void turn(Viewpoint& viewpoint, double degrees);

/// Turns the flame's 3D camera as if the plane were dragged by this many pixels. Unlike a move of the viewpoint, this
/// is an edit.
void orbit(Flame& flame, const Rect& viewport, Position pixels);

/// Moves the flame's frame to what the viewpoint shows.
void set_frame(Flame& flame, Look look, const Viewpoint& viewpoint);
/// The viewpoint from which `flame` shows the frame of `other`, which is a flame of the same size.
Viewpoint viewpoint_of(const Flame& flame, Look look, const Flame& other);

/// Takes a pixel under one camera to the pixel that shows the same point under another.
Affine<double> reprojection(const ViewCamera& from, const ViewCamera& to);

} // namespace kiln::viewer
