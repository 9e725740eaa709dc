#include "viewer/panels/ui.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

constexpr float gap = 10, toolbar_height = 46, sidebar_width = 348, list_width = 180, least_stage_width = 200;

struct SidebarTab {
    const char* name;
    void (*draw)(Ui&);
};

constexpr std::array sidebar_tabs{SidebarTab{"Accumulation", draw_accumulation_panel},
                                  SidebarTab{"Picture", draw_picture_panel}};

void draw_sidebar(Ui& ui, const Rect& place) {
    std::string& chosen = ui.session.settings.sidebar_tab;
    std::array<const char*, sidebar_tabs.size()> names{};
    std::ranges::transform(sidebar_tabs, names.begin(), &SidebarTab::name);
    const std::size_t current = std::size_t(std::ranges::find(names, chosen) - names.begin()) % names.size();

    begin_card("sidebar", place, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (const auto clicked = segments(names, current, ImGui::GetContentRegionAvail().x)) chosen = names.at(*clicked);
    // The scroll bar goes in the card's margin, so that the contents line up with the tabs.
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::SetNextWindowContentSize({width, 0});
    ImGui::BeginChild(names.at(current), {width + px(13), 0}, false, ImGuiWindowFlags_NoNavInputs);
    sidebar_tabs.at(current).draw(ui);
    ImGui::EndChild();
    ImGui::End();
}

struct Layout {
    std::optional<Rect> toolbar, sidebar, list;
    Rect stage;
};

Layout lay_out(const Ui& ui) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    if (ui.bare) return {.stage = {0, 0, size.x, size.y}};

    Layout layout{.toolbar = Rect{px(gap), px(gap), size.x - 2 * px(gap), px(toolbar_height)}};
    const double top = layout.toolbar->bottom() + px(gap), height = std::max(size.y - top - px(gap), 2.0);
    double left = px(gap), right = size.x - px(gap);
    if (ui.session.settings.show_sidebar) {
        layout.sidebar = {right - px(sidebar_width), top, px(sidebar_width), height};
        right = layout.sidebar->left - px(gap);
    }
    const bool has_room = right - left >= px(list_width + gap + least_stage_width);
    if (ui.session.settings.show_flames && ui.session.document().size() > 1 && has_room) {
        layout.list = {left, top, px(list_width), height};
        left = layout.list->right() + px(gap);
    }
    layout.stage = {left, top, std::max(right - left, 2.0), height};
    return layout;
}

} // namespace

void draw_ui(Ui& ui, const FrameInput& input) {
    landmarks().clear();
    if (input.dropped) ui.session.open(*input.dropped);
    if (input.pressed) run_shortcut(ui, *input.pressed);

    const Layout layout = lay_out(ui);
    ui.stage = layout.stage;
    draw_canvas(ui);
    if (layout.toolbar) draw_toolbar(ui, *layout.toolbar);
    if (layout.list) draw_flame_list(ui, *layout.list);
    if (layout.sidebar) draw_sidebar(ui, *layout.sidebar);
    draw_comparison(ui, draw_messages(ui));
    draw_open_dialog(ui);
    draw_export_dialog(ui);
    draw_key_list(ui);
    draw_lab_window(ui);
}

} // namespace kiln::viewer
