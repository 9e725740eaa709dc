#include "viewer/model/camera.hpp"

#include "engine/plan.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

// Far past what single precision resolves, and far from overflowing it.
constexpr double least_scale = 1e-6, greatest_scale = 1e12;

Position rotated(Position vector, double degrees) {
    const double cosine = std::cos(degrees * pi / 180), sine = std::sin(degrees * pi / 180);
    return {cosine * vector.x - sine * vector.y, sine * vector.x + cosine * vector.y};
}

void set_centre(Flame& flame, Position centre) { flame.centre = {centre.x, centre.y}; }

} // namespace

Position Camera::to_pixel(Position point) const { return anchor + pixels_per_unit * rotated(point - centre, degrees); }

Position Camera::to_plane(Position pixel) const {
    return centre + (1 / pixels_per_unit) * rotated(pixel - anchor, -degrees);
}

Camera camera_of(const Flame& flame, Look look, const Rect& stage) {
    const double fit = std::min(stage.width / flame.width, stage.height / flame.height);
    return {{flame.centre[0], flame.centre[1]}, stage.centre(), fit * pixels_per_unit(flame, look), flame.rotate};
}

void reframe(Flame& flame, Look look, const Camera& camera, int width, int height) {
    set_centre(flame, camera.to_plane({width / 2.0, height / 2.0}));
    flame.scale *= camera.pixels_per_unit / pixels_per_unit(flame, look);
    flame.rotate = camera.degrees;
    flame.width = width;
    flame.height = height;
}

void pan(Flame& flame, const Camera& camera, Position pixels) {
    set_centre(flame, camera.to_plane(camera.anchor - pixels));
}

void zoom_about(Flame& flame, const Camera& camera, Position pixel, double factor) {
    const double scale = std::clamp(flame.scale * factor, least_scale, greatest_scale);
    const Position fixed = camera.to_plane(pixel);
    set_centre(flame, fixed + (flame.scale / scale) * (camera.centre - fixed));
    flame.scale = scale;
}

void turn(Flame& flame, double degrees) { flame.rotate = std::remainder(flame.rotate + degrees, 360.0); }

void copy_camera(const Flame& from, Flame& to) {
    to.centre = from.centre;
    to.scale = from.scale;
    to.zoom = from.zoom;
    to.rotate = from.rotate;
}

Affine<double> reprojection(const Camera& from, const Camera& to) {
    const Position origin = to.to_pixel(from.to_plane({0, 0}));
    const Position across = (to.pixels_per_unit / from.pixels_per_unit) * rotated({1, 0}, to.degrees - from.degrees);
    return {across.x, -across.y, origin.x, across.y, across.x, origin.y};
}

} // namespace kiln::viewer
