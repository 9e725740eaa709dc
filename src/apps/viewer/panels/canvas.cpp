// Handles the mouse on the picture, and draws the frame and the split view's divider.

#include "apps/viewer/panels/editing_panels.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kiln::viewer {
namespace {

constexpr double zoom_per_notch = 1.2, degrees_per_notch = 5;

double degrees_round(Position centre, Position from, Position to) {
    const Position a = from - centre, b = to - centre;
    return std::atan2(a.x * b.y - a.y * b.x, dot(a, b)) * 180 / pi;
}

/// Darkens the window outside the frame.
void shade_outside(const std::array<Position, 4>& corners, int alpha) {
    const auto length = [](Position vector) { return std::hypot(vector.x, vector.y); };
    const Position middle = 0.5 * (corners[0] + corners[2]);
    const double reach = length(middle) + length(from_imgui(ImGui::GetIO().DisplaySize));
    const double growth =
        1 + 2 * reach / std::max(std::min(length(corners[1] - corners[0]), length(corners[2] - corners[1])), 1.0);
    const auto outer = [&](Position corner) { return to_imgui(middle + growth * (corner - middle)); };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    // Smooth edges would leave seams between the four pieces.
    const ImDrawListFlags flags = std::exchange(list.Flags, list.Flags & ~ImDrawListFlags_AntiAliasedFill);
    for (std::size_t side = 0; side < corners.size(); ++side) {
        const Position from = corners[side], to = corners[(side + 1) % corners.size()];
        list.AddQuadFilled(to_imgui(from), outer(from), outer(to), to_imgui(to), faded(colour::panel, alpha));
    }
    list.Flags = flags;
}

/// Shows the flame's own frame, which is what is saved and what `kiln render` draws.
void draw_frame(const Ui& ui) {
    const std::array corners = frame_corners(*ui.state.shown(), ui.viewport, ui.state.viewpoint);
    // Zoomed far in, the corners are too far away for a float to place them to a pixel.
    if (!std::ranges::all_of(corners, [](Position corner) { return std::hypot(corner.x, corner.y) < 1e6; })) return;
    if (const int shade = frame_styles.at(ui.state.settings.frame_style).shade; shade > 0)
        shade_outside(corners, shade);

    const Position across = corners[1] - corners[0], down = corners[3] - corners[0];
    const auto draw_lines_at = [&](double fraction, int alpha) {
        for (const auto& [step, line] : {std::pair{across, down}, {down, across}}) {
            const Position from = corners[0] + fraction * step;
            // A dark edge keeps the line visible over a bright flame.
            draw_line(to_imgui(from), to_imgui(from + line), faded(IM_COL32_BLACK, alpha / 2), px(3));
            draw_line(to_imgui(from), to_imgui(from + line), faded(IM_COL32_WHITE, alpha), px(1));
        }
    };
    if (const double guide = guide_styles.at(ui.state.settings.guides).fraction; guide > 0)
        for (const double fraction : {guide, 1 - guide}) draw_lines_at(fraction, 80);
    for (const double edge : {0, 1}) draw_lines_at(edge, 190);
    named_items()["frame's top left"] = corners[0];
    named_items()["frame's bottom right"] = corners[2];
}

bool drag_orbits(Ui& ui) {
    const bool is_asked = ImGui::GetIO().KeyCtrl || (ui.shows_tab("Frame") && ui.local<CanvasOptions>().orbits);
    return is_asked && ImGui::IsMouseDown(ImGuiMouseButton_Left) && values_of(ui.state.look()).has_3d_camera;
}

void move_viewpoint(Ui& ui) {
    ViewerState& state = ui.state;
    const ImGuiIO& io = ImGui::GetIO();
    const Flame& flame = *state.shown();
    const Position pointer = from_imgui(io.MousePos), moved = from_imgui(io.MouseDelta);
    const bool dragging = ImGui::IsItemActive();

    if (dragging && !ImGui::IsItemActivated() && dot(moved, moved) > 0) {
        if (drag_orbits(ui))
            state.edit("Orbit", [&](Flame& edited) { orbit(edited, ui.viewport, moved); });
        else if (io.KeyShift || io.MouseDown[ImGuiMouseButton_Right])
            turn(state.viewpoint, degrees_round(ui.viewport.centre(), pointer - moved, pointer));
        else
            pan(state.viewpoint, flame, ui.viewport, moved);
    } else if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        if (io.KeyShift)
            turn(state.viewpoint, degrees_per_notch * io.MouseWheel);
        else
            zoom_about(state.viewpoint, flame, ui.viewport, pointer, std::pow(zoom_per_notch, io.MouseWheel));
    }
    if (ImGui::IsItemHovered() && !dragging) state.hovered = pointer;
}

void drag_divider(Ui& ui) {
    double& divider = ui.state.divider;
    const auto place = [&] { return float(std::round(ui.viewport.left + divider * ui.viewport.width)); };
    const float height = ImGui::GetIO().DisplaySize.y;
    ImGui::SetCursorScreenPos({place() - px(12), 0});
    ImGui::InvisibleButton("divider", {px(24), height});
    name_item("divider");
    if (ImGui::IsItemActive())
        divider = std::clamp((ImGui::GetMousePos().x - ui.viewport.left) / ui.viewport.width, 0.0, 1.0);
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 knob{place(), float(ui.viewport.centre().y)};
    list.AddRectFilled({knob.x - px(1), 0}, {knob.x + px(1), height}, faded(IM_COL32_WHITE, 200));
    list.AddCircleFilled(knob, px(15), colour::text);
    for (const float side : {-1.0F, 1.0F})
        list.AddTriangleFilled(knob + px(3 * side, -5 * side), knob + px(9 * side, 0), knob + px(3 * side, 5 * side),
                               colour::panel);
}

} // namespace

void draw_canvas(Ui& ui) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    begin_panel("canvas", {0, 0, size.x, size.y},
                ImGuiWindowFlags_NoBackground | no_scrolling | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PushClipRect({0, 0}, size, false);
    ui.state.hovered.reset();
    // ImGui gives the mouse to the first item under it, so the divider comes before the picture.
    if (ui.state.comparison() == Comparison::split && !ui.state.measuring()) drag_divider(ui);
    ImGui::SetCursorScreenPos({0, 0});
    ImGui::InvisibleButton("picture", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    const bool needs_frame =
        ImGui::IsItemActive() || ui.shows_tab("Frame") || (!ui.state.views_frame() && !ui.picture_only);
    if (needs_frame || ui.state.settings.frame_style != 0) draw_frame(ui);
    if (!handle_triangles(ui)) move_viewpoint(ui);
    ImGui::PopClipRect();
    ImGui::End();
}

} // namespace kiln::viewer
