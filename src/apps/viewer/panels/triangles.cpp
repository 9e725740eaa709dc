// The xforms' triangles over the picture, and dragging them.

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/edit_widgets.hpp"
#include "flame/editing/triangle.hpp"
#include "flame/editing/xforms.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

using editing::Grip;

constexpr float grab_distance = 6;
constexpr double max_zoom_out = 1000;

struct Handle {
    std::size_t xform;
    bool post;
    Grip grip = Grip::body;
};

struct Drag {
    struct Grabbed {
        Handle handle;
        Affine<double> before;
        Position from; ///< The point of the plane where the drag began.
    };
    std::optional<Grabbed> grabbed;
};

const Affine<double>& affine_of(const Layer& layer, const Handle& handle) {
    const Xform& xform = editing::xform_at(layer, handle.xform);
    return handle.post ? xform.post : xform.affine;
}

/// The triangles that are drawn. The first is the one that the Xforms tab edits.
std::vector<Handle> visible_triangles(Ui& ui) {
    const editing::Editor& editor = ui.state.editor();
    const auto& options = ui.local<TriangleOptions>();
    std::vector<Handle> shown{{editor.selected(), options.post}};
    if (options.post || editor.xform().post != Affine<double>{}) shown.push_back({editor.selected(), !options.post});
    for (std::size_t xform = 0; options.others && xform < editing::count_with_final(editor.layer()); ++xform)
        if (xform != editor.selected()) shown.push_back({xform, false});
    return shown;
}

std::optional<Handle> handle_at(Ui& ui, const ViewCamera& camera, Position point) {
    std::optional<Handle> found;
    int best = 3;
    for (Handle handle : visible_triangles(ui)) {
        const auto triangle = editing::triangle_of(affine_of(ui.state.layer(), handle));
        const auto hit = editing::hit(triangle, point, px(grab_distance) / std::abs(camera.pixels_per_unit));
        if (hit && hit->rank < best) {
            handle.grip = hit->grip;
            found = handle;
            best = hit->rank;
        }
        // Only the first triangle can be grabbed by its inside, or there would be nowhere left to pan.
        best = std::min(best, 2);
    }
    return found;
}

void draw_side(ImVec2 from, ImVec2 to, ImU32 tint, float thickness, bool dashed) {
    const float dash = dashed ? px(6) : 0;
    // A dark edge keeps the line visible over a flame of its own colour.
    draw_line(from, to, faded(IM_COL32_BLACK, int(tint >> IM_COL32_A_SHIFT) / 2), thickness + px(2), dash);
    draw_line(from, to, tint, thickness, dash);
}

void draw_corner(ImVec2 at, const std::string& label, ImU32 tint, bool filled, bool hovered) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float radius = label.empty() ? px(hovered ? 6 : 4) : px(hovered ? 12 : 10);
    list.AddCircleFilled(at, radius + px(1), faded(IM_COL32_BLACK, 200));
    filled ? list.AddCircleFilled(at, radius, tint) : list.AddCircle(at, radius - px(1), tint, 0, px(1));
    const ImVec2 corner = at - ImVec2(width_of(label, Font::small) / 2, px(8));
    text_at({std::round(corner.x), std::round(corner.y)}, label, Font::small, filled ? IM_COL32_BLACK : tint);
}

/// A triangle's corners in pixels; empty if it is too far off to be drawn.
std::optional<std::array<ImVec2, 3>> corners_of(const Affine<double>& affine, const ViewCamera& camera) {
    const auto [o, x, y] = editing::triangle_of(affine);
    const std::array corners{to_imgui(camera.to_pixel(o)), to_imgui(camera.to_pixel(x)), to_imgui(camera.to_pixel(y))};
    const auto is_near = [](ImVec2 corner) { return std::hypot(corner.x, corner.y) < 1e6; };
    return std::ranges::all_of(corners, is_near) ? std::optional(corners) : std::nullopt;
}

void draw_triangle(const Layer& layer, const Handle& which, const ViewCamera& camera, bool active,
                   std::optional<Grip> hovered) {
    const auto corners = corners_of(affine_of(layer, which), camera);
    if (!corners) return;
    const auto [o, x, y] = *corners;
    const ImU32 tint = colour_of_xform(layer, which.xform), line = faded(tint, active || hovered ? 255 : 220);
    const auto thickness = [&](Grip grip) { return px(hovered == grip ? 3 : active ? 2 : 1); };
    if (active) ImGui::GetWindowDrawList()->AddTriangleFilled(o, x, y, faded(tint, hovered == Grip::body ? 44 : 20));
    draw_side(o, x, line, thickness(Grip::arm), which.post);
    draw_side(o, y, line, thickness(Grip::arm), which.post);
    draw_side(x, y, faded(tint, hovered == Grip::base ? 255 : active ? 190 : 150), thickness(Grip::base), which.post);
    draw_corner(o, label_of_xform(layer, which.xform), tint, active, hovered == Grip::body);
    draw_corner(y, active ? "Y" : "", tint, false, hovered == Grip::y);
    draw_corner(x, active ? "X" : "", tint, false, hovered == Grip::x);
    if (!active) return;
    named_items()["corner O"] = from_imgui(o);
    named_items()["corner X"] = from_imgui(x);
    named_items()["corner Y"] = from_imgui(y);
}

void draw_all(Ui& ui, const ViewCamera& camera, const std::optional<Handle>& hovered) {
    if (const auto unit = corners_of({}, camera))
        for (std::size_t side = 0; side < 3; ++side)
            draw_side(unit->at(side), unit->at((side + 1) % 3), faded(IM_COL32_WHITE, 70), px(1), true);
    const std::vector<Handle> shown = visible_triangles(ui);
    for (std::size_t index = shown.size(); index-- > 0;) {
        const Handle& which = shown[index];
        const bool is_hovered = hovered && hovered->xform == which.xform && hovered->post == which.post;
        draw_triangle(ui.state.layer(), which, camera, index == 0,
                      is_hovered ? std::optional(hovered->grip) : std::nullopt);
    }
}

constexpr std::array step_names{"Move triangle",   "Move corner",    "Move corner",
                                "Rotate triangle", "Scale triangle", "Rotate and scale triangle"};

void draw_hint(const Ui& ui, Grip grip) {
    begin_floating_panel("hint", {ui.viewport.centre().x, ui.viewport.bottom()}, {0.5F, 1}, ImGuiWindowFlags_NoInputs);
    text(step_names.at(std::size_t(grip)), Font::small);
    ImGui::SameLine();
    text(grip == Grip::x || grip == Grip::y ? "Ctrl snaps · Shift keeps the shape" : "Ctrl snaps", Font::small,
         colour::muted);
    ImGui::End();
}

} // namespace

bool triangles_are_shown(const Ui& ui) {
    return (ui.shows_tab("Xforms") || ui.shows_tab("Xaos")) && ui.state.comparison() == Comparison::none &&
           !ui.state.player.flame();
}

bool handle_triangles(Ui& ui) {
    ViewerState& state = ui.state;
    auto& grabbed = ui.local<Drag>().grabbed;
    if (!ImGui::IsItemActive() || !triangles_are_shown(ui)) grabbed.reset();
    if (!triangles_are_shown(ui)) return false;
    const ImGuiIO& io = ImGui::GetIO();
    const ViewCamera camera = camera_of(*state.shown(), state.look(), ui.viewport, state.viewpoint);
    const Position pointer = camera.to_plane(from_imgui(io.MousePos));
    const bool is_free = ImGui::IsItemHovered() && (!ImGui::IsItemActive() || ImGui::IsItemActivated());
    std::optional<Handle> hovered = is_free ? handle_at(ui, camera, pointer) : std::nullopt;

    if (hovered && ImGui::IsItemActivated() && io.MouseDown[ImGuiMouseButton_Left]) {
        grabbed = {*hovered, affine_of(state.layer(), *hovered), pointer};
        ui.local<TriangleOptions>().post = hovered->post;
        state.with_editor([&](editing::Editor& editor) { editor.select(hovered->xform); });
        if (io.KeyShift && (hovered->grip == Grip::x || hovered->grip == Grip::y)) grabbed->handle.grip = Grip::whole;
    } else if (grabbed && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(2))) {
        const auto [handle, before, from] = *grabbed;
        set_affine(ui, step_names.at(std::size_t(handle.grip)),
                   editing::dragged(before, handle.grip, from, pointer, state.settings.snap != io.KeyCtrl));
    }
    if (grabbed) hovered = grabbed->handle;

    draw_all(ui, camera, hovered);
    if (hovered) draw_hint(ui, hovered->grip);
    return grabbed.has_value();
}

void set_affine(Ui& ui, const std::string& what, const Affine<double>& affine) {
    const bool post = ui.local<TriangleOptions>().post;
    edit_xform(ui, what, [&](Xform& xform) { (post ? xform.post : xform.affine) = affine; });
}

void show_whole_triangles(Ui& ui) {
    const ViewCamera camera = camera_of(*ui.state.shown(), ui.state.look(), ui.viewport);
    double farthest = 0;
    for (const Handle& which : visible_triangles(ui)) {
        const auto [o, x, y] = editing::triangle_of(affine_of(ui.state.layer(), which));
        for (const Position corner : {o, x, y}) {
            const Position out = camera.to_pixel(corner) - ui.viewport.centre();
            farthest =
                std::max({farthest, 2 * std::abs(out.x) / ui.viewport.width, 2 * std::abs(out.y) / ui.viewport.height});
        }
    }
    ui.state.viewpoint = {.magnification = 1 / std::clamp(1.25 * farthest, 1.0, max_zoom_out)};
}

} // namespace kiln::viewer
