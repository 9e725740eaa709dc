// The player's controls, below the picture.

#include "apps/viewer/panels/panels.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr float timeline_row_height = 32, margins = 22, min_width_for_one_row = 480;
constexpr int usual_length = 160;

bool is_narrow(const Ui& ui) { return ui.viewport.width < px(min_width_for_one_row); }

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

void draw_track(Player& player, float width) {
    ImGui::InvisibleButton("track", {width, ImGui::GetFrameHeight()});
    name_item("Timeline");
    const float inset = px(7), span = std::max(width - 2 * inset, 1.0F);
    const ImVec2 start = ImGui::GetItemRectMin() + ImVec2(inset, ImGui::GetFrameHeight() / 2);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto bar = [&](float length, ImU32 tint) {
        list.AddRectFilled(start - px(0, 2), start + ImVec2(length, px(2)), tint, px(2));
    };
    bar(span, colour::line);
    if (!player.is_ready()) return;

    const i64 first = player.first_frame();
    const double steps = double(player.last_frame() - first);
    if (ImGui::IsItemActive()) {
        player.set_playing(false);
        player.go_to(first + std::llround(steps * std::clamp((ImGui::GetMousePos().x - start.x) / span, 0.0F, 1.0F)));
    }
    const auto offset_of = [&](double frame) {
        return std::round(span * float(std::clamp((frame - double(first)) / std::max(steps, 1.0), 0.0, 1.0)));
    };
    const float now = offset_of(double(player.frame()));
    bar(now, colour::accent);
    // Marks that crowd the track would only hide it.
    if (float(player.marks().size()) * px(4) < span)
        for (const double mark : player.marks())
            list.AddRectFilled(start + ImVec2(offset_of(mark) - px(1), -px(8)),
                               start + ImVec2(offset_of(mark) + px(1), px(8)), colour::muted);
    list.AddCircleFilled(start + ImVec2(now, 0), inset, colour::text);
}

void draw_transport(Player& player) {
    draw_play_button(player);
    const i64 last = player.last_frame();
    // The counter has room for its widest digits, so that the track keeps its length as the frames go by.
    const float counter = width_of(std::string(2 * std::to_string(last).size() + 1, '0') + "  ");
    ImGui::SameLine();
    draw_track(player, std::max(ImGui::GetContentRegionAvail().x - counter - ImGui::GetStyle().ItemSpacing.x, px(20)));
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    text_at_right(player.is_ready() ? fmt::format("{} / {}", player.frame(), last) : "", Font::body, colour::muted);
}

void draw_timing_menu(Player& player) {
    MovieOptions& timing = player.timing;
    ImGui::SetNextWindowSize({px(340), 0});
    if (ImGui::BeginPopup("timing")) {
        if (double rate = player.frames_per_second();
            slider("Frames a second", rate, 1, 120, "%.4g", ImGuiSliderFlags_AlwaysClamp))
            timing.frames_per_second = ImGui::IsMouseDown(ImGuiMouseButton_Left) ? std::round(rate) : rate;
        double length =
                   timing.length.value_or(timing.kind == MovieKind::curves ? int(player.last_frame()) : usual_length),
               stagger = timing.stagger.value_or(0);
        if (timing.kind != MovieKind::keyframes &&
            slider("Length", length, 2, 10'000, "%.0f frames",
                   ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp,
                   "Of a loop, and of a transition. Until this is set, a flame from Fractorium keeps its own timing."))
            timing.length = int(std::lround(length));
        if (!is_of_one_flame(timing.kind) && slider("Stagger", stagger, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp,
                                                    "At 0 the xforms change together, and at 1 one after another."))
            timing.stagger = stagger;
        if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
}

void draw_choices(Ui& ui, MovieOptions& timing) {
    std::vector kinds{MovieKind::loop, MovieKind::keyframes, MovieKind::sequence};
    std::vector names{"Loop", "Keyframes", "Sequence"};
    if (ui.state.player.has_curves()) {
        // Keyframes and a sequence need several flames.
        kinds.resize(ui.state.document().size() == 1 ? 1 : kinds.size());
        names.resize(kinds.size());
        kinds.push_back(MovieKind::curves);
        names.push_back("Curves");
    }
    const auto selected = std::size_t(std::ranges::find(kinds, timing.kind) - kinds.begin());
    ImGui::BeginDisabled(ui.state.document().size() == 1 && !ui.state.player.has_curves());
    if (const auto clicked = segments(names, selected, is_narrow(ui) ? ImGui::GetContentRegionAvail().x : 0))
        timing.kind = kinds.at(*clicked);
    ImGui::EndDisabled();
    if (!is_narrow(ui)) ImGui::SameLine();

    if (button("Timing")) ImGui::OpenPopup("timing");
    // The menu opens upwards, because the timeline is at the bottom of the window.
    if (ImGui::IsPopupOpen("timing")) {
        ImGui::SetNextWindowPos(ImGui::GetItemRectMin() - px(0, 4), ImGuiCond_Always, {0, 1});
        draw_timing_menu(ui.state.player);
    }
    constexpr const char* label = "Export video";
    ImGui::SameLine(ImGui::GetContentRegionMax().x - width_of(label) - 2 * ImGui::GetStyle().FramePadding.x);
    if (button(label)) ui.dialog = &export_video_dialog;
}

void draw_timeline(Ui& ui, const Rect& place) {
    begin_panel("timeline", place, no_scrolling);
    draw_transport(ui.state.player);
    draw_choices(ui, ui.state.player.timing);
    ImGui::End();
}

float timeline_height(Ui& ui) {
    const float height = px(margins + timeline_row_height * (is_narrow(ui) ? 3 : 2));
    return ui.state.player.is_open() ? std::min(height, float(ui.viewport.height / 2)) : 0;
}

const AddPanel timeline{Dock{Dock::Side::bottom, timeline_height, draw_timeline}};

} // namespace
} // namespace kiln::viewer
