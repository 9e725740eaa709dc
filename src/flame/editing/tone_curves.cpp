#include "flame/editing/tone_curves.hpp"

#include "flame/settings.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::editing {
namespace {

/// Apophysis writes these four points for a curve that has not been touched.
bool is_untouched(const Curve& curve) {
    const auto is_at = [](const CurvePoint& point, double corner) { return point.x == corner && point.y == corner; };
    return curve.empty() || std::ranges::equal(curve, std::array{0, 0, 1, 1}, is_at);
}

bool are_untouched(const Curves& curves) {
    return std::ranges::all_of(curve_attributes, [&](const auto& entry) { return is_untouched(curves.*entry.second); });
}

} // namespace

Curve straight_curve() { return {{0, 0}, {1.0 / 3, 1.0 / 3}, {2.0 / 3, 2.0 / 3}, {1, 1}}; }

std::vector<Point> ToneCurve::points(const Tone& tone) const {
    std::vector<Point> found;
    if (!own) {
        for (const auto& [x, y] : tone.mixer.curves[made][read].points)
            found.push_back({x / mixer_range, y / mixer_range});
    } else if (is_bezier && !are_untouched(tone.curves)) {
        const Curve& curve = (tone.curves.*own).empty() ? Curve{{0, 0}, {0, 0}, {1, 1}, {1, 1}} : tone.curves.*own;
        for (std::size_t index = 0; index < min_curve_points; ++index)
            found.push_back({double(index) / 3, curve[index].y});
    } else if (!is_untouched(tone.curves.*own)) {
        for (const CurvePoint& point : tone.curves.*own) found.push_back({point.x, point.y});
    }
    if (found.empty())
        for (const CurvePoint& point : straight_curve()) found.push_back({point.x, made == read ? point.y : 0});
    std::ranges::stable_sort(found, {}, &Point::x);
    return found;
}

void ToneCurve::set_points(Tone& tone, const std::vector<Point>& points) const {
    if (!own) {
        auto& stored = tone.mixer.curves[made][read].points = {};
        for (const auto [x, y] : points) stored.push_back({std::round(x * mixer_range), std::round(y * mixer_range)});
        return;
    }
    // Once any curve is in use, Apophysis draws the untouched ones as an S.
    if (are_untouched(tone.curves))
        for (const auto& [attribute, member] : curve_attributes) tone.curves.*member = straight_curve();
    Curve& curve = tone.curves.*own;
    curve.resize(points.size());
    for (std::size_t index = 0; index < points.size(); ++index)
        curve[index] = {points[index].x, points[index].y, curve[index].weight};
}

void ToneCurve::reset(Tone& tone) const {
    if (!own) return tone.mixer.curves[made][read].points.clear();
    if (are_untouched(tone.curves)) return;
    const Curve straight = tone.curves.*own = straight_curve();
    if (tone.curves == Curves{straight, straight, straight, straight}) tone.curves = {};
}

std::vector<ToneCurve> tone_curves_of(const Tone& tone, Look look) {
    const LookValues& values = values_of(look);
    const std::array<std::string, 3> channels{"Red", "Green", "Blue"};
    if (values.curves != CurveKind::none) {
        const bool is_bezier = values.curves == CurveKind::bezier_before_background;
        std::vector<ToneCurve> curves;
        curves.reserve(curve_attributes.size());
        for (const auto& [attribute, member] : curve_attributes)
            curves.push_back({.name = curves.empty() ? "Overall" : channels[curves.size() - 1],
                              .own = member,
                              .is_bezier = is_bezier});
        return curves;
    }
    using Mode = ChannelMixer::Mode;
    const Mode mode = values.has_radial_filter ? tone.mixer.mode : Mode::off;
    if (mode == Mode::brightness) return {{.name = "Overall"}};
    std::vector<ToneCurve> curves;
    for (const int made : {0, 1, 2}) {
        if (mode == Mode::rgb) curves.push_back({.name = channels[made], .made = made, .read = made});
        for (int read = 0; mode == Mode::full && read < 3; ++read)
            curves.push_back({channels[made] + " from " + lower_case(channels[read]), nullptr, made, read});
    }
    return curves;
}

void move_curve_point(const ToneCurve& curve, std::vector<Point>& points, std::size_t index, Point to) {
    constexpr double gap = 0.01;
    const double left = index > 0 ? points[index - 1].x + gap : 0;
    const double right = index + 1 < points.size() ? points[index + 1].x - gap : 1;
    if (!curve.is_bezier && left <= right) points[index].x = std::clamp(to.x, left, right);
    points[index].y = std::clamp(to.y, 0.0, 1.0);
}

} // namespace kiln::editing
