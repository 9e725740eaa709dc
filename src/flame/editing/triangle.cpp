#include "flame/editing/triangle.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::editing {
namespace {

double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
double length(Point vector) { return std::hypot(vector.x, vector.y); }
double degrees_of(Point vector) { return std::atan2(vector.y, vector.x) * 180 / pi; }

/// Adding 0 leaves no negative zero, and dividing makes three steps of 0.05 the same number as 0.15.
double snapped(double value, double step) { return std::round(value / step) / (1 / step) + 0; }
Point snapped(Point point) { return {snapped(point.x, snap_length), snapped(point.y, snap_length)}; }

double distance_to_side(Point point, Point from, Point to) {
    const Point side = to - from;
    const double along = dot(side, side) > 0 ? std::clamp(dot(point - from, side) / dot(side, side), 0.0, 1.0) : 0;
    return length(point - (from + along * side));
}

} // namespace

Triangle triangle_of(const Affine<double>& affine) { return {affine({0, 0}), affine({1, 0}), affine({0, -1})}; }

Affine<double> with_y_up(const Affine<double>& m) { return {m.a, 0 - m.b, m.c, 0 - m.d, m.e, 0 - m.f}; }

Affine<double> transformed(const Affine<double>& m, const Affine<double>& change, Point pivot) {
    const Point corner{m.c, m.f}, away = corner - pivot;
    // Adding only the difference keeps every digit of a corner that does not move.
    const Point moved = corner + (change(away) - away);
    return {change.a * m.a + change.b * m.d + 0, change.a * m.b + change.b * m.e + 0, moved.x + 0,
            change.d * m.a + change.e * m.d + 0, change.d * m.b + change.e * m.e + 0, moved.y + 0};
}

std::optional<Hit> hit(const Triangle& triangle, Point point, double reach) {
    const auto [o, x, y] = triangle;
    // The arms' ends come first, so that a triangle that has shrunk to a point can be pulled open.
    const std::pair<double, Grip> corners[] = {
        {length(point - x), Grip::x}, {length(point - y), Grip::y}, {length(point - o), Grip::body}};
    const auto [distance, grip] = std::ranges::min(corners, {}, &std::pair<double, Grip>::first);
    if (distance <= 1.5 * reach) return Hit{grip, 0};
    if (distance_to_side(point, x, y) <= reach) return Hit{Grip::base, 1};
    if (std::min(distance_to_side(point, o, x), distance_to_side(point, o, y)) <= reach) return Hit{Grip::arm, 1};
    const double first = cross(x - o, point - o);
    if (first * cross(y - x, point - x) > 0 && first * cross(o - y, point - y) > 0) return Hit{Grip::body, 2};
    return std::nullopt;
}

Affine<double> dragged(const Affine<double>& affine, Grip grip, Point from, Point to, bool snap) {
    const auto moved = [&](Point point) { return snap ? snapped(point + (to - from)) : point + (to - from); };
    const Point origin{affine.c, affine.f}, x_arm{affine.a, affine.d}, y_arm{-affine.b, -affine.e};
    Affine<double> result = affine;
    if (grip == Grip::body) {
        result.c = moved(origin).x;
        result.f = moved(origin).y;
    } else if (grip == Grip::x) {
        result.a = moved(x_arm).x;
        result.d = moved(x_arm).y;
    } else if (grip == Grip::y) {
        result.b = 0 - moved(y_arm).x;
        result.e = 0 - moved(y_arm).y;
    }
    if (length(from - origin) == 0) return result;

    if (grip == Grip::arm || grip == Grip::whole) {
        const double turn = degrees_of(to - origin) - degrees_of(from - origin), was = degrees_of(x_arm);
        result = rotated(result, snap ? snap_degrees * std::round((was + turn) / snap_degrees) - was : turn);
    }
    if (grip == Grip::base || grip == Grip::whole) {
        const double arm = std::max(length(x_arm), length(y_arm));
        double factor = length(to - origin) / length(from - origin);
        if (snap && arm > 0) factor = std::max(snapped(factor * arm, snap_length), snap_length) / arm;
        result = scaled(result, factor, factor);
    }
    return result;
}

} // namespace kiln::editing
