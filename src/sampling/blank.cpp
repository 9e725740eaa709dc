#include "sampling/blank.hpp"

#include "flame/motion_curves.hpp"
#include "sampling/trace.hpp"
#include "util/error.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// Where the visible points of some traces lie.
class PointSurvey {
public:
    explicit PointSurvey(const SamplePlan& plan) : frame_(plan) {}

    void add(const Trace& trace) {
        steps_ += trace.steps;
        bad_points_ += trace.bad_points;
        for (const Vec2<double> point : trace.points) {
            if (!is_visible(point)) continue;
            points_.push_back(point);
            if (frame_.reach_of(frame_.pixel_of(point)) < 1) ++in_frame_;
        }
    }

    bool is_empty() const { return points_.empty(); }
    double share_in_frame() const { return is_empty() ? 0 : double(in_frame_) / double(points_.size()); }

    Vec2<double> middle() const {
        return {median([](Vec2<double> point) { return point.x; }), median([](Vec2<double> point) { return point.y; })};
    }

    /// Whether walkers keep leaving the range of numbers, and spend most of their steps on the way there.
    bool diverge() const {
        if (is_empty() || bad_points_ * 1000 < steps_) return false;
        const Vec2<double> centre = middle();
        if (!std::isfinite(centre.x) || !std::isfinite(centre.y)) return true;
        const double spread =
            median([&](Vec2<double> point) { return std::abs(point.x - centre.x) + std::abs(point.y - centre.y); });
        return spread > 1000 * std::max(1.0, frame_.half_size.x / frame_.pixels_per_unit());
    }

    /// Whether the frame is clear of the box around the points, by a quarter of the box's size.
    bool are_off_camera() const {
        if (is_empty()) return false;
        Vec2<double> low{HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL};
        for (const Vec2<double> point : points_) {
            const Vec2<double> pixel = frame_.pixel_of(point);
            if (!std::isfinite(pixel.x + pixel.y)) return false;
            low = {std::min(low.x, pixel.x), std::min(low.y, pixel.y)};
            high = {std::max(high.x, pixel.x), std::max(high.y, pixel.y)};
        }
        const double margin = std::max(high.x - low.x, high.y - low.y) / 4;
        return std::max(low.x, -high.x) - margin > frame_.half_size.x ||
               std::max(low.y, -high.y) - margin > frame_.half_size.y;
    }

private:
    double median(const auto& measure) const {
        std::vector<double> values(points_.size());
        std::ranges::transform(points_, values.begin(), measure);
        std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
        return values[values.size() / 2];
    }

    PictureFrame frame_;
    std::vector<Vec2<double>> points_;
    u64 steps_ = 0, bad_points_ = 0, in_frame_ = 0;
};

constexpr TraceLimits whole_orbit{.steps = 12'000, .work = 150'000};

/// The plan with short orbits and even weights, which reach the parts of a flame that its own weights make rare.
SamplePlan evened_out(const Layer& layer, SamplePlan plan) {
    std::vector<Xform> xforms(layer.xforms.size());
    for (std::size_t index = 0; index < xforms.size(); ++index)
        xforms[index].weight = layer.xforms[index].weight > 0 ? 1 : 0;
    const ChoiceTable choices = make_choice_table(xforms);
    plan.structure.has_xaos = choices.has_xaos;
    plan.structure.column_bits = choices.column_bits;
    plan.time_samples.front().choices = SharedChoices(choices.entries);
    plan.orbits.length = plan.orbits.length / plan.walker_length() * std::min(plan.walker_length(), 32U);
    return plan;
}

Warning blank_warning(const Flame& flame, std::string message) {
    return {Warning::Kind::blank_picture, flame.info.location, std::move(message)};
}

Warning transparent_warning(const Flame& flame) {
    return blank_warning(flame, "the picture is blank: every xform in use has opacity 0");
}

Warning diverging_warning(const Flame& flame) {
    return blank_warning(
        flame,
        "the picture is blank or nearly so: the xforms diverge, and send almost every point off towards infinity");
}

Warning off_camera_warning(const Flame& flame, const PointSurvey& points) {
    const auto [x, y] = points.middle();
    return blank_warning(flame, fmt::format("the picture is blank: the flame is off camera; its points lie around "
                                            "{:.3g} {:.3g}, and the frame's center is {:.6g} {:.6g}",
                                            x, y, flame.camera.centre[0], flame.camera.centre[1]));
}

} // namespace

std::optional<Warning> foresee_blank(const Flame& flame, const SamplePlan& plan) {
    // The plan tells nothing of other components, and motion curves may replace the opacities.
    if (plan.component.count > 1 || !motion_curves_of(flame).empty()) return std::nullopt;
    const Layer& layer = *flame.drawn_layers().front();
    if (std::ranges::none_of(layer.xforms, [](const Xform& xform) { return xform.weight > 0 && xform.opacity > 0; }))
        return transparent_warning(flame);

    // Diverging walkers start again near the origin, so a few points of such a flame are usually in the frame.
    constexpr double faint_share = 0.02;
    const u32 warm_up = std::min(plan.walker_warm_up(), whole_orbit.warm_up);
    PointSurvey points(plan);
    points.add(trace_orbits(plan, Precision::float64, 0, {warm_up + 256, whole_orbit.work}));
    if (points.share_in_frame() > 4 * faint_share) return std::nullopt;

    const Trace orbit = trace_orbits(plan, Precision::float64, 1, whole_orbit);
    points.add(orbit);
    if (points.share_in_frame() < faint_share && points.diverge()) return diverging_warning(flame);

    // An orbit that was not followed to its end may yet drift into the frame.
    const bool saw_the_end = warm_up == plan.walker_warm_up() && orbit.steps >= warm_up + plan.walker_length();
    if (!saw_the_end || !points.are_off_camera()) return std::nullopt;
    points.add(trace_orbits(evened_out(layer, plan), Precision::float64, 2, whole_orbit));
    return points.are_off_camera() ? std::optional(off_camera_warning(flame, points)) : std::nullopt;
}

Warning explain_blank(const Flame& flame, const SamplePlan& plan) {
    PointSurvey points(plan);
    const Trace orbit = trace_orbits(plan, Precision::float64, 0, whole_orbit);
    points.add(orbit);
    if (orbit.points.empty()) return blank_warning(flame, "the picture is blank: no point fell in the frame");
    if (points.is_empty()) return transparent_warning(flame);
    return points.diverge() ? diverging_warning(flame) : off_camera_warning(flame, points);
}

} // namespace kiln
