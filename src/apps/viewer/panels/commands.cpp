// The table of commands, and the shortcuts, menus and key list that are made from it.

#include "apps/viewer/document/pack_edits.hpp"
#include "apps/viewer/panels/panels.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/io/write.hpp"
#include "util/text.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

enum class Menu { none, file, edit, pack, view };

struct Command {
    Menu menu;
    const char *keys, *what; ///< `keys` is the shortcut as it is displayed; empty if it is not listed.
    /// Null for a mouse gesture. A command of several consecutive keys is told which was pressed, from 0.
    void (*act)(Ui& ui, int which) = nullptr;
    int key = 0, modifiers = 0, key_count = 1;
};

template <Comparison comparison> void toggle_comparison(Ui& ui, int) {
    ui.state.set_comparison(ui.state.comparison() == comparison ? Comparison::none : comparison);
}

template <const Dialog* dialog> void show(Ui& ui, int) { ui.dialog = dialog; }

void toggle_workspace(Ui& ui, int) {
    ui.state.set_workspace(ui.state.workspace() == Workspace::create ? Workspace::accumulation : Workspace::create);
}

void choose_mode(Ui& ui, int which) { ui.state.set_mode(mode_choices.at(std::size_t(which)).mode); }

void choose_rival(Ui& ui, int which) {
    if (ui.state.comparison() == Comparison::none) ui.state.set_comparison(Comparison::split);
    ui.state.settings.rival = mode_choices.at(std::size_t(which)).mode;
}

/// Skips flames that have a fault, which could otherwise never be stepped past.
void step_through_flames(Ui& ui, int up) {
    const Document& document = ui.state.document();
    const std::size_t from = document.index(), size = document.size();
    for (std::size_t steps = 1; steps < std::min<std::size_t>(size, 100) && document.index() == from; ++steps)
        ui.state.select((up ? from + size - steps : from + steps) % size);
}

template <void (*act)(Ui&)> void run(Ui& ui, int) { act(ui); }

template <void (*act)(Document&)> void change_pack(Ui& ui, int) { ui.state.with_pack(ui.state.active_pack(), act); }

void add_plain_flame(Document& document) {
    add_flames(document, "Add a flame", {PackFlame(editing::starting_flame())});
}

void start_new(Ui& ui, int) { ui.state.documents.open_text(to_xml(editing::starting_flame()), "New"); }

void undo(Ui& ui, int) { ui.state.undo(); }

void redo(Ui& ui, int) { ui.state.redo(); }

/// While the triangles are hidden, the key only shows them, so that the user sees which xform it would change.
template <void (editing::Editor::*act)()> void call_on_xform(Ui& ui, int) {
    if (triangles_are_shown(ui))
        ui.state.with_editor(act);
    else
        ui.show_tab("Xforms");
}

void step_through_xforms(Ui& ui, int down) {
    ui.state.with_editor([&](editing::Editor& editor) {
        const std::size_t count = editing::count_with_final(editor.layer());
        editor.select((editor.selected() + (down ? 1 : count - 1)) % count);
    });
}

void toggle_playing(Ui& ui, int) { ui.state.player.set_playing(!ui.state.player.playing()); }

void step_frame(Ui& ui, int back) {
    ui.state.player.set_playing(false);
    ui.state.player.go_to(ui.state.player.frame() + (back ? -1 : 1));
}

template <int direction> void scale_ui(Ui& ui, int) {
    double& scale = ui.state.settings.ui_scale;
    scale = std::clamp(scale + direction * 0.25, min_ui_scale, max_ui_scale);
}

constexpr int ctrl = GLFW_MOD_CONTROL, shift = GLFW_MOD_SHIFT, mode_keys = int(mode_choices.size());

using editing::Editor;

const std::array commands{
    Command{Menu::file, "Ctrl+N", "New file", start_new, GLFW_KEY_N, ctrl},
    Command{Menu::file, "Ctrl+O", "Open a file", show<&open_dialog>, GLFW_KEY_O, ctrl},
    Command{Menu::file, "Ctrl+Shift+O", "Open a second pack", show<&open_second_dialog>, GLFW_KEY_O, ctrl | shift},
    Command{Menu::file, "", "Examples", [](Ui& ui, int) { ui.state.documents.open_examples(); }},
    Command{Menu::file, "Ctrl+S", "Save", [](Ui& ui, int) { save(ui); }, GLFW_KEY_S, ctrl},
    Command{Menu::file, "Ctrl+Shift+S", "Save as", show<&save_as_dialog>, GLFW_KEY_S, ctrl | shift},
    Command{Menu::file, "Ctrl+E", "Export a picture", show<&export_picture_dialog>, GLFW_KEY_E, ctrl},
    Command{Menu::file, "Ctrl+Shift+E", "Export a video", show<&export_video_dialog>, GLFW_KEY_E, ctrl | shift},
    Command{Menu::file, "Ctrl+Q", "Quit", [](Ui& ui, int) { ui.state.quit(); }, GLFW_KEY_Q, ctrl},
    Command{Menu::edit, "Ctrl+Z", "Undo", undo, GLFW_KEY_Z, ctrl},
    Command{Menu::edit, "Ctrl+Y", "Redo", redo, GLFW_KEY_Y, ctrl},
    Command{Menu::none, "", "Redo", redo, GLFW_KEY_Z, ctrl | shift},
    Command{Menu::edit, "B", "Mutate or cross", [](Ui& ui, int) { toggle_breeding_grid(ui); }, GLFW_KEY_B},
    Command{Menu::pack, "", "Add a plain flame", change_pack<add_plain_flame>},
    Command{Menu::pack, "N", "Add a random flame", run<make_random_flame>, GLFW_KEY_N},
    Command{Menu::pack, "Ctrl+Shift+D", "Duplicate flames", change_pack<duplicate_flames>, GLFW_KEY_D, ctrl | shift},
    Command{Menu::pack, "F2", "Rename the flame", show<&rename_dialog>, GLFW_KEY_F2},
    Command{Menu::pack, "Shift+Delete", "Delete flames", change_pack<delete_flames>, GLFW_KEY_DELETE, shift},
    Command{Menu::pack, "Ctrl+C", "Copy flames as XML", run<copy_flames>, GLFW_KEY_C, ctrl},
    Command{Menu::pack, "Ctrl+V", "Paste flames", run<paste_flames>, GLFW_KEY_V, ctrl},
    Command{Menu::pack, "", "Copy to the other pack", run<copy_to_other_pack>},
    Command{Menu::pack, "", "Export the selected flames", show<&export_flames_dialog>},
    Command{Menu::pack, "Ctrl+F", "Search the pack", run<start_flame_search>, GLFW_KEY_F, ctrl},
    Command{Menu::pack, "Ctrl+A", "Select all flames", run<mark_listed_flames>, GLFW_KEY_A, ctrl},
    Command{Menu::pack, "", "Sort by name", change_pack<sort_flames>},
    Command{Menu::edit, "Ctrl+Shift+C", "Copy the xforms", run<copy_xforms>, GLFW_KEY_C, ctrl | shift},
    Command{Menu::edit, "Ctrl+Shift+V", "Paste xforms", run<paste_xforms>, GLFW_KEY_V, ctrl | shift},
    Command{Menu::edit, "X", "Edit the xforms", [](Ui& ui, int) { ui.show_tab("Xforms"); }, GLFW_KEY_X},
    Command{Menu::edit, "C", "Edit the colours", [](Ui& ui, int) { ui.show_tab("Colour"); }, GLFW_KEY_C},
    Command{Menu::none, "Insert", "Add an xform", call_on_xform<&Editor::add_xform>, GLFW_KEY_INSERT},
    Command{Menu::none, "Ctrl+D", "Duplicate the xform", call_on_xform<&Editor::duplicate_xform>, GLFW_KEY_D, ctrl},
    Command{Menu::none, "Delete", "Delete the xform", call_on_xform<&Editor::delete_xform>, GLFW_KEY_DELETE},
    Command{Menu::none, "PgUp  PgDn", "Previous or next xform", step_through_xforms, GLFW_KEY_PAGE_UP, 0, 2},
    Command{Menu::none, "Drag", "Pan"},
    Command{Menu::none, "Wheel", "Zoom about the pointer"},
    Command{Menu::none, "Shift+drag", "Rotate"},
    Command{Menu::none, "Ctrl+drag", "Orbit the 3D camera"},
    Command{Menu::view, "F", "Fit the flame", [](Ui& ui, int) { ui.state.fit(); }, GLFW_KEY_F},
    Command{Menu::view, "R", "Back to the frame", [](Ui& ui, int) { ui.state.viewpoint = {}; }, GLFW_KEY_R},
    Command{Menu::view, "Shift+F", "Set the frame to the view", [](Ui& ui, int) { ui.state.set_frame_to_view(); },
            GLFW_KEY_F, shift},
    Command{Menu::none, "↓  ↑", "Next or previous flame", step_through_flames, GLFW_KEY_DOWN, 0, 2},
    Command{Menu::view, "Space", "Play or pause", toggle_playing, GLFW_KEY_SPACE},
    Command{Menu::none, "→  ←", "Next or previous frame", step_frame, GLFW_KEY_RIGHT, 0, 2},
    Command{Menu::view, "A", "Show or hide the timeline", [](Ui& ui, int) { ui.state.player.toggle_open(); },
            GLFW_KEY_A},
    Command{Menu::view, "W", "Create or Accumulation", toggle_workspace, GLFW_KEY_W},
    Command{Menu::none, "1 to 5", "Choose the mode", choose_mode, GLFW_KEY_1, 0, mode_keys},
    Command{Menu::none, "Shift+1 to 5", "Choose its rival", choose_rival, GLFW_KEY_1, shift, mode_keys},
    Command{Menu::none, "S", "Split view", toggle_comparison<Comparison::split>, GLFW_KEY_S},
    Command{Menu::none, "D", "Difference view", toggle_comparison<Comparison::difference>, GLFW_KEY_D},
    Command{Menu::none, "L", "Loss map", toggle_comparison<Comparison::loss>, GLFW_KEY_L},
    Command{Menu::none, "M", "Measure all modes", [](Ui& ui, int) { ui.state.measure_all_modes(); }, GLFW_KEY_M},
    Command{Menu::view, "P", "Show or hide the panel", [](Ui& ui, int) { ui.state.settings.show_sidebar ^= true; },
            GLFW_KEY_P},
    Command{Menu::view, "T", "Show or hide thumbnails", run<toggle_flame_lists>, GLFW_KEY_T},
    Command{Menu::view, "Tab", "Only the picture", [](Ui& ui, int) { ui.picture_only = !ui.picture_only; },
            GLFW_KEY_TAB},
    Command{Menu::view, "F11", "Full screen", [](Ui& ui, int) { ui.window.toggle_full_screen(); }, GLFW_KEY_F11},
    Command{Menu::view, "Ctrl+=", "Larger text", scale_ui<1>, GLFW_KEY_EQUAL, ctrl},
    Command{Menu::view, "Ctrl+-", "Smaller text", scale_ui<-1>, GLFW_KEY_MINUS, ctrl},
    Command{Menu::none, "F1", "This list", show<&keys_dialog>, GLFW_KEY_F1},
};

void draw_menu_item(Ui& ui, const Command& command) {
    std::optional<std::string> step;
    if (command.act == undo) step = ui.state.pack_to_undo().document().to_undo().name;
    if (command.act == redo) step = ui.state.pack_to_redo().document().to_redo().name;
    const std::string label = step && !step->empty() ? fmt::format("{}: {}", command.what, *step) : command.what;
    if (ImGui::MenuItem(label.c_str(), command.keys, false, step != "")) command.act(ui, 0);
    name_item(command.what);
}

void draw_menu_items(Ui& ui, Menu menu) {
    for (const Command& command : commands)
        if (command.menu == menu) draw_menu_item(ui, command);
}

void draw_recent_files(Ui& ui) {
    const std::vector<std::string>& recent = ui.state.settings.recent_files;
    if (!ImGui::BeginMenu("Recent files", !recent.empty())) return name_item("Recent files");
    for (std::size_t index = 0; index < recent.size(); ++index) {
        // The name is drawn apart from the item, since ImGui gives ## in a label a meaning.
        const std::string name = excerpt(std::filesystem::path(recent[index]).filename().string());
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        if (ImGui::Selectable(fmt::format("##{}", index).c_str(), false, 0, {px(220), 0}))
            ui.state.documents.open(recent[index]);
        name_item("recent " + name);
        tooltip(recent[index]);
        text_at(corner, name, Font::body, colour::text, px(220));
    }
    ImGui::EndMenu();
}

void draw_key_list(Ui& ui) {
    std::vector<Command> listed;
    std::ranges::copy_if(commands, std::back_inserter(listed), [](const Command& command) { return *command.keys; });
    const std::size_t columns = std::max<std::size_t>(std::size_t(ImGui::GetContentRegionAvail().x / px(300)), 1);
    const std::size_t rows = divide_up(listed.size(), columns);
    // In a small window the list scrolls, and the button stays.
    ImGui::BeginChild("list", {0, std::min(px(25) * float(rows), ImGui::GetIO().DisplaySize.y - px(160))});
    const ImVec2 corner = ImGui::GetCursorScreenPos(), cell{ImGui::GetContentRegionAvail().x / float(columns), px(25)};
    for (std::size_t index = 0; index < listed.size(); ++index) {
        const Command& command = listed[index];
        const std::size_t column = index / rows;
        const ImVec2 at = corner + ImVec2(std::round(cell.x * float(column)), cell.y * float(index % rows));
        ImGui::GetWindowDrawList()->AddRectFilled(at, at + ImVec2(width_of(command.keys, Font::small) + px(14), px(21)),
                                                  colour::line, px(5));
        text_at(at + px(7, 3), command.keys, Font::small, colour::text);
        text_at(at + px(104, 2), command.what, Font::body, colour::muted, cell.x - px(108));
    }
    ImGui::Dummy({0, cell.y * float(rows)});
    ImGui::EndChild();
    if (button("Close", ImGui::GetContentRegionAvail().x)) ui.dialog = nullptr;
}

} // namespace

void run_shortcut(Ui& ui, const KeyPress& pressed) {
    if (pressed.key == GLFW_KEY_ESCAPE) {
        if (!ui.dialog) ui.state.dismiss_error();
        ui.state.documents.stay();
        ui.state.second_pack.stay();
        ui.state.answer_about_export(false);
        ui.dialog = nullptr;
        ui.picture_only = false;
    }
    // Shortcuts wait while the user is busy, since one could remove what is being dragged or typed into.
    const bool user_is_busy =
        ui.dialog || is_typing() || ImGui::IsAnyMouseDown() || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
    const int modifiers = pressed.modifiers & (ctrl | shift | GLFW_MOD_ALT | GLFW_MOD_SUPER);
    for (const Command& command : commands) {
        const int which = pressed.key - command.key;
        const bool works_any_time =
            modifiers == ctrl && (command.key == GLFW_KEY_Q || (command.key == GLFW_KEY_S && !ui.dialog));
        if (command.key != 0 && modifiers == command.modifiers && which >= 0 && which < command.key_count &&
            (!user_is_busy || works_any_time))
            command.act(ui, which);
    }
}

void draw_menus(Ui& ui) {
    for (const auto& [menu, name] :
         {std::pair{Menu::file, "File"}, {Menu::edit, "Edit"}, {Menu::pack, "Pack"}, {Menu::view, "View"}}) {
        if (menu != Menu::file) ImGui::SameLine(0, px(4));
        if (!begin_menu(name, button(name))) continue;
        if (menu == Menu::file) draw_recent_files(ui);
        draw_menu_items(ui, menu);
        end_menu();
    }
}

void draw_pack_menu(Ui& ui) { draw_menu_items(ui, Menu::pack); }

const Dialog keys_dialog{"Keys and mouse", 980, draw_key_list};

} // namespace kiln::viewer
