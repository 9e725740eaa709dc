// JWildfire's splines are curves in the plane. It samples each span at even steps, and reads a value off the straight
// line between two samples.

#include "flame/jwildfire_parts.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace kiln {
namespace {

using SplinePoint = std::array<double, 2>;

/// One coordinate of a span, as the coefficients of a polynomial from the constant term up.
struct Cubic {
    double c0, c1, c2, c3;

    double operator()(double t) const { return c0 + t * (c1 + t * (c2 + t * c3)); }

    /// Two parameters from 0 to 1, in order, that cut the cubic into pieces that only rise or only fall.
    std::array<double, 2> turns() const {
        const double discriminant = c2 * c2 - 3 * c3 * c1;
        if (!(discriminant > 0)) return {0, 0};
        const double sum = -(c2 + std::copysign(std::sqrt(discriminant), c2));
        const double one = std::clamp(c1 / sum, 0.0, 1.0), other = c3 == 0 ? 0 : std::clamp(sum / (3 * c3), 0.0, 1.0);
        return {std::min(one, other), std::max(one, other)};
    }
};

/// The span that starts at a point. The first and last points count twice.
Cubic catmull_rom_span(std::span<const SplinePoint> points, std::size_t start, int axis) {
    const double before = points[start == 0 ? 0 : start - 1][axis], from = points[start][axis],
                 to = points[start + 1][axis], after = points[std::min(start + 2, points.size() - 1)][axis];
    return {from, (to - before) / 2, before - 2.5 * from + 2 * to - after / 2,
            (after - before) / 2 + 1.5 * (from - to)};
}

/// The quadratic span whose control point is the one after `start`.
Cubic bezier_span(std::span<const SplinePoint> points, std::size_t start, int axis) {
    const double before = points[start][axis], control = points[start + 1][axis], after = points[start + 2][axis];
    const double from = start == 0 ? before : (before + control) / 2;
    const double to = start + 3 == points.size() ? after : (control + after) / 2;
    return {from, 2 * (control - from), from - 2 * control + to, 0};
}

/// The first of a span's samples, counted from 1 to `steps`, whose rounded abscissa is past `x`.
std::optional<double> first_step_past(const Cubic& abscissa, double steps, double x) {
    const auto is_past = [&](double step) { return std::trunc(abscissa(step / steps) + 0.5) > x; };
    const auto [first_turn, second_turn] = abscissa.turns();
    double low = 1;
    for (const double end : {first_turn, second_turn, 1.0}) {
        double high = std::floor(end * steps);
        if (high < low) continue;
        if (is_past(low)) return low;
        if (is_past(high)) {
            while (high - low > 1) {
                const double middle = std::floor((low + high) / 2);
                (is_past(middle) ? high : low) = middle;
            }
            return high;
        }
        low = high + 1;
    }
    return std::nullopt;
}

double on_line(const SplinePoint& from, const SplinePoint& to, double x) {
    if (std::abs(to[0] - from[0]) < 1e-8) return from[1];
    return std::lerp(from[1], to[1], (x - from[0]) / (to[0] - from[0]));
}

} // namespace

double Spline::operator()(double x) const {
    if (points.empty()) return 0;
    if (x <= points.front()[0]) return points.front()[1];
    if (!(x < points.back()[0])) return points.back()[1];
    if (kind == Kind::linear || points.size() == 2) {
        const auto next = std::ranges::find_if(points, [&](const SplinePoint& point) { return point[0] > x; });
        return on_line(next[-1], *next, x);
    }

    double widest_gap = 0;
    for (std::size_t i = 1; i < points.size(); ++i) widest_gap = std::max(widest_gap, points[i][0] - points[i - 1][0]);
    // The upper limit keeps every step a whole number that a double holds.
    const double steps = std::clamp(std::round(1.6 * widest_gap), 3.0, 1e15);
    const auto span_at = kind == Kind::bezier ? bezier_span : catmull_rom_span;
    for (std::size_t start = 0; start + (kind == Kind::bezier ? 2 : 1) < points.size(); ++start) {
        const Cubic abscissa = span_at(points, start, 0);
        const std::optional<double> step = first_step_past(abscissa, steps, x);
        if (!step) continue;
        const Cubic ordinate = span_at(points, start, 1);
        const double before = (*step - 1) / steps, after = *step / steps;
        return on_line({abscissa(before), ordinate(before)}, {abscissa(after), ordinate(after)}, x);
    }
    return points.back()[1];
}

} // namespace kiln
