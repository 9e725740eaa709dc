// The list of palettes, and reading palettes from packs and pictures.

#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/editing/picture_palette.hpp"
#include "flame/io/hex_palette.hpp"
#include "flame/io/palette_pack.hpp"
#include "util/text.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

namespace kiln::viewer {
namespace {

namespace fs = std::filesystem;

constexpr float palette_row_height = 28, palette_name_width = 104;

struct PaletteBrowser {
    std::string path; ///< The pack's file; empty for Kiln's own palettes.
    std::shared_ptr<const PalettePack> pack = std::make_shared<PalettePack>(own_palettes());
    std::string search;
};

std::string title_of(const std::string& path) {
    return path.empty() ? "Kiln" : path == flam3_palette_file() ? "flam3" : excerpt(fs::path(path).stem().string());
}

/// Reads a pack in the background, and then shows it and adds it to the remembered packs.
void read_pack(Ui& ui, const std::string& path) {
    ui.state.in_background([&ui, path] {
        return [&ui, path,
                pack = std::make_shared<const PalettePack>(path.empty() ? own_palettes() : read_palette_pack(path))] {
            ui.local<PaletteBrowser>() = {path, pack};
            std::vector<std::string>& added = ui.state.settings.palette_packs;
            if (!path.empty() && path != flam3_palette_file() && std::ranges::count(added, path) == 0)
                added.push_back(path);
        };
    });
}

void draw_packs(Ui& ui, const PaletteBrowser& browser) {
    ImGui::SetNextItemWidth(px(150));
    const bool open = ImGui::BeginCombo("##pack", title_of(browser.path).c_str(), ImGuiComboFlags_HeightLarge);
    if (!open) return name_item("Pack");
    std::vector<std::string>& added = ui.state.settings.palette_packs;
    std::vector<std::string> paths{""};
    if (std::error_code absent; fs::exists(flam3_palette_file(), absent)) paths.push_back(flam3_palette_file());
    paths.insert(paths.end(), added.begin(), added.end());
    for (const std::string& path : paths) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::PushID(path.c_str());
        if (ImGui::Selectable("##pack", path == browser.path, 0, px(220, 0))) read_pack(ui, path);
        if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) std::erase(added, path);
        ImGui::PopID();
        name_item("pack " + title_of(path));
        if (std::ranges::count(added, path)) tooltip(path + "\nA right click takes it off this list.");
        text_at(corner, title_of(path), Font::body, colour::text, px(220));
    }
    ImGui::Separator();
    if (ImGui::Selectable("Add a .ugr or .gradient pack…")) ui.dialog = &open_palettes_dialog;
    ImGui::EndCombo();
}

void draw_row(ViewerState& state, const NamedPalette& entry) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x - px(2);
    ImGui::PushID(&entry);
    if (ImGui::InvisibleButton("palette", {width, px(palette_row_height)}))
        state.with_editor([&](editing::Editor& editor) { editor.set_palette("Choose palette", entry.palette); });
    ImGui::PopID();
    const std::string name = excerpt(entry.name);
    name_item("palette " + name);
    if (width_of(name, Font::small) > px(palette_name_width - 6)) tooltip(name);

    const bool selected = entry.palette == state.editor().colouring().base, hovered = ImGui::IsItemHovered();
    const ImVec2 start = corner + px(palette_name_width, 3),
                 size{width - px(palette_name_width), px(palette_row_height - 6)};
    text_at(corner + px(0, 6), name, Font::small,
            selected  ? colour::accent
            : hovered ? colour::text
                      : colour::muted,
            px(palette_name_width - 6));
    draw_palette(entry.palette, start, size);
    if (selected || hovered)
        ImGui::GetWindowDrawList()->AddRect(start, start + size, selected ? colour::accent : colour::text, 0, 0, px(2));
}

} // namespace

void open_palette_pack(Ui& ui, const fs::path& path) {
    ui.show_tab("Colour");
    read_pack(ui, path);
}

void take_palette_from_picture(Ui& ui, const fs::path& path) {
    ViewerState& state = ui.state;
    state.in_background([&state, path, flame_id = state.spec().flame_id] {
        return [&state, flame_id, stops = editing::stops_from_picture(editing::read_picture(path))] {
            if (flame_id != state.spec().flame_id) return;
            state.with_editor([&](editing::Editor& editor) { editor.set_stops("Palette from a picture", stops); });
        };
    });
}

void draw_palette_browser(Ui& ui) {
    auto& browser = ui.local<PaletteBrowser>();
    heading("Palettes");
    draw_packs(ui, browser);
    ImGui::SameLine(0, px(4));
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##search", "Search", &browser.search);

    const std::string words = lower_case(trimmed(browser.search));
    std::vector<const NamedPalette*> found;
    for (const NamedPalette& entry : *browser.pack)
        if (words.empty() || lower_case(entry.name).find(words) != std::string::npos) found.push_back(&entry);

    ImGui::PushID(browser.path.c_str());
    ImGui::BeginChild("palettes", {0, std::max(ImGui::GetContentRegionAvail().y, px(3 * palette_row_height))});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
    draw_visible_rows(found.size(), px(palette_row_height),
                      [&](std::size_t index) { draw_row(ui.state, *found[index]); });
    ImGui::PopStyleVar();
    ImGui::EndChild();
    ImGui::PopID();
}

} // namespace kiln::viewer
