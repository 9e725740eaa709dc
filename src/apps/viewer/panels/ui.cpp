// Lays the window out, and draws the sidebar and whichever dialog is open.

#include "apps/viewer/panels/panels.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

// The two tables are local statics, so that they exist before any other file's AddPanel.
std::map<std::pair<int, int>, SidebarTab>& sidebar_tabs() {
    static std::map<std::pair<int, int>, SidebarTab> by_row_and_column;
    return by_row_and_column;
}

std::multimap<Dock::Side, Dock>& docks() {
    static std::multimap<Dock::Side, Dock> by_side;
    return by_side;
}

void draw_tab_row(std::string& current, int row) {
    std::vector<const char*> names;
    for (const auto& [position, tab] : sidebar_tabs())
        if (tab.row == row) names.push_back(tab.name);
    const auto selected = std::size_t(std::ranges::find(names, current) - names.begin());
    if (const auto clicked = segments(names, selected, ImGui::GetContentRegionAvail().x)) current = names.at(*clicked);
}

void draw_sidebar(Ui& ui, const Rect& place) {
    // The toolbar may have changed the workspace since the docks were laid out.
    if (ui.state.workspace() != Workspace::create) return;
    std::string& name = ui.state.settings.sidebar_tab;
    const auto has_name = [&](const auto& entry) { return entry.second.name == name; };
    if (std::ranges::none_of(sidebar_tabs(), has_name)) name = Settings{}.sidebar_tab;
    const SidebarTab& current = std::ranges::find_if(sidebar_tabs(), has_name)->second;

    begin_panel("sidebar", place, no_scrolling);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(0, 2));
    draw_tab_row(name, 0);
    ImGui::PopStyleVar();
    draw_tab_row(name, 1);
    begin_scrolling_contents(current.name);
    current.draw(ui);
    ImGui::EndChild();
    ImGui::End();
}

float sidebar_thickness(Ui& ui) {
    return ui.state.settings.show_sidebar && ui.state.workspace() == Workspace::create ? px(sidebar_width) : 0;
}

const AddPanel sidebar{Dock{Dock::Side::right, sidebar_thickness, draw_sidebar}};

/// Cuts a dock's place, and the gap beside it, from the free room.
Rect cut_from(Rect& room, Dock::Side side, double thickness) {
    Rect place = room;
    const bool is_column = side == Dock::Side::left || side == Dock::Side::right;
    const auto start = is_column ? &Rect::left : &Rect::top, length = is_column ? &Rect::width : &Rect::height;
    place.*length = thickness;
    if (side == Dock::Side::left || side == Dock::Side::top)
        room.*start += thickness + px(dock_gap);
    else
        place.*start += room.*length - thickness;
    room.*length = std::max(room.*length - thickness - px(dock_gap), 2.0);
    return place;
}

/// Sets the viewport, and returns the docks that are shown, with their places.
std::vector<std::pair<Dock, Rect>> lay_out(Ui& ui) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float margin = ui.picture_only ? 0 : px(dock_gap);
    ui.viewport = {margin, margin, size.x - 2 * margin, size.y - 2 * margin};
    std::vector<std::pair<Dock, Rect>> shown;
    for (const auto& [side, dock] : docks())
        if (const float thickness = ui.picture_only ? 0 : dock.thickness(ui); thickness > 0)
            shown.emplace_back(dock, cut_from(ui.viewport, side, thickness));
    return shown;
}

void draw_dialog(Ui& ui) {
    const Dialog* previous = std::exchange(ui.local<const Dialog*>(), ui.dialog);
    if (previous && previous != ui.dialog && ImGui::IsPopupOpen(previous->title)) ImGui::ClosePopupToLevel(0, true);
    if (!ui.dialog || !begin_dialog(ui.dialog->title, ui.dialog->width)) return;
    text(ui.dialog->title, Font::large);
    ImGui::Spacing();
    ui.dialog->draw(ui);
    ImGui::EndPopup();
}

} // namespace

AddPanel::AddPanel(const SidebarTab& tab) { sidebar_tabs().emplace(std::pair(tab.row, tab.column), tab); }

AddPanel::AddPanel(const Dock& dock) { docks().emplace(dock.side, dock); }

void begin_scrolling_contents(const char* id) {
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::SetNextWindowContentSize({width, 0});
    ImGui::BeginChild(id, {width + px(13), 0}, false, tab_key_flags());
}

void Ui::show_tab(std::string_view name) {
    state.set_workspace(Workspace::create);
    state.settings.sidebar_tab = name;
    state.settings.show_sidebar = true;
    picture_only = false;
}

void draw_ui(Ui& ui, const FrameInput& input) {
    named_items().clear();
    // A whole drag, or a whole typed number, is one step to undo.
    if (!ImGui::IsAnyItemActive()) ui.state.with_editor(&editing::Editor::finish_step);
    if (input.dropped) open_dropped(ui, *input.dropped);
    if (input.pressed) run_shortcut(ui, *input.pressed);

    const auto shown_docks = lay_out(ui);
    draw_canvas(ui);
    for (const auto& [dock, place] : shown_docks) dock.draw(ui, place);
    const double below_messages = draw_messages(ui);
    if (!draw_breeding_grid(ui, below_messages)) draw_comparison(ui, below_messages);
    ask_pending_question(ui);
    draw_dialog(ui);
}

} // namespace kiln::viewer
