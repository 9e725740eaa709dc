// The picture's own surface: the mouse on it, and the split view's divider.

#include "viewer/panels/editor_panels.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr double zoom_per_notch = 1.2, degrees_per_notch = 5;

double degrees_round(Position centre, Position from, Position to) {
    const Position a = from - centre, b = to - centre;
    return std::atan2(a.x * b.y - a.y * b.x, dot(a, b)) * 180 / pi;
}

/// Marks the corners of the flame's own frame, which is what an export shows.
void draw_frame_corners(const Flame& flame, const Rect& stage) {
    const double fit = std::min(stage.width / flame.width, stage.height / flame.height);
    for (const float x : {-1.0F, 1.0F}) {
        for (const float y : {-1.0F, 1.0F}) {
            const ImVec2 corner = to_imgui(stage.centre() + 0.5 * fit * Position{x * flame.width, y * flame.height});
            const std::array points{corner - px(18 * x, 0), corner, corner - px(0, 18 * y)};
            ImGui::GetWindowDrawList()->AddPolyline(points.data(), 3, faded(IM_COL32_WHITE, 150), 0, px(1.5F));
        }
    }
}

void move_camera(Ui& ui) {
    Session& session = ui.session;
    const ImGuiIO& io = ImGui::GetIO();
    const Camera camera = camera_on_show(ui);
    const Position pointer = from_imgui(io.MousePos), moved = from_imgui(io.MouseDelta);
    const bool dragging = ImGui::IsItemActive();

    if (dragging && !ImGui::IsItemActivated() && dot(moved, moved) > 0) {
        session.edit("Move the camera", [&](Flame& flame) {
            if (io.KeyShift || io.MouseDown[ImGuiMouseButton_Right])
                turn(flame, degrees_round(camera.anchor, pointer - moved, pointer));
            else
                pan(flame, camera, moved);
        });
    } else if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        session.edit(io.KeyShift ? "Rotate the camera" : "Zoom", [&](Flame& flame) {
            if (io.KeyShift)
                turn(flame, degrees_per_notch * io.MouseWheel);
            else
                zoom_about(flame, camera, pointer, std::pow(zoom_per_notch, io.MouseWheel));
        });
    }
    if (ImGui::IsItemHovered() && !dragging) session.hovered = pointer;
}

void drag_divider(Ui& ui) {
    double& divider = ui.session.divider;
    const auto place = [&] { return float(std::round(ui.stage.left + divider * ui.stage.width)); };
    const float height = ImGui::GetIO().DisplaySize.y;
    ImGui::SetCursorScreenPos({place() - px(12), 0});
    ImGui::InvisibleButton("divider", {px(24), height});
    landmark("divider");
    if (ImGui::IsItemActive())
        divider = std::clamp((ImGui::GetMousePos().x - ui.stage.left) / ui.stage.width, 0.0, 1.0);
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 knob{place(), float(ui.stage.centre().y)};
    list.AddRectFilled({knob.x - px(1), 0}, {knob.x + px(1), height}, faded(IM_COL32_WHITE, 200));
    list.AddCircleFilled(knob, px(15), colour::text);
    for (const float side : {-1.0F, 1.0F})
        list.AddTriangleFilled(knob + px(3 * side, -5 * side), knob + px(9 * side, 0), knob + px(3 * side, 5 * side),
                               colour::card);
}

} // namespace

Camera camera_on_show(const Ui& ui) {
    const Document& document = ui.session.document();
    return camera_of(*document.flame(), document.look(), ui.session.framed(ui.stage));
}

void draw_canvas(Ui& ui) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    begin_card("canvas", {0, 0, size.x, size.y},
               ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PushClipRect({0, 0}, size, false);
    ui.session.hovered.reset();
    // The first item under the pointer gets it, so handles come before the picture.
    if (ui.session.view() == View::split && !ui.session.measuring()) drag_divider(ui);
    ImGui::SetCursorScreenPos({0, 0});
    ImGui::InvisibleButton("picture", size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    if (!handle_triangles(ui)) move_camera(ui);
    if (const Rect frame = ui.session.framed(ui.stage); ImGui::IsItemActive() || frame != ui.stage)
        draw_frame_corners(*ui.session.document().flame(), frame);
    ImGui::PopClipRect();
    ImGui::End();
}

} // namespace kiln::viewer
