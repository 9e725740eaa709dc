#include "apps/viewer/rendering/camera.hpp"

#include "flame/motion_curves.hpp"
#include "sampling/step_settings.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

// Zooming stops at these scales, which are far past what single precision resolves and far from overflowing it.
constexpr double min_scale = 1e-6, max_scale = 1e12;

Position rotated(Position vector, double degrees) {
    const double cosine = std::cos(degrees * pi / 180), sine = std::sin(degrees * pi / 180);
    return {cosine * vector.x - sine * vector.y, sine * vector.x + cosine * vector.y};
}

Position position_of(const std::array<double, 2>& point) { return {point[0], point[1]}; }
std::array<double, 2> array_of(Position point) { return {point.x, point.y}; }

/// The degrees from the plane's axes to those in which the camera's centre is given.
double turn_before_centre(const Flame& flame, Look look) {
    return flame.camera.rotate - turn_about_centre(flame, look);
}

/// The point of the plane in the middle of the flame's frame.
Position frame_centre(const Flame& flame, Look look) {
    return rotated(position_of(flame.camera.centre), -turn_before_centre(flame, look));
}

/// Call this after the rotation is set.
void set_frame_centre(Flame& flame, Look look, Position centre) {
    flame.camera.centre = array_of(rotated(centre, turn_before_centre(flame, look)));
}

/// The magnification at which the flame's frame just fits in the viewport.
double fit_of(const Flame& flame, const Rect& viewport) {
    return std::min(viewport.width / flame.camera.width, viewport.height / flame.camera.height);
}

/// The camera for a plane whose unit is the width of the frame, as in Viewpoint::offset.
ViewCamera frame_camera(const Flame& flame, const Rect& viewport, const Viewpoint& viewpoint) {
    return {position_of(viewpoint.offset), viewport.centre(),
            viewpoint.magnification * fit_of(flame, viewport) * flame.camera.width, viewpoint.degrees};
}

/// The point of the plane in the middle of the view.
Position centre_of(const Flame& flame, Look look, const Viewpoint& viewpoint) {
    const double frame_width = flame.camera.width / pixels_per_unit(flame, look);
    return frame_centre(flame, look) + frame_width * rotated(position_of(viewpoint.offset), -flame.camera.rotate);
}

} // namespace

Position ViewCamera::to_pixel(Position point) const {
    return anchor + pixels_per_unit * rotated(point - centre, degrees);
}

Position ViewCamera::to_plane(Position pixel) const {
    return centre + (1 / pixels_per_unit) * rotated(pixel - anchor, -degrees);
}

Tilt::Tilt(const Flame& flame, Look look) {
    const StepFeatures features = features_of_flame(flame, look);
    if (!features.has_depth) return;
    const Camera3d& view = flame.camera.view3d;
    // Only JWildfire's camera banks and has a position, and only the other has a height.
    const double bank = features.has_space_camera ? view.bank : 0, height = features.has_space_camera ? 0 : view.zpos;
    const auto position = features.has_space_camera ? view.position : std::array<double, 3>{};
    const Position shift = rotated({position[0], position[1]}, -flame.camera.rotate);
    const auto project = [&](Position point) {
        const Position flat = rotated(point, -view.yaw * 180 / pi);
        const auto [x, z] = rotated({flat.x, -height}, -bank * 180 / pi);
        const auto [y, depth] = rotated({flat.y, z}, view.pitch * 180 / pi);
        return std::pair(Position{x, y} + shift, 1 + position[2] - view.perspective * (depth + position[2]));
    };
    const auto [origin, divisor] = project({0, 0});
    const auto [x, x_divisor] = project({1, 0});
    const auto [y, y_divisor] = project({0, 1});
    numerator_ = {x.x - origin.x, y.x - origin.x, origin.x, x.y - origin.y, y.y - origin.y, origin.y};
    slope_ = {x_divisor - divisor, y_divisor - divisor};
    divisor_ = divisor;
}

Position Tilt::to_view(Position point) const {
    const double divisor = divisor_ + dot(slope_, point);
    return (divisor > 0 ? 1 / divisor : std::nan("")) * numerator_(point);
}

std::optional<Position> Tilt::to_plane(Position seen) const {
    const auto& [a, b, c, d, e, f] = numerator_;
    const Position first = Position{a, b} - seen.x * slope_, second = Position{d, e} - seen.y * slope_;
    const Position sums = divisor_ * seen - Position{c, f};
    const double determinant = first.x * second.y - first.y * second.x;
    if (std::abs(determinant) < 1e-6) return std::nullopt;
    const Position point{(sums.x * second.y - sums.y * first.y) / determinant,
                         (sums.y * first.x - sums.x * second.x) / determinant};
    return divisor_ + dot(slope_, point) > 0 ? std::optional(point) : std::nullopt;
}

ViewCamera camera_of(const Flame& flame, Look look, const Rect& viewport, const Viewpoint& viewpoint) {
    return {centre_of(flame, look, viewpoint), viewport.centre(),
            viewpoint.magnification * fit_of(flame, viewport) * pixels_per_unit(flame, look),
            flame.camera.rotate + viewpoint.degrees};
}

std::array<Position, 4> frame_corners(const Flame& flame, const Rect& viewport, const Viewpoint& viewpoint) {
    const ViewCamera camera = frame_camera(flame, viewport, viewpoint);
    const double x = 0.5, y = 0.5 * flame.camera.height / flame.camera.width;
    return {camera.to_pixel({-x, -y}), camera.to_pixel({x, -y}), camera.to_pixel({x, y}), camera.to_pixel({-x, y})};
}

void set_camera(Flame& flame, Look look, const ViewCamera& view, int width, int height) {
    flame.camera = {width, height, {}, view.pixels_per_unit, 0, view.degrees, flame.camera.view3d};
    set_frame_centre(flame, look, view.to_plane({width / 2.0, height / 2.0}));
}

void pan(Viewpoint& viewpoint, const Flame& flame, const Rect& viewport, Position pixels) {
    viewpoint.offset = array_of(frame_camera(flame, viewport, viewpoint).to_plane(viewport.centre() - pixels));
}

void zoom_about(Viewpoint& viewpoint, const Flame& flame, const Rect& viewport, Position pixel, double factor) {
    const double before = viewpoint.magnification;
    const Position fixed = frame_camera(flame, viewport, viewpoint).to_plane(pixel);
    viewpoint.magnification =
        std::clamp(before * factor, min_scale / std::abs(flame.camera.scale), max_scale / std::abs(flame.camera.scale));
    viewpoint.offset = array_of(fixed + (before / viewpoint.magnification) * (position_of(viewpoint.offset) - fixed));
}

void turn(Viewpoint& viewpoint, double degrees) {
    viewpoint.degrees = std::remainder(viewpoint.degrees + degrees, 360.0);
}

void orbit(Flame& flame, const Rect& viewport, Position pixels) {
    const double radians_per_pixel = pi / viewport.height;
    Camera3d& view = flame.camera.view3d;
    const auto [across, down] = rotated(pixels, -flame.camera.rotate);
    view.yaw += radians_per_pixel * across;
    view.pitch -= radians_per_pixel * down;
}

void set_frame(Flame& flame, Look look, const Viewpoint& viewpoint) {
    const Position centre = centre_of(flame, look, viewpoint);
    multiply_scale(flame, viewpoint.magnification);
    if (viewpoint.degrees != 0) flame.camera.rotate = std::remainder(flame.camera.rotate + viewpoint.degrees, 360.0);
    set_frame_centre(flame, look, centre);
}

Viewpoint viewpoint_of(const Flame& flame, Look look, const Flame& other) {
    const double scale = pixels_per_unit(flame, look);
    const Position offset = (scale / flame.camera.width) *
                            rotated(frame_centre(other, look) - frame_centre(flame, look), flame.camera.rotate);
    return {array_of(offset), pixels_per_unit(other, look) / scale, other.camera.rotate - flame.camera.rotate};
}

Affine<double> reprojection(const ViewCamera& from, const ViewCamera& to) {
    const Position origin = to.to_pixel(from.to_plane({0, 0}));
    const Position across = (to.pixels_per_unit / from.pixels_per_unit) * rotated({1, 0}, to.degrees - from.degrees);
    return {across.x, -across.y, origin.x, across.y, across.x, origin.y};
}

} // namespace kiln::viewer
