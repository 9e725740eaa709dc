#include "apps/viewer/panels/editing_panels.hpp"
#include "apps/viewer/widgets/file_browser.hpp"
#include "flame/editing/palette_saving.hpp"

namespace kiln::viewer {
namespace {

struct PaletteForm {
    FileBrowser browser;
    std::string name;
    bool takes_all = false;
    std::filesystem::path last_pack;
};

PalettePack palettes_of(const std::vector<PackFlame>& flames) {
    PalettePack palettes;
    for (const PackFlame& entry : flames) {
        const Flame flame = entry.read();
        for (const Layer* layer : flame.drawn_layers()) palettes.push_back({flame.name(), layer->palette});
    }
    return palettes;
}

/// Saves in the background, and then shows the pack in the list of palettes.
void save_palettes(Ui& ui, PaletteForm& form, std::filesystem::path path) {
    if (!path.has_extension()) path += ".ugr";
    form.last_pack = path;
    ui.state.in_background([&ui, path, own = NamedPalette{form.name, ui.state.layer().palette},
                            all = form.takes_all ? ui.state.document().flames() : std::vector<PackFlame>()] {
        editing::add_to_palette_pack(path, all.empty() ? PalettePack{own} : palettes_of(all));
        return [&ui, path] {
            ui.state.messages.notify("Saved " + path.string());
            open_palette_pack(ui, path);
        };
    });
}

void draw_save_palettes(Ui& ui) {
    const Document& document = ui.state.document();
    auto& form = ui.local<PaletteForm>();
    if (ImGui::IsWindowAppearing()) {
        const std::filesystem::path pack =
            form.last_pack.empty() ? starting_folder(ui.state) / "palettes.ugr" : form.last_pack;
        form.browser.start(pack.parent_path(), {".ugr", ".gradient"}, pack.filename());
        form.name = document.name(document.index());
        form.takes_all = false;
    }
    std::optional<std::filesystem::path> chosen = form.browser.draw();
    if (!form.takes_all) text_field("Palette name", form.name);
    paragraph("A pack that is there already keeps its palettes. Apophysis, Fractorium and JWildfire read it too.");
    ImGui::Spacing();

    if (const auto clicked = segments(std::array{"This palette", "Every flame's"}, form.takes_all))
        form.takes_all = *clicked == 1;
    const std::optional<bool> answer = dialog_buttons("Save");
    if (answer == true) chosen = form.browser.accept();
    if (answer == false || chosen) ui.dialog = nullptr;
    if (chosen) save_palettes(ui, form, *chosen);
}

} // namespace

const Dialog save_palettes_dialog{"Save palettes in a pack", 620, draw_save_palettes};

} // namespace kiln::viewer
