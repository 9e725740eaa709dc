// The graph in which the picture's tone curves are dragged.

#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/editing/tone_curves.hpp"
#include "postprocess/curves.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

using editing::ToneCurve;

constexpr float graph_height = 180, graph_inset = 7;

struct CurveSelection {
    std::size_t curve = 0;
    std::optional<std::size_t> dragged; ///< The index of the point that the mouse holds.
};

/// Maps the unit square, whose y points up, to pixels.
struct Graph {
    Position origin, size;

    ImVec2 to_pixel(Position point) const {
        return to_imgui(
            {origin.x + size.x * std::clamp(point.x, 0.0, 1.0), origin.y - size.y * std::clamp(point.y, 0.0, 1.0)});
    }
    Position to_square(ImVec2 pixel) const { return {(pixel.x - origin.x) / size.x, (origin.y - pixel.y) / size.y}; }
};

/// The curve as the renderer evaluates it.
std::function<double(double)> function_of(const ToneCurve& curve, const Tone& tone, Look look) {
    Tone filled = tone;
    curve.set_points(filled, curve.points(tone));
    if (!curve.own) {
        return [spline = filled.mixer.curves[curve.made][curve.read]](double x) {
            return spline(x * editing::mixer_range) / editing::mixer_range;
        };
    }
    const Curve straight = editing::straight_curve();
    return [table = tabulate_curves({filled.curves.*curve.own, straight, straight, straight}, values_of(look).curves)](
               double x) { return table.empty() ? x : table[std::size_t(x * curve_steps)]; };
}

void draw_graph(const Graph& graph, const ToneCurve& curve, const Tone& tone, Look look) {
    constexpr int steps = 96;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(graph.to_pixel({0, 1}), graph.to_pixel({1, 0}), colour::inset);
    for (const double at : {0.25, 0.5, 0.75}) {
        list.AddLine(graph.to_pixel({at, 0}), graph.to_pixel({at, 1}), colour::line);
        list.AddLine(graph.to_pixel({0, at}), graph.to_pixel({1, at}), colour::line);
    }
    const auto function = function_of(curve, tone, look);
    for (int step = 0; step <= steps; ++step)
        list.PathLineTo(graph.to_pixel({double(step) / steps, function(double(step) / steps)}));
    list.PathStroke(colour::accent, 0, px(2));
    const std::vector<Position> points = curve.points(tone);
    for (std::size_t index = 0; index < points.size(); ++index) {
        list.AddCircleFilled(graph.to_pixel(points[index]), px(4), colour::text);
        named_items()[fmt::format("curve point {}", index + 1)] = from_imgui(graph.to_pixel(points[index]));
    }
}

/// Handles the mouse on the graph, which must be the last item.
void edit_points(Ui& ui, const Graph& graph, const ToneCurve& curve) {
    std::optional<std::size_t>& dragged = ui.local<CurveSelection>().dragged;
    const std::vector<Position> before = curve.points(ui.state.flame().tone);
    std::vector<Position> points = before;
    const ImVec2 mouse = ImGui::GetMousePos();
    const Position pointer = graph.to_square(mouse);
    const auto distance = [&](Position point) {
        return std::hypot(graph.to_pixel(point).x - mouse.x, graph.to_pixel(point).y - mouse.y);
    };
    const auto nearest = std::ranges::min_element(points, {}, distance);
    const bool is_on_point = distance(*nearest) <= px(10) || curve.is_bezier;

    if (!ImGui::IsItemActive()) dragged.reset();
    if (ImGui::IsItemActivated() && is_on_point) {
        dragged = nearest - points.begin();
    } else if (ImGui::IsItemActivated()) {
        const auto added = points.insert(std::ranges::lower_bound(points, pointer.x, {}, &Position::x), pointer);
        dragged = added - points.begin();
        editing::move_curve_point(curve, points, *dragged, pointer);
    } else if (dragged && *dragged < points.size() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(2))) {
        editing::move_curve_point(curve, points, *dragged, pointer);
    } else if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && is_on_point &&
               points.size() > editing::min_curve_points) {
        points.erase(nearest);
    }
    if (!std::ranges::equal(points, before, [](Position a, Position b) { return a.x == b.x && a.y == b.y; }))
        ui.state.edit("Curve", [&](Flame& flame) { curve.set_points(flame.tone, points); });
}

} // namespace

void draw_tone_curves(Ui& ui) {
    ViewerState& state = ui.state;
    const LookValues& values = values_of(state.look());
    if (values.curves == CurveKind::none && !values.has_radial_filter) {
        paragraph("flam3's look has no curves. Fractorium's is the nearest one that has.");
        return draw_look_button(ui, "Use Fractorium's look", Look::fractorium);
    }
    draw_controls(ui, editing::ControlGroup::mixer);
    const std::vector<ToneCurve> curves = editing::tone_curves_of(state.flame().tone, state.look());
    if (curves.empty()) return;
    std::vector<std::string> names;
    names.reserve(curves.size());
    for (const ToneCurve& curve : curves) names.push_back(curve.name);
    std::size_t& selected = ui.local<CurveSelection>().curve;
    selected = std::min(selected, curves.size() - 1);
    selected = drop_down("Curve", names, selected).value_or(selected);
    const ToneCurve& curve = curves[selected];

    const ImVec2 corner = ImGui::GetCursorScreenPos(), size{ImGui::GetContentRegionAvail().x, px(graph_height)};
    const Graph graph{from_imgui(corner + ImVec2(px(graph_inset), size.y - px(graph_inset))),
                      from_imgui(size - px(2 * graph_inset, 2 * graph_inset))};
    ImGui::InvisibleButton("graph", size);
    edit_points(ui, graph, curve);
    draw_graph(graph, curve, state.flame().tone, state.look());
    paragraph(curve.is_bezier ? "Drag a point up or down." : "Click to add a point, and right-click to remove one.");
    if (button("Reset this curve", -FLT_MIN)) state.edit("Reset curve", [&](Flame& flame) { curve.reset(flame.tone); });
}

} // namespace kiln::viewer
