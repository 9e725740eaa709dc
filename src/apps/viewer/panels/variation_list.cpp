// The selected xform's variations, and the list to choose more from.

#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/edit_widgets.hpp"
#include "flame/editing/variations.hpp"
#include "flame/variation_names.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr float name_width = 142;

struct Search {
    std::string words;
    bool only_flam3 = false;
    std::vector<editing::VariationChoice> found;
    int selected = 0; ///< The result that Enter takes.
};

/// Returns whether a result was clicked.
bool draw_found(Search& search, bool scroll_to_selected) {
    bool clicked = false;
    const float row = ImGui::GetTextLineHeightWithSpacing();
    const float height = std::min(px(340), ImGui::GetIO().DisplaySize.y - px(140));
    ImGui::BeginChild("found", {px(290), height});
    if (const float top = row * float(search.selected); scroll_to_selected)
        ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top + row - height, top));
    if (search.found.empty()) text("No variation has that name", Font::body, colour::muted);
    draw_visible_rows(search.found.size(), row, [&](std::size_t index) {
        const editing::VariationChoice& choice = search.found[index];
        const ImVec2 end = ImGui::GetCursorScreenPos() + ImVec2(ImGui::GetContentRegionAvail().x - px(44), 0);
        if (ImGui::Selectable(choice.name.c_str(), int(index) == search.selected)) {
            search.selected = int(index);
            clicked = true;
        }
        name_item("choose " + choice.name);
        if (choice.in_flam3) text_at(end, "flam3", Font::small, colour::faint);
    });
    ImGui::EndChild();
    return clicked;
}

std::optional<Variation> choose_variation(Ui& ui, bool open) {
    if (open) ImGui::OpenPopup("choose");
    if (!ImGui::BeginPopup("choose")) return std::nullopt;
    auto& search = ui.local<Search>();
    const bool appearing = ImGui::IsWindowAppearing();
    if (appearing) {
        search.words.clear();
        ImGui::SetKeyboardFocusHere();
    }
    const std::string before = search.words;
    ImGui::SetNextItemWidth(px(290));
    bool chosen = ImGui::InputTextWithHint("##search", "Search, as in julia or post_", &search.words,
                                           ImGuiInputTextFlags_EnterReturnsTrue);
    const bool is_new =
        ImGui::Checkbox("Only those that flam3 has", &search.only_flam3) || appearing || search.words != before;
    if (is_new) {
        search.found = editing::search_variations(search.words, ui.state.flame().info.app);
        if (search.only_flam3) std::erase_if(search.found, [](const auto& choice) { return !choice.in_flam3; });
        search.selected = 0;
    }
    const int step = int(key_pressed(ImGuiKey_DownArrow)) - int(key_pressed(ImGuiKey_UpArrow));
    search.selected = std::max(std::min(search.selected + step, int(search.found.size()) - 1), 0);
    chosen |= draw_found(search, is_new || step != 0);

    chosen &= !search.found.empty();
    if (chosen || key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen ? std::optional(search.found[std::size_t(search.selected)].variation) : std::nullopt;
}

void draw_parameter(Ui& ui, const std::string& owner, const Variation& variation, std::size_t index,
                    std::size_t parameter) {
    const SourceApp app = ui.state.flame().info.app;
    if (!variation.type->parameters[parameter].exists_in(dialect_of_files(app))) return;
    const std::string name(variation.type->parameters[parameter].name_in(dialect_of_files(app)));
    double value = variation.parameters.at(parameter);
    ImGui::PushID(int(parameter));
    text_at(ImGui::GetCursorScreenPos() + px(18, 5), name, Font::body, colour::muted, px(name_width - 42));
    ImGui::SetCursorPosX(px(name_width - 22));
    const bool lower = quiet_button("−", "To the whole number below.");
    ImGui::SameLine(0, 0);
    ImGui::SetNextItemWidth(-px(22));
    const bool set = number(owner + "_" + name, value, 0.005 * std::max(1.0, std::abs(value) / 4));
    ImGui::SameLine(0, 0);
    const bool higher = quiet_button("+", "To the whole number above.");
    ImGui::PopID();
    if (lower) value = std::ceil(value) - 1;
    if (higher) value = std::floor(value) + 1;
    if (lower || set || higher)
        edit_xform(ui, fmt::format("Set {}_{}", owner, name),
                   [&](Xform& xform) { editing::set_parameter(xform.variations.at(index), parameter, value, app); });
}

/// Shows what a variation has that the viewer does not edit.
void draw_fixed_settings(const Variation& variation) {
    if (const auto stage = variation.moved_to)
        paragraph(fmt::format("Moved to the {} stage", stage == Stage::pre    ? "pre"
                                                       : stage == Stage::post ? "post"
                                                                              : "regular"));
    for (std::size_t index = 0; index < variation.type->texts.size(); ++index)
        if (const std::string_view words = text_of(variation, index); !words.empty())
            paragraph(fmt::format("{}: {}", variation.type->texts[index].name, excerpt(words)));
}

/// Returns any change to the list itself, which must wait until the whole list has been drawn.
std::function<void()> draw_variation(Ui& ui, const Variation& variation, std::size_t index) {
    const std::string name = variation_name(variation, ui.state.flame().info.app);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::InvisibleButton("name", {px(name_width - 4), ImGui::GetFrameHeight()});
    name_item("variation " + name);
    if (ImGui::IsItemHovered())
        ImGui::GetWindowDrawList()->AddRectFilled(corner, ImGui::GetItemRectMax(), colour::line, px(6));
    text_at(corner + px(6, 5), name, Font::body, variation.weight == 0 ? colour::muted : colour::text,
            px(name_width - 14));
    tooltip("Click to put another in its place.");
    const std::optional<Variation> other = choose_variation(ui, clicked);

    ImGui::SameLine(px(name_width));
    ImGui::SetNextItemWidth(-px(22));
    if (double weight = variation.weight; number(name, weight, 0.005))
        edit_xform(ui, "Set " + name, [&](Xform& xform) { xform.variations.at(index).weight = weight; });
    ImGui::SameLine(0, 0);
    const bool removed = quiet_button("×", "Remove it.");
    for (std::size_t parameter = 0; parameter < variation.parameters.size(); ++parameter)
        draw_parameter(ui, name, variation, index, parameter);
    draw_fixed_settings(variation);

    if (!removed && !other) return {};
    return [=, &ui] {
        edit_xform(ui, (other ? "Replace " : "Remove ") + name, [&](Xform& xform) {
            if (other) return editing::replace_variation(xform, index, *other);
            xform.variations.erase(xform.variations.begin() + long(index));
        });
    };
}

} // namespace

void draw_variations(Ui& ui) {
    heading("Variations");
    const std::vector<Variation> variations = ui.state.editor().xform().variations;
    std::function<void()> change;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 4));
    for (std::size_t index = 0; index < variations.size(); ++index) {
        ImGui::PushID(int(index));
        if (auto asked = draw_variation(ui, variations[index], index)) change = std::move(asked);
        ImGui::PopID();
    }
    if (change) change();
    if (variations.empty()) paragraph("With none, it sends every point to the origin.");
    if (const auto added = choose_variation(ui, button("Add a variation…", -FLT_MIN)))
        edit_xform(ui, "Add " + variation_name(*added, ui.state.flame().info.app),
                   [&](Xform& xform) { editing::add_variation(xform, *added); });
    ImGui::PopStyleVar();
}

} // namespace kiln::viewer
