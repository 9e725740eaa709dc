// The shortcuts, and the list that shows them.

#include "flame/write.hpp"
#include "viewer/panels/ui.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace kiln::viewer {
namespace {

struct Shortcut {
    const char *keys, *what;
    /// For a row of keys, `act` is told which. Null for what the mouse does.
    void (*act)(Ui& ui, int which) = nullptr;
    int key = 0, modifiers = 0, key_count = 1;
};

template <View view> void toggle_view(Ui& ui, int) {
    ui.session.set_view(ui.session.view() == view ? View::picture : view);
}

template <Dialog dialog> void show(Ui& ui, int) { ui.dialog = dialog; }

template <bool Settings::*shown> void toggle(Ui& ui, int) { ui.session.settings.*shown ^= true; }

void choose_mode(Ui& ui, int which) { ui.session.set_mode(mode_choices.at(std::size_t(which)).mode); }

void choose_rival(Ui& ui, int which) {
    if (ui.session.view() == View::picture) ui.session.set_view(View::split);
    ui.session.settings.rival = mode_choices.at(std::size_t(which)).mode;
}

/// Passes over flames that have a fault, which could otherwise never be stepped past.
void step_through_flames(Ui& ui, int up) {
    const Document& document = ui.session.document();
    const std::size_t from = document.index(), size = document.size();
    for (std::size_t steps = 1; steps < std::min<std::size_t>(size, 100) && document.index() == from; ++steps)
        ui.session.select((up ? from + size - steps : from + steps) % size);
}

void copy(Ui& ui, int) {
    ImGui::SetClipboardText(to_xml(*ui.session.document().flame()).c_str());
    ui.session.notify("Copied the flame as XML");
}

void paste(Ui& ui, int) {
    const char* pasted = ImGui::GetClipboardText();
    ui.session.open_text(pasted ? pasted : "");
}

template <int direction> void scale_ui(Ui& ui, int) {
    double& scale = ui.session.settings.ui_scale;
    scale = std::clamp(scale + direction * 0.25, least_ui_scale, greatest_ui_scale);
}

constexpr int control = GLFW_MOD_CONTROL, shift = GLFW_MOD_SHIFT, modes = int(mode_choices.size());

const std::array shortcuts{
    Shortcut{"Drag", "Pan"},
    Shortcut{"Wheel", "Zoom about the pointer"},
    Shortcut{"Shift+drag", "Rotate"},
    Shortcut{"F", "Fit the flame", [](Ui& ui, int) { ui.session.fit(); }, GLFW_KEY_F},
    Shortcut{"R", "Reset the camera", [](Ui& ui, int) { ui.session.reset_camera(); }, GLFW_KEY_R},
    Shortcut{"↓  ↑", "Next or previous flame", step_through_flames, GLFW_KEY_DOWN, 0, 2},
    Shortcut{"1 to 5", "Choose the mode", choose_mode, GLFW_KEY_1, 0, modes},
    Shortcut{"Shift+1 to 5", "Choose its rival", choose_rival, GLFW_KEY_1, shift, modes},
    Shortcut{"S", "Split view", toggle_view<View::split>, GLFW_KEY_S},
    Shortcut{"D", "Difference view", toggle_view<View::difference>, GLFW_KEY_D},
    Shortcut{"L", "Loss map", toggle_view<View::loss>, GLFW_KEY_L},
    Shortcut{"M", "Measure all modes", [](Ui& ui, int) { ui.session.measure_all_modes(); }, GLFW_KEY_M},
    Shortcut{"Ctrl+O", "Open a file", show<Dialog::open>, GLFW_KEY_O, control},
    Shortcut{"Ctrl+E", "Export a picture", show<Dialog::export_picture>, GLFW_KEY_E, control},
    Shortcut{"Ctrl+C", "Copy the flame as XML", copy, GLFW_KEY_C, control},
    Shortcut{"Ctrl+V", "Open pasted XML", paste, GLFW_KEY_V, control},
    Shortcut{"P", "Show or hide the panel", toggle<&Settings::show_sidebar>, GLFW_KEY_P},
    Shortcut{"T", "Show or hide thumbnails", toggle<&Settings::show_flames>, GLFW_KEY_T},
    Shortcut{"Tab", "Only the picture", [](Ui& ui, int) { ui.bare = !ui.bare; }, GLFW_KEY_TAB},
    Shortcut{"F11", "Full screen", [](Ui& ui, int) { ui.window.toggle_full_screen(); }, GLFW_KEY_F11},
    Shortcut{"Ctrl+=", "Larger text", scale_ui<1>, GLFW_KEY_EQUAL, control},
    Shortcut{"Ctrl+-", "Smaller text", scale_ui<-1>, GLFW_KEY_MINUS, control},
    Shortcut{"F1", "This list", show<Dialog::keys>, GLFW_KEY_F1},
    Shortcut{"Ctrl+Q", "Quit", [](Ui& ui, int) { ui.window.close(); }, GLFW_KEY_Q, control},
};

} // namespace

void run_shortcut(Ui& ui, const KeyEvent& pressed) {
    if (pressed.key == GLFW_KEY_ESCAPE) {
        if (ui.dialog == Dialog::none) ui.session.dismiss_error();
        ui.dialog = Dialog::none;
        ui.bare = false;
    }
    const bool typing = ui.dialog != Dialog::none || ImGui::GetIO().WantTextInput;
    const int modifiers = pressed.modifiers & (control | shift | GLFW_MOD_ALT | GLFW_MOD_SUPER);
    for (const Shortcut& shortcut : shortcuts) {
        const int which = pressed.key - shortcut.key;
        if (shortcut.act && modifiers == shortcut.modifiers && which >= 0 && which < shortcut.key_count &&
            (!typing || shortcut.key == GLFW_KEY_Q))
            shortcut.act(ui, which);
    }
}

void draw_key_list(Ui& ui) {
    if (!begin_dialog("Keys and mouse", ui.dialog == Dialog::keys, 620)) return;
    const std::size_t rows = divide_up<std::size_t>(shortcuts.size(), 2);
    const ImVec2 corner = ImGui::GetCursorScreenPos(), cell{ImGui::GetContentRegionAvail().x / 2, px(27)};
    for (std::size_t index = 0; index < shortcuts.size(); ++index) {
        const Shortcut& shortcut = shortcuts.at(index);
        const ImVec2 at = corner + ImVec2(index < rows ? 0 : cell.x + px(16), cell.y * float(index % rows));
        ImGui::GetWindowDrawList()->AddRectFilled(
            at, at + ImVec2(width_of(shortcut.keys, Font::small) + px(14), px(21)), colour::line, px(5));
        text_at(at + px(7, 3), shortcut.keys, Font::small, colour::text);
        text_at(at + px(index < rows ? 104 : 76, 2), shortcut.what, Font::body, colour::muted);
    }
    ImGui::Dummy({0, cell.y * float(rows)});
    if (button("Close", ImGui::GetContentRegionAvail().x)) ui.dialog = Dialog::none;
    ImGui::EndPopup();
}

} // namespace kiln::viewer
