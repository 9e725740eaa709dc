// The xforms' triangles over the picture, and dragging them.

#include "apps/viewer/panels/editing_panels.hpp"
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
    editing::AffineSlot slot;
    Grip grip = Grip::body;

    bool is_on(const Handle& other) const { return xform == other.xform && slot.post == other.slot.post; }
};

struct Drag {
    struct Grabbed {
        Handle handle;
        Layer before;
        Position from; ///< The point of the plane where the drag began.
    };
    std::optional<Grabbed> grabbed;
};

/// Maps the plane to the window through the flame's 3D camera.
struct TriangleCamera {
    Tilt tilt;
    ViewCamera view;

    TriangleCamera(const Ui& ui, const Viewpoint& viewpoint)
        : tilt(*ui.state.shown(), ui.state.look()),
          view(camera_of(*ui.state.shown(), ui.state.look(), ui.viewport, viewpoint)) {}

    Position to_pixel(Position point) const { return view.to_pixel(tilt.to_view(point)); }
    /// A map's triangle in pixels; empty if it is behind the camera or too far off to be drawn.
    std::optional<editing::Triangle> triangle_of(const Affine<double>& affine) const {
        const auto [o, x, y] = editing::triangle_of(affine);
        const editing::Triangle seen{to_pixel(o), to_pixel(x), to_pixel(y)};
        const auto is_near = [](Position corner) { return std::hypot(corner.x, corner.y) < 1e6; };
        return is_near(seen.o) && is_near(seen.x) && is_near(seen.y) ? std::optional(seen) : std::nullopt;
    }
};

const Affine<double>& affine_of(const Layer& layer, const Handle& handle) {
    return handle.slot.of(editing::xform_at(layer, handle.xform));
}

/// The triangles that are drawn. The first is the one whose numbers the Xforms tab shows.
std::vector<Handle> visible_triangles(Ui& ui) {
    const editing::Editor& editor = ui.state.editor();
    const editing::AffineSlot slot = edited_slot(ui), other_slot{!slot.post, slot.plane};
    const std::vector<std::size_t> selection = editor.selection();
    std::vector<Handle> shown{{editor.selected(), slot}};
    if (slot.post || other_slot.of(editor.xform()) != Affine<double>{})
        shown.push_back({editor.selected(), other_slot});
    for (std::size_t xform = 0; xform < editing::count_with_final(editor.layer()); ++xform) {
        const bool is_selected = std::ranges::binary_search(selection, xform);
        if (xform != editor.selected() && (is_selected || ui.local<CanvasOptions>().shows_others))
            shown.push_back({xform, {is_selected && slot.post, slot.plane}});
    }
    return shown;
}

std::optional<Handle> handle_at(Ui& ui, const TriangleCamera& camera, Position pixel) {
    std::optional<Handle> found;
    int best = 3;
    for (Handle handle : visible_triangles(ui)) {
        const auto triangle = camera.triangle_of(affine_of(ui.state.layer(), handle));
        const auto hit = triangle ? editing::hit(*triangle, pixel, px(grab_distance)) : std::nullopt;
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

void draw_triangle(const Layer& layer, const Handle& which, const TriangleCamera& camera, bool active,
                   std::optional<Grip> hovered) {
    const auto triangle = camera.triangle_of(affine_of(layer, which));
    if (!triangle) return;
    const ImVec2 o = to_imgui(triangle->o), x = to_imgui(triangle->x), y = to_imgui(triangle->y);
    const ImU32 tint = colour_of_xform(layer, which.xform), line = faded(tint, active || hovered ? 255 : 220);
    const auto thickness = [&](Grip grip) { return px(hovered == grip ? 3 : active ? 2 : 1); };
    if (active) ImGui::GetWindowDrawList()->AddTriangleFilled(o, x, y, faded(tint, hovered == Grip::body ? 44 : 20));
    draw_side(o, x, line, thickness(Grip::arm), which.slot.post);
    draw_side(o, y, line, thickness(Grip::arm), which.slot.post);
    draw_side(x, y,
              faded(tint, hovered == Grip::base ? 255
                          : active              ? 190
                                                : 150),
              thickness(Grip::base), which.slot.post);
    draw_corner(o, label_of_xform(layer, which.xform), tint, active, hovered == Grip::body);
    draw_corner(y, active ? "Y" : "", tint, false, hovered == Grip::y);
    draw_corner(x, active ? "X" : "", tint, false, hovered == Grip::x);
    if (!active) return;
    named_items()["corner O"] = from_imgui(o);
    named_items()["corner X"] = from_imgui(x);
    named_items()["corner Y"] = from_imgui(y);
}

void draw_pivot(Position pixel) {
    if (!(std::hypot(pixel.x, pixel.y) < 1e6)) return;
    const ImVec2 at = to_imgui(pixel);
    for (const ImVec2 arm : {px(9, 0), px(0, 9)}) draw_side(at - arm, at + arm, colour::accent, px(1), false);
    ImGui::GetWindowDrawList()->AddCircle(at, px(5), colour::accent, 0, px(1));
}

void draw_all(Ui& ui, const TriangleCamera& camera, const std::optional<Handle>& hovered) {
    if (const auto unit = camera.triangle_of({}))
        for (const auto& [from, to] : {std::pair{unit->o, unit->x}, {unit->x, unit->y}, {unit->y, unit->o}})
            draw_side(to_imgui(from), to_imgui(to), faded(IM_COL32_WHITE, 70), px(1), true);
    const std::vector<Handle> shown = visible_triangles(ui);
    const std::vector<std::size_t> selection = ui.state.editor().selection();
    for (std::size_t index = shown.size(); index-- > 0;) {
        const Handle& which = shown[index];
        const bool active = std::ranges::binary_search(selection, which.xform) && which.slot.post == shown[0].slot.post;
        draw_triangle(ui.state.layer(), which, camera, active,
                      hovered && hovered->is_on(which) ? std::optional(hovered->grip) : std::nullopt);
    }
    if (const auto pivot = ui.local<CanvasOptions>().pivot; pivot && ui.shows_tab("Xforms"))
        draw_pivot(camera.to_pixel(*pivot));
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

/// Grabbing one of several selected triangles keeps the others selected.
void select_grabbed(Ui& ui, const Handle& handle) {
    std::vector<std::size_t> selection = ui.state.editor().selection();
    if (std::erase(selection, handle.xform) == 0) selection.clear();
    selection.push_back(handle.xform);
    ui.local<CanvasOptions>().slot = handle.slot;
    ui.state.with_editor([&](editing::Editor& editor) { editor.select_several(selection); });
}

/// Each selected triangle changes about its own corner O as the grabbed one does.
void drag_selection(ViewerState& state, const Drag::Grabbed& grabbed, Position to, bool snap) {
    const Handle& handle = grabbed.handle;
    const Position grabbed_corner = affine_of(grabbed.before, handle)({0, 0});
    state.edit_layer(step_names.at(std::size_t(handle.grip)), [&](Layer& layer) {
        for (const std::size_t xform : state.editor().selection()) {
            const Affine<double> before = affine_of(grabbed.before, {xform, handle.slot});
            const Position apart = before({0, 0}) - grabbed_corner;
            handle.slot.of(editing::xform_at(layer, xform)) =
                editing::dragged(before, handle.grip, grabbed.from + apart, to + apart, snap);
        }
    });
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
    const TriangleCamera camera(ui, state.viewpoint);
    const auto pointer = camera.tilt.to_plane(camera.view.to_plane(from_imgui(io.MousePos)));
    const bool is_free = pointer && ImGui::IsItemHovered() && (!ImGui::IsItemActive() || ImGui::IsItemActivated());
    std::optional<Handle> hovered = is_free ? handle_at(ui, camera, from_imgui(io.MousePos)) : std::nullopt;

    if (pointer && hovered && ImGui::IsItemActivated() && io.MouseDown[ImGuiMouseButton_Left]) {
        grabbed = {*hovered, state.layer(), *pointer};
        select_grabbed(ui, *hovered);
        if (io.KeyShift && (hovered->grip == Grip::x || hovered->grip == Grip::y)) grabbed->handle.grip = Grip::whole;
    } else if (pointer && grabbed && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(2))) {
        drag_selection(state, *grabbed, *pointer, state.settings.snap != io.KeyCtrl);
    }
    if (grabbed) hovered = grabbed->handle;

    draw_all(ui, camera, hovered);
    if (hovered) draw_hint(ui, hovered->grip);
    return grabbed.has_value();
}

editing::AffineSlot edited_slot(Ui& ui) {
    const editing::AffineSlot slot = ui.local<CanvasOptions>().slot;
    return values_of(ui.state.look()).has_space_camera ? slot : editing::AffineSlot{slot.post};
}

void show_whole_triangles(Ui& ui) {
    const TriangleCamera camera(ui, {});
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
