// The list of all variations, with its search, favourites and previews.

#include "apps/viewer/panels/editing_panels.hpp"
#include "apps/viewer/rendering/variation_previews.hpp"
#include "apps/viewer/widgets/thumbnail_tile.hpp"
#include "flame/editing/variations.hpp"
#include "flame/editing/xforms.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

using editing::VariationChoice;

constexpr float chooser_width = 320, preview_width = 72, preview_height = 48;

enum class Listing { all, favourites, flam3 };

struct Chooser {
    std::string words;
    Listing listing = Listing::all;
    std::vector<VariationChoice> found;
    int selected = 0; ///< The result that Enter takes.
    std::optional<std::size_t> replaced;
    std::optional<VariationPreviews> previews;
    std::map<std::string, ThumbnailTile> tiles;
};

bool is_favourite(const ViewerState& state, const std::string& name) {
    return std::ranges::count(state.settings.favourite_variations, name) != 0;
}

void search(Chooser& chooser, const ViewerState& state) {
    chooser.found = editing::search_variations(chooser.words, state.flame().info.app);
    const auto is_liked = [&](const VariationChoice& choice) { return is_favourite(state, choice.name); };
    std::erase_if(chooser.found, [&](const VariationChoice& choice) {
        return chooser.listing == Listing::flam3 ? !choice.in_flam3
                                                 : chooser.listing == Listing::favourites && !is_liked(choice);
    });
    if (chooser.words.empty()) std::stable_partition(chooser.found.begin(), chooser.found.end(), is_liked);
    chooser.selected = 0;
}

void draw_preview(Ui& ui, Chooser& chooser, const VariationChoice& choice) {
    const editing::Editor& editor = ui.state.editor();
    const auto make_flame = [flame = editor.flame(), layer = editor.layer_index(), index = editor.selected(),
                             replaced = chooser.replaced, variation = choice.variation] {
        Flame tried = *flame;
        tried.layers = {flame->layers[layer]};
        tried.first_layer().visible = true;
        Xform& xform = editing::xform_at(tried.first_layer(), index);
        replaced ? editing::replace_variation(xform, *replaced, variation) : editing::add_variation(xform, variation);
        return tried;
    };
    if (!chooser.previews) chooser.previews.emplace(*ui.state.queue);
    const ImVec2 size = px(preview_width, preview_height);
    const auto sketch = chooser.previews->get(choice.name, make_flame, ui.state.look(), {int(size.x), int(size.y)});
    chooser.tiles[choice.name].draw(sketch, size);
    if (sketch) name_item("preview " + choice.name);
}

void draw_star(ViewerState& state, const std::string& name) {
    if (ImGui::InvisibleButton("star", px(30, preview_height)) &&
        std::erase(state.settings.favourite_variations, name) == 0)
        state.settings.favourite_variations.push_back(name);
    name_item("star " + name);
    tooltip("Favourites come first in the list.");
    const Position middle = 0.5 * from_imgui(ImGui::GetItemRectMin() + ImGui::GetItemRectMax());
    const auto corner = [&](int index) {
        const double radius = px(index % 2 == 0 ? 9 : 4), angle = index * pi / 5;
        return to_imgui(middle + radius * Position{std::sin(angle), -std::cos(angle)});
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool is_on = is_favourite(state, name);
    for (int tip = 0; is_on && tip < 10; tip += 2)
        list.AddQuadFilled(to_imgui(middle), corner(tip + 9), corner(tip), corner(tip + 1), colour::warning);
    for (int index = 0; index < 10; ++index) list.PathLineTo(corner(index));
    list.PathStroke(is_on                    ? colour::warning
                    : ImGui::IsItemHovered() ? colour::text
                                             : colour::faint,
                    ImDrawFlags_Closed, px(1));
}

/// Returns whether the row was clicked.
bool draw_choice(Ui& ui, Chooser& chooser, const VariationChoice& choice, bool is_selected) {
    const ImVec2 corner = ImGui::GetCursorScreenPos(),
                 size{ImGui::GetContentRegionAvail().x - px(30), px(preview_height)};
    ImGui::PushID(choice.name.c_str());
    const bool clicked = ImGui::InvisibleButton("choose", size);
    name_item("choose " + choice.name);
    if (is_selected || ImGui::IsItemHovered())
        ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size,
                                                  is_selected ? faded(colour::accent, 70) : colour::line, px(6));
    if (ImGui::IsItemVisible()) draw_preview(ui, chooser, choice);
    const ImVec2 label = corner + px(preview_width + 10, choice.in_flam3 ? 7 : 15);
    text_at(label, choice.name, Font::body, colour::text, size.x - px(preview_width + 12));
    if (choice.in_flam3) text_at(label + px(0, 18), "flam3", Font::small, colour::muted);
    ImGui::SameLine(0, 0);
    draw_star(ui.state, choice.name);
    ImGui::PopID();
    return clicked;
}

/// Returns whether a result was clicked.
bool draw_found(Ui& ui, Chooser& chooser, bool scroll_to_selected) {
    bool clicked = false;
    const float row = px(preview_height) + ImGui::GetStyle().ItemSpacing.y;
    const float height = std::min(px(416), ImGui::GetIO().DisplaySize.y - px(110));
    ImGui::BeginChild("found", {px(chooser_width), height});
    if (const float top = row * float(chooser.selected); scroll_to_selected)
        ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), top + row - height), top));
    if (chooser.found.empty())
        paragraph(chooser.words.empty() ? "Click a variation's star to list it here." : "No variation has that name.");
    draw_visible_rows(chooser.found.size(), row, [&](std::size_t index) {
        if (!draw_choice(ui, chooser, chooser.found[index], int(index) == chooser.selected)) return;
        chooser.selected = int(index);
        clicked = true;
    });
    ImGui::EndChild();
    return clicked;
}

} // namespace

std::optional<Variation> choose_variation(Ui& ui, bool open, std::optional<std::size_t> replaced) {
    if (open) ImGui::OpenPopup("choose");
    if (!ImGui::BeginPopup("choose")) return std::nullopt;
    auto& chooser = ui.local<Chooser>();
    bool is_new = ImGui::IsWindowAppearing();
    if (is_new) {
        chooser.words.clear();
        chooser.replaced = replaced;
        chooser.tiles.clear();
        if (chooser.previews) chooser.previews->clear();
        ImGui::SetKeyboardFocusHere();
    }
    const std::string before = chooser.words;
    ImGui::SetNextItemWidth(px(chooser_width));
    bool chosen = ImGui::InputTextWithHint("##search", "Search, as in julia or post_", &chooser.words,
                                           ImGuiInputTextFlags_EnterReturnsTrue);
    const auto listing =
        segments(std::array{"All", "Favourites", "In flam3"}, std::size_t(chooser.listing), px(chooser_width));
    if (listing) chooser.listing = Listing(*listing);
    is_new |= listing || chooser.words != before;
    if (is_new) search(chooser, ui.state);
    const int step = int(key_pressed(ImGuiKey_DownArrow)) - int(key_pressed(ImGuiKey_UpArrow));
    chooser.selected = std::max(std::min(chooser.selected + step, int(chooser.found.size()) - 1), 0);
    chosen |= draw_found(ui, chooser, is_new || step != 0);

    chosen &= !chooser.found.empty();
    if (chosen || key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen ? std::optional(chooser.found[std::size_t(chooser.selected)].variation) : std::nullopt;
}

} // namespace kiln::viewer
