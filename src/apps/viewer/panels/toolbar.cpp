#include "apps/viewer/panels/panels.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

constexpr std::array workspace_labels{"Create", "Accumulation"};

float button_width(const char* label) { return width_of(label) + 2 * ImGui::GetStyle().FramePadding.x; }

void draw_title(const ViewerState& state, float width) {
    const Document& document = state.document();
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetStyle().FramePadding.y);
    const std::string name = state.shows_race_flame() ? "A built-in flame" : document.name(document.index());
    const float used = width_of(name, Font::strong) + px(10);
    if (width > px(40)) text_at(corner, name, Font::strong, colour::text, width);
    if (width > used + px(40))
        text_at(corner + ImVec2(used, 0), document.title() + (document.modified() ? " · not saved" : ""), Font::body,
                colour::faint, width - used);
}

void draw_toolbar(Ui& ui, const Rect& place) {
    ViewerState& state = ui.state;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        ImVec2(px(10), (float(place.height) - ImGui::GetFrameHeight()) / 2));
    begin_panel("toolbar", place, no_scrolling);
    ImGui::PopStyleVar();

    draw_menus(ui);
    ImGui::SameLine(0, px(14));

    const float spacing = ImGui::GetStyle().ItemSpacing.x;
    float segments_width = 0;
    for (const char* label : workspace_labels) segments_width += button_width(label);
    const float actions_left = float(place.width) - px(14) - button_width("Keys") - spacing - button_width("Export…");
    const float centred = (float(place.width) - segments_width) / 2;
    const float segments_left =
        std::max(ImGui::GetCursorPosX(), std::min(std::max(centred, px(520)), actions_left - spacing - segments_width));
    draw_title(state, segments_left - ImGui::GetCursorPosX() - px(14));

    ImGui::SameLine(segments_left);
    if (const auto clicked = segments(workspace_labels, std::size_t(state.workspace())))
        state.set_workspace(Workspace(*clicked));
    ImGui::SameLine(std::max(actions_left, segments_left + segments_width + spacing));
    if (button("Keys")) ui.dialog = &keys_dialog;
    ImGui::SameLine();
    if (primary_button("Export…")) ui.dialog = &export_picture_dialog;
    ImGui::End();
}

const AddPanel toolbar{Dock{Dock::Side::top, [](Ui&) { return px(46); }, draw_toolbar}};

} // namespace
} // namespace kiln::viewer
