// Handles the mouse on the picture, and draws the frame's outline and the split view's divider.

#include "apps/viewer/panels/panels.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr double zoom_per_notch = 1.2, degrees_per_notch = 5;

double degrees_round(Position centre, Position from, Position to) {
    const Position a = from - centre, b = to - centre;
    return std::atan2(a.x * b.y - a.y * b.x, dot(a, b)) * 180 / pi;
}

/// Outlines the flame's own frame, which is what is saved and what `kiln render` draws.
void draw_frame(const Ui& ui) {
    std::array<ImVec2, 4> corners;
    std::ranges::transform(frame_corners(*ui.state.shown(), ui.viewport, ui.state.viewpoint), corners.begin(),
                           to_imgui);
    // Zoomed far in, the corners are too far away for a float to place them to a pixel.
    if (!std::ranges::all_of(corners, [](ImVec2 corner) { return std::hypot(corner.x, corner.y) < 1e6; })) return;
    // A dark edge keeps the line visible over a bright flame.
    for (const auto& [tint, thickness] :
         {std::pair{faded(IM_COL32_BLACK, 120), px(3)}, {faded(IM_COL32_WHITE, 190), px(1)}})
        ImGui::GetWindowDrawList()->AddQuad(corners[0], corners[1], corners[2], corners[3], tint, thickness);
}

void move_viewpoint(Ui& ui) {
    ViewerState& state = ui.state;
    const ImGuiIO& io = ImGui::GetIO();
    const Flame& flame = *state.shown();
    const Position pointer = from_imgui(io.MousePos), moved = from_imgui(io.MouseDelta);
    const bool dragging = ImGui::IsItemActive();

    if (dragging && !ImGui::IsItemActivated() && dot(moved, moved) > 0) {
        if (io.KeyShift || io.MouseDown[ImGuiMouseButton_Right])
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
    if (!handle_triangles(ui)) move_viewpoint(ui);
    if (ImGui::IsItemActive() || (!ui.state.views_frame() && !ui.picture_only)) draw_frame(ui);
    ImGui::PopClipRect();
    ImGui::End();
}

} // namespace kiln::viewer
