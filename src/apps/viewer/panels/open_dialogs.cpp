// Opening flames, palette packs and pictures to take colours from.

#include "apps/viewer/panels/editor_panels.hpp"
#include "apps/viewer/widgets/file_browser.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

struct OpenDialog {
    Dialog dialog;
    const char* title;
    std::vector<std::string> extensions;
    void (*open)(Ui&, const std::filesystem::path&);
};

const std::array open_dialogs{
    OpenDialog{Dialog::open,
               "Open a flame",
               {".flame", ".flam3", ".xml", ".png", ".exr", ".zip", ".gz"},
               [](Ui& ui, const std::filesystem::path& path) { ui.state.documents.open(path); }},
    OpenDialog{Dialog::open_palettes, "Add a palette pack", {".ugr", ".gradient", ".xml"}, open_palette_pack},
    OpenDialog{
        Dialog::open_picture, "Take colours from a picture", {".png", ".jpg", ".jpeg"}, take_palette_from_picture},
};

} // namespace

void open_dropped(Ui& ui, const std::filesystem::path& path) {
    const auto takes_it = [extension = lower_case(path.extension().string())](const OpenDialog& kind) {
        return std::ranges::count(kind.extensions, extension) != 0;
    };
    // A PNG may be wanted for its flame or for its colours.
    const bool colours_first = ui.state.settings.sidebar_tab == "Colour" && takes_it(open_dialogs.back());
    const auto* found = colours_first ? &open_dialogs.back() : std::ranges::find_if(open_dialogs, takes_it);
    (found == open_dialogs.end() ? open_dialogs.front() : *found).open(ui, path);
}

void draw_open_dialog(Ui& ui) {
    for (const OpenDialog& kind : open_dialogs) {
        if (!begin_dialog(kind.title, ui.dialog == kind.dialog, 620)) continue;
        auto& browser = ui.local<FileBrowser>();
        if (ImGui::IsWindowAppearing()) browser.start(starting_folder(ui.state), kind.extensions);
        std::optional<std::filesystem::path> chosen = browser.draw();
        browser.draw_all_files_box();
        const std::optional<bool> answer = dialog_buttons("Open");
        if (answer == true) chosen = browser.accept();
        if (answer == false || chosen) ui.dialog = Dialog::none;
        if (chosen) {
            ui.state.settings.folder = chosen->parent_path();
            kind.open(ui, *chosen);
        }
        ImGui::EndPopup();
    }
}

} // namespace kiln::viewer
