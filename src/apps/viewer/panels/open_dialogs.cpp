// Opening flames, palette packs and pictures to take colours from.

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/file_browser.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

struct FileType {
    std::vector<std::string> extensions;
    void (*open)(Ui&, const std::filesystem::path&);
};

const FileType flame_files{{".flame", ".flam3", ".xml", ".png", ".exr", ".zip", ".gz"},
                           [](Ui& ui, const std::filesystem::path& path) { ui.state.documents.open(path); }};
const FileType second_pack_files{flame_files.extensions, [](Ui& ui, const std::filesystem::path& path) {
                                     ui.state.second_pack.open(path);
                                     show_flame_lists(ui, 2);
                                 }};
const FileType palette_files{{".ugr", ".gradient", ".xml"}, open_palette_pack};
const FileType picture_files{{".png", ".jpg", ".jpeg"}, take_palette_from_picture};

template <const FileType& type> void draw_open_dialog(Ui& ui) {
    auto& browser = ui.local<FileBrowser>();
    if (ImGui::IsWindowAppearing()) browser.start(starting_folder(ui.state), type.extensions);
    std::optional<std::filesystem::path> chosen = browser.draw();
    browser.draw_all_files_box();
    const std::optional<bool> answer = dialog_buttons("Open");
    if (answer == true) chosen = browser.accept();
    if (answer == false || chosen) ui.dialog = nullptr;
    if (!chosen) return;
    ui.state.settings.folder = chosen->parent_path();
    type.open(ui, *chosen);
}

} // namespace

const Dialog open_dialog{"Open a flame", 620, draw_open_dialog<flame_files>};
const Dialog open_second_dialog{"Open a second pack", 620, draw_open_dialog<second_pack_files>};
const Dialog open_palettes_dialog{"Add a palette pack", 620, draw_open_dialog<palette_files>};
const Dialog open_picture_dialog{"Take colours from a picture", 620, draw_open_dialog<picture_files>};

void open_dropped(Ui& ui, const std::filesystem::path& path) {
    // A PNG may be wanted for its flame or for its colours, so the current tab decides.
    const FileType* preferred = ui.state.settings.sidebar_tab == "Colour" ? &picture_files : &flame_files;
    for (const FileType* type : {preferred, &flame_files, &palette_files, &picture_files})
        if (std::ranges::count(type->extensions, lower_case(path.extension().string()))) return type->open(ui, path);
    flame_files.open(ui, path);
}

} // namespace kiln::viewer
