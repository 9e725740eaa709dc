// The player's controls and the animation's keys, below the picture.

#include "apps/viewer/panels/timeline.hpp"

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/state/keys.hpp"
#include "flame/animation/animation.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr float key_lane_height = 20, key_radius = 7;

struct TimelinePanel {
    float height = 0;                 ///< What the contents took on the last frame, in pixels.
    std::optional<double> drag_start; ///< The time that the key had which is being dragged.
    bool opens_key_menu = false;
};

/// Maps frames to the window's x.
struct Ruler {
    float left, width;
    double first, frames;

    float x_of(double frame) const {
        return left + std::round(width * float(std::clamp((frame - first) / frames, 0.0, 1.0)));
    }
};

/// A narrow timeline has one row of buttons. The kinds move into the Timing menu, and the File menu exports.
bool is_narrow(const Ui& ui) { return ui.viewport.width < px(330); }

bool shows_keys(const Player& player) { return player.timing.kind == MovieKind::keyframes; }

void draw_play_button(Player& player) {
    const float side = ImGui::GetFrameHeight();
    if (ImGui::Button("##play", {px(44), side})) player.set_playing(!player.playing());
    name_item(player.playing() ? "Pause" : "Play");
    tooltip(player.playing() ? "Pause (Space)" : "Play (Space)");
    const ImVec2 middle = ImGui::GetItemRectMin() + ImVec2(px(22), side / 2);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (!player.playing())
        return list.AddTriangleFilled(middle + px(-4, -7), middle + px(7, 0), middle + px(-4, 7), colour::text);
    for (const float left : {-5.0F, 2.0F})
        list.AddRectFilled(middle + px(left, -6), middle + px(left + 3, 6), colour::text);
}

/// Draws the course of each blend as a line that rises from one key to the next.
void draw_easings(const Player& player, const Ruler& ruler, float middle) {
    const auto marks = player.marks();
    for (std::size_t key = 0; key + (player.keys_loop() ? 0 : 1) < marks.size(); ++key) {
        const float from = ruler.x_of(marks[key]) + px(key_radius + 4),
                    to = ruler.x_of(key + 1 < marks.size() ? marks[key + 1] : HUGE_VAL) - px(key_radius + 4);
        if (to <= from) continue;
        std::array<ImVec2, 17> points;
        for (std::size_t point = 0; point < points.size(); ++point) {
            const double x = double(point) / (points.size() - 1);
            points[point] = {from + float(x) * (to - from),
                             middle + px(14) * float(0.5 - eased(x, player.easing_after(key)))};
        }
        for (std::size_t point = 1; point < points.size(); ++point)
            draw_line(points[point - 1], points[point], colour::faint, px(1));
    }
}

/// A click selects a key, a drag moves it, and a right click opens its menu.
void handle_key_lane(Ui& ui, const Ruler& ruler) {
    ViewerState& state = ui.state;
    auto& panel = ui.local<TimelinePanel>();
    const auto marks = state.player.marks();
    const auto distance = [&](double mark) { return std::abs(ruler.x_of(mark) - ImGui::GetMousePos().x); };
    const auto nearest = std::ranges::min_element(marks, {}, distance);
    const auto index = std::size_t(nearest - marks.begin());
    const bool is_on_key =
        ImGui::IsItemHovered() && distance(*nearest) <= px(key_radius + 3) && index < state.document().size();
    if (is_on_key)
        tooltip(fmt::format("Key {}, at frame {}. Drag to move it; right-click for more.", index + 1, *nearest));
    const bool wants_menu = ImGui::IsMouseClicked(ImGuiMouseButton_Right);
    if (is_on_key && (ImGui::IsItemActivated() || wants_menu)) {
        if (index != state.document().index()) state.select(index);
        state.player.set_playing(false);
        state.player.go_to(std::llround(*nearest));
        panel.drag_start = *nearest;
        panel.opens_key_menu = wants_menu;
    }
    if (!ImGui::IsItemActive()) panel.drag_start.reset();
    if (!panel.drag_start || !ImGui::IsMouseDragging(ImGuiMouseButton_Left)) return;
    const double moved = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left).x / ruler.width * ruler.frames;
    const double frame = std::clamp(std::round(*panel.drag_start + moved), std::min(ruler.first, 0.0),
                                    state.player.keys_loop() ? double(state.player.last_frame()) : HUGE_VAL);
    if (frame == *panel.drag_start || std::ranges::count(marks, frame) == 0)
        ui.local<PendingEdit>().set(state, key_frame_label, frame, move_key);
    ImGui::SetTooltip("Frame %g", ui.local<PendingEdit>().value_or(key_frame_label, frame));
}

void draw_key_lane(Ui& ui, const Ruler& ruler) {
    const Player& player = ui.state.player;
    ImGui::SetCursorScreenPos({ruler.left - px(key_radius + 3), ImGui::GetCursorScreenPos().y});
    ImGui::InvisibleButton("keys", {ruler.width + 2 * px(key_radius + 3), px(key_lane_height)});
    if (!player.is_ready()) return;
    const float middle = ImGui::GetItemRectMin().y + px(key_lane_height / 2);
    handle_key_lane(ui, ruler);
    draw_easings(player, ruler, middle);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    float last_drawn = -FLT_MAX;
    for (std::size_t key = 0; key < player.marks().size(); ++key) {
        const bool is_selected = key == ui.state.document().index();
        const double time = player.marks()[key];
        const ImVec2 centre{ruler.x_of(is_selected ? ui.local<PendingEdit>().value_or(key_frame_label, time) : time),
                            middle};
        // A file may have a key for every frame, and far more than the lane has pixels.
        if (!is_selected && std::abs(centre.x - last_drawn) < px(3)) continue;
        last_drawn = centre.x;
        list.AddNgonFilled(centre, px(key_radius), is_selected ? colour::accent : colour::muted, 4);
        named_items()[fmt::format("key {}", key + 1)] = from_imgui(centre);
    }
    if (player.keys_loop()) list.AddNgon({ruler.x_of(HUGE_VAL), middle}, px(key_radius - 1), colour::muted, 4, px(1));
}

void draw_track(Player& player, const Ruler& ruler) {
    ImGui::InvisibleButton("track", {ruler.width + 2 * px(key_radius), ImGui::GetFrameHeight()});
    name_item("Timeline");
    const float middle = ImGui::GetItemRectMin().y + ImGui::GetFrameHeight() / 2;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto bar = [&](float end, ImU32 tint) {
        list.AddRectFilled({ruler.left, middle - px(2)}, {end, middle + px(2)}, tint, px(2));
    };
    bar(ruler.left + ruler.width, colour::line);
    if (!player.is_ready()) return;

    if (ImGui::IsItemActive()) {
        const double along = std::clamp((ImGui::GetMousePos().x - ruler.left) / ruler.width, 0.0F, 1.0F);
        player.set_playing(false);
        player.go_to(std::min<i64>(std::llround(ruler.first + ruler.frames * along), player.last_frame()));
    }
    const float now = ruler.x_of(double(player.frame()));
    bar(now, colour::accent);
    // Marks that crowd the track would only hide it.
    if (float(player.marks().size()) * px(4) < ruler.width)
        for (const double mark : player.marks())
            list.AddRectFilled({ruler.x_of(mark) - px(1), middle - px(8)}, {ruler.x_of(mark) + px(1), middle + px(8)},
                               colour::muted);
    list.AddCircleFilled({now, middle}, px(key_radius), colour::text);
}

void draw_transport(Ui& ui) {
    Player& player = ui.state.player;
    const i64 first = player.first_frame(), last = player.last_frame();
    // The counter has room for its widest digits, so that the track keeps its length as the frames go by.
    const float counter = width_of(std::string(2 * std::to_string(last).size() + 1, '0') + "  ");
    const float gap = ImGui::GetStyle().ItemSpacing.x, before = px(44) + gap + px(key_radius);
    const Ruler ruler{ImGui::GetCursorScreenPos().x + before,
                      std::max(ImGui::GetContentRegionAvail().x - before - px(key_radius) - gap - counter, px(10)),
                      double(first), double(std::max<i64>(last - first + player.keys_loop(), 1))};
    if (shows_keys(player)) {
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(gap, 0));
        draw_key_lane(ui, ruler);
        ImGui::PopStyleVar();
    }
    draw_play_button(player);
    ImGui::SameLine();
    draw_track(player, ruler);
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    text_at_right(player.is_ready() ? fmt::format("{} / {}", player.frame(), last) : "", Font::body, colour::muted);
}

void draw_kinds(ViewerState& state) {
    Player& player = state.player;
    std::vector kinds{MovieKind::loop, MovieKind::keyframes, MovieKind::sequence};
    std::vector names{"Loop", "Keyframes", "Sequence"};
    if (player.has_curves()) {
        // Keyframes and a sequence need several flames.
        kinds.resize(state.document().size() == 1 ? 1 : kinds.size());
        names.resize(kinds.size());
        kinds.push_back(MovieKind::curves);
        names.push_back("Curves");
    }
    const auto selected = std::size_t(std::ranges::find(kinds, player.timing.kind) - kinds.begin());
    ImGui::BeginDisabled(state.document().size() == 1 && !player.has_curves());
    if (const auto clicked = segments(names, selected))
        player.timing = {.kind = kinds.at(*clicked), .stagger = player.timing.stagger};
    ImGui::EndDisabled();
}

/// Draws a button at the cursor, or on a new row if there is no room.
bool wrapping_button(const char* label) {
    if (ImGui::GetContentRegionAvail().x < width_of(label) + 2 * ImGui::GetStyle().FramePadding.x) ImGui::NewLine();
    return button(label);
}

/// The menu opens upwards, because the timeline is at the bottom of the window.
void draw_menu_above(Ui& ui, const char* id, bool opens, void (*draw)(Ui&)) {
    if (opens) ImGui::OpenPopup(id);
    const float width = px(340);
    const ImVec2 corner = ImGui::GetItemRectMin();
    ImGui::SetNextWindowPos({std::min(corner.x, ImGui::GetIO().DisplaySize.x - width), ImGui::GetWindowPos().y - px(4)},
                            ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, ImGui::GetWindowPos().y - px(8)});
    if (!ImGui::BeginPopup(id)) return;
    draw(ui);
    if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

void draw_buttons(Ui& ui) {
    const Player& player = ui.state.player;
    if (!is_narrow(ui)) {
        draw_kinds(ui.state);
        ImGui::SameLine();
    }
    if (shows_keys(player) || player.timing.kind == MovieKind::loop) {
        if (wrapping_button("Add key")) add_key(ui.state);
        tooltip("Makes a key of the frame on screen, which you can then edit like any flame.");
        ImGui::SameLine();
    }
    const bool was_asked_for = std::exchange(ui.local<TimelinePanel>().opens_key_menu, false);
    if (shows_keys(player)) {
        draw_menu_above(ui, "key", wrapping_button("This key") || was_asked_for, draw_key_menu);
        ImGui::SameLine();
    }
    draw_menu_above(ui, "timing", wrapping_button("Timing"), [](Ui& shown) {
        if (is_narrow(shown)) draw_kinds(shown.state);
        draw_timing_menu(shown);
    });
    if (is_narrow(ui)) return;
    ImGui::SameLine();
    if (wrapping_button("Export video")) ui.dialog = &export_video_dialog;
}

void draw_timeline(Ui& ui, const Rect& place) {
    begin_panel("timeline", place);
    draw_transport(ui);
    draw_buttons(ui);
    if (!ImGui::IsAnyItemActive()) ui.local<PendingEdit>().finish(ui.state);
    const ImGuiStyle& style = ImGui::GetStyle();
    const float height = ImGui::GetCursorPosY() - style.ItemSpacing.y + style.WindowPadding.y;
    if (std::exchange(ui.local<TimelinePanel>().height, height) != height) Window::wake();
    ImGui::End();
}

float timeline_height(Ui& ui) {
    const float height = std::max(ui.local<TimelinePanel>().height, px(60));
    return ui.state.player.is_open() ? std::min(height, float(ui.viewport.height * 0.6)) : 0;
}

const AddPanel timeline{Dock{Dock::Side::bottom, timeline_height, draw_timeline}};

} // namespace
} // namespace kiln::viewer
