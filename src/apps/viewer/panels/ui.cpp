#include "apps/viewer/panels/ui.hpp"

#include "apps/viewer/panels/breeding_panel.hpp"
#include "apps/viewer/panels/editor_panels.hpp"
#include "apps/viewer/panels/timeline.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

constexpr float gap = 10, toolbar_height = 46, sidebar_width = 348, list_width = 180, min_viewport_width = 200;

struct SidebarTab {
    const char* name;
    void (*draw)(Ui&);
    int row; ///< 0 for those that make the flame, 1 for those that render it.
};

constexpr std::array sidebar_tabs{
    SidebarTab{"Accumulation", draw_accumulation_panel, 1},
    SidebarTab{"Picture", draw_picture_panel, 1},
    SidebarTab{"Xforms", draw_xforms_panel, 0},
    SidebarTab{"Xaos", draw_xaos_panel, 0},
    SidebarTab{"Colour", draw_colour_panel, 0},
    SidebarTab{breeding_tab, draw_breeding_panel, 0},
};

/// A strip along the bottom of the viewport. Its height is in points, and 0 while it is hidden.
struct Dock {
    float (*height)(Ui&);
    void (*draw)(Ui&, const Rect& place);
};

const std::vector<Dock> docks{{timeline_height, draw_timeline}};

/// Called on every frame, over all else. Each knows whether it is open.
constexpr std::array windows{
    draw_open_dialog, draw_save_dialogs, draw_export_dialog, draw_key_list, draw_lab_dialog, run_player,
};

void draw_tabs(std::string& chosen, int row) {
    std::vector<const char*> names;
    for (const SidebarTab& tab : sidebar_tabs)
        if (tab.row == row) names.push_back(tab.name);
    const auto lit = std::size_t(std::ranges::find(names, chosen) - names.begin());
    if (const auto clicked = segments(names, lit, ImGui::GetContentRegionAvail().x)) chosen = names.at(*clicked);
}

void draw_sidebar(Ui& ui, const Rect& place) {
    std::string& chosen = ui.state.settings.sidebar_tab;
    const auto* found = std::ranges::find(sidebar_tabs, chosen, &SidebarTab::name);
    const SidebarTab& current = found == sidebar_tabs.end() ? sidebar_tabs.front() : *found;
    chosen = current.name;

    begin_panel("sidebar", place, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(0, 2));
    draw_tabs(chosen, 0);
    ImGui::PopStyleVar();
    draw_tabs(chosen, 1);
    // The scroll bar goes in the card's margin, so that the contents line up with the tabs.
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::SetNextWindowContentSize({width, 0});
    ImGui::BeginChild(current.name, {width + px(13), 0}, false, tab_key_flags());
    current.draw(ui);
    ImGui::EndChild();
    ImGui::End();
}

struct Layout {
    std::optional<Rect> toolbar, sidebar, list;
    Rect viewport;
    std::vector<std::pair<Dock, Rect>> docks;
};

Layout lay_out(Ui& ui) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    if (ui.picture_only) return {.viewport = {0, 0, size.x, size.y}};

    Layout layout{.toolbar = Rect{px(gap), px(gap), size.x - 2 * px(gap), px(toolbar_height)}};
    const double top = layout.toolbar->bottom() + px(gap), height = std::max(size.y - top - px(gap), 2.0);
    double left = px(gap), right = size.x - px(gap);
    if (ui.state.settings.show_sidebar) {
        layout.sidebar = {right - px(sidebar_width), top, px(sidebar_width), height};
        right = layout.sidebar->left - px(gap);
    }
    const bool has_room = right - left >= px(list_width + gap + min_viewport_width);
    if (ui.state.settings.show_flames && ui.state.document().size() > 1 && has_room) {
        layout.list = {left, top, px(list_width), height};
        left = layout.list->right() + px(gap);
    }
    layout.viewport = {left, top, std::max(right - left, 2.0), height};
    for (const Dock& dock : docks) {
        const double taken = std::min(double(px(dock.height(ui))), layout.viewport.height / 2);
        if (taken == 0) continue;
        layout.docks.push_back({dock, {left, layout.viewport.bottom() - taken, layout.viewport.width, taken}});
        layout.viewport.height = std::max(layout.viewport.height - taken - px(gap), 2.0);
    }
    return layout;
}

} // namespace

void draw_ui(Ui& ui, const FrameInput& input) {
    named_items().clear();
    // A drag, or a number being typed, is one step to undo.
    if (!ImGui::IsAnyItemActive()) ui.state.with_editor(&editing::Editor::finish_step);
    if (input.dropped) open_dropped(ui, *input.dropped);
    if (input.pressed) run_shortcut(ui, *input.pressed);

    const Layout layout = lay_out(ui);
    ui.viewport = layout.viewport;
    draw_canvas(ui);
    if (layout.toolbar) draw_toolbar(ui, *layout.toolbar);
    if (layout.list) draw_flame_list(ui, *layout.list);
    if (layout.sidebar) draw_sidebar(ui, *layout.sidebar);
    for (const auto& [dock, place] : layout.docks) dock.draw(ui, place);
    const double below_messages = draw_messages(ui);
    if (!draw_breeding_grid(ui, below_messages)) draw_comparison(ui, below_messages);
    for (const auto draw : windows) draw(ui);
}

} // namespace kiln::viewer
