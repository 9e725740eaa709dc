// Opening flames, palette packs and pictures to take colours from.

#include "apps/viewer/panels/editor_panels.hpp"
#include "apps/viewer/panels/file_browser.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

struct Opener {
    Dialog dialog;
    const char* title;
    std::vector<std::string> extensions;
    void (*open)(Ui&, const std::filesystem::path&);
};

const std::array openers{
    Opener{Dialog::open,
           "Open a flame",
           {".flame", ".flam3", ".xml", ".png", ".exr", ".zip", ".gz"},
           [](Ui& ui, const std::filesystem::path& path) { ui.session.desk.open(path); }},
    Opener{Dialog::open_palettes, "Add a palette pack", {".ugr", ".gradient", ".xml"}, open_palette_pack},
    Opener{Dialog::open_picture, "Take colours from a picture", {".png", ".jpg", ".jpeg"}, take_palette_from_picture},
};

} // namespace

void open_dropped(Ui& ui, const std::filesystem::path& path) {
    const auto takes_it = [extension = lower_case(path.extension().string())](const Opener& opener) {
        return std::ranges::count(opener.extensions, extension) != 0;
    };
    // A PNG may be wanted for its flame or for its colours.
    const bool colours_first = ui.session.settings.sidebar_tab == "Colour" && takes_it(openers.back());
    const auto* found = colours_first ? &openers.back() : std::ranges::find_if(openers, takes_it);
    (found == openers.end() ? openers.front() : *found).open(ui, path);
}

void draw_open_dialog(Ui& ui) {
    for (const Opener& opener : openers) {
        if (!begin_dialog(opener.title, ui.dialog == opener.dialog, 620)) continue;
        auto& browser = ui.state<FileBrowser>();
        if (ImGui::IsWindowAppearing()) browser.start(starting_folder(ui.session), opener.extensions);
        std::optional<std::filesystem::path> chosen = browser.draw();
        browser.draw_all_files_box();
        const std::optional<bool> answer = dialog_buttons("Open");
        if (answer == true) chosen = browser.accept();
        if (answer == false || chosen) ui.dialog = Dialog::none;
        if (chosen) {
            ui.session.settings.folder = chosen->parent_path();
            opener.open(ui, *chosen);
        }
        ImGui::EndPopup();
    }
}

} // namespace kiln::viewer
