#include "postprocess/curves.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

double clamped(double value) { return std::clamp(value, 0.0, 1.0); }
bool is_at(const CurvePoint& point, double corner) { return point.x == corner && point.y == corner; }

/// Apophysis's: a rational cubic whose parameter is the input, so the points' x play no part.
class Bezier {
public:
    explicit Bezier(const Curve& points) {
        if (points.size() >= points_.size()) std::copy_n(points.begin(), points_.size(), points_.begin());
    }

    bool is_untouched() const {
        return is_at(points_[0], 0) && is_at(points_[1], 0) && is_at(points_[2], 1) && is_at(points_[3], 1);
    }

    double operator()(double t) const {
        const double s = 1 - t;
        const std::array basis{s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
        double sum = 0, weight = 0;
        for (std::size_t k = 0; k < basis.size(); ++k) {
            sum += basis[k] * points_[k].weight * points_[k].y;
            weight += basis[k] * points_[k].weight;
        }
        return std::isnan(sum / weight) ? t : sum / weight;
    }

private:
    std::array<CurvePoint, 4> points_{{{0, 0}, {0, 0}, {1, 1}, {1, 1}}};
};

/// Fractorium's: cubics through the points, with second derivatives taken from the neighbours alone.
class ToneSpline {
public:
    explicit ToneSpline(const Curve& points) : points_(points.size() < 4 ? Curve{{0, 0}, {1, 1}} : tidied(points)) {
        bends_.resize(points_.size());
        for (std::size_t k = 1; k + 1 < points_.size(); ++k)
            bends_[k] = 3 * (slope(k) - slope(k - 1)) / (points_[k + 1].x - points_[k - 1].x);
    }

    bool is_untouched() const {
        return is_at(points_.front(), 0) && is_at(points_.back(), 1) &&
               std::ranges::all_of(points_, [](const CurvePoint& point) { return point.x == point.y; });
    }

    double operator()(double x) const {
        if (x <= points_.front().x) return points_.front().y;
        if (x >= points_.back().x) return points_.back().y;
        const auto k = std::size_t(std::ranges::upper_bound(points_, x, {}, &CurvePoint::x) - points_.begin()) - 1;
        const double gap = points_[k + 1].x - points_[k].x, t = (x - points_[k].x) / gap, s = 1 - t;
        return s * points_[k].y + t * points_[k + 1].y +
               ((s * s * s - s) * bends_[k] + (t * t * t - t) * bends_[k + 1]) * gap * gap / 6;
    }

private:
    static Curve tidied(Curve points) {
        for (CurvePoint& point : points) point = {clamped(point.x), clamped(point.y)};
        std::ranges::stable_sort(points, {}, &CurvePoint::x);
        // This makes Apophysis's untouched curve the identity.
        if (is_at(points[0], 0) && is_at(points[1], 0)) points[1] = {0.25, 0.25};
        if (is_at(points[2], 1) && is_at(points[3], 1)) points[2] = {0.75, 0.75};
        std::ranges::stable_sort(points, {}, &CurvePoint::x);
        // Two points above one another have no slope between them.
        const auto coincide = [](const CurvePoint& a, const CurvePoint& b) { return b.x - a.x < 1e-9; };
        points.erase(std::unique(points.begin(), points.end(), coincide), points.end());
        return points;
    }

    double slope(std::size_t k) const { return (points_[k + 1].y - points_[k].y) / (points_[k + 1].x - points_[k].x); }

    Curve points_;
    std::vector<double> bends_;
};

template <class Function> std::vector<float> tabulate(const Curves& curves) {
    const Function overall(curves.overall);
    const std::array channels{Function(curves.red), Function(curves.green), Function(curves.blue)};
    std::vector<float> table;
    if (overall.is_untouched() && std::ranges::all_of(channels, &Function::is_untouched)) return table;
    for (const Function& own : channels)
        for (int step = 0; step <= curve_steps; ++step)
            table.push_back(float(clamped(own(clamped(overall(double(step) / curve_steps))))));
    return table;
}

} // namespace

std::vector<float> tabulate_curves(const Curves& curves, CurveKind kind) {
    if (kind == CurveKind::none) return {};
    return kind == CurveKind::bezier_before_background ? tabulate<Bezier>(curves) : tabulate<ToneSpline>(curves);
}

} // namespace kiln
