// The selected xform's variations and their parameters.

#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/editing/variations.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr float name_width = 142;

/// The values that a parameter can have.
VariationParameter::Range range_of(const VariationParameter& parameter, Dialect dialect) {
    if (parameter.kind == VariationParameter::Kind::toggle) return {0, 1};
    const VariationParameter::Range limits = parameter.limits_in(dialect);
    return {std::max(limits.low, -parameter.at_most), std::min(limits.high, parameter.at_most)};
}

std::string description_of(const VariationParameter& parameter, SourceApp app) {
    const Dialect dialect = dialect_of_files(app);
    const VariationParameter::Range range = range_of(parameter, dialect);
    std::string words =
        fmt::format("{} starts at {:g}.", parameter.name_in(dialect), editing::starting_value(parameter, app));
    if (std::isfinite(range.low)) words += fmt::format(" It is at least {:g}.", range.low);
    if (std::isfinite(range.high)) words += fmt::format(" It is at most {:g}.", range.high);
    if (!std::isfinite(range.low) && !std::isfinite(range.high)) words += " It has no limits.";
    if (const auto usual = parameter.typical) words += fmt::format(" {:g} to {:g} is usual.", usual->low, usual->high);
    return parameter.kind == VariationParameter::Kind::angle ? words + " It is in radians." : words;
}

/// Writes the limits at the two ends of the field that is the last item, where they leave its number room.
void draw_limits(const VariationParameter::Range& range) {
    if (ImGui::IsItemActive()) return;
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    for (const bool is_high : {false, true}) {
        const double limit = is_high ? range.high : range.low;
        const std::string digits = fmt::format("{:g}", limit);
        const float width = width_of(digits, Font::small);
        if (std::isfinite(limit) && width < size.x / 4)
            text_at(corner + ImVec2(is_high ? size.x - width - px(6) : px(6), px(6)), digits, Font::small,
                    colour::faint);
    }
}

void draw_parameter(Ui& ui, const std::string& owner, const Variation& variation, std::size_t index,
                    std::size_t parameter) {
    const SourceApp app = ui.state.flame().info.app;
    const VariationParameter& declared = variation.type->parameters[parameter];
    if (!declared.exists_in(dialect_of_files(app))) return;
    const std::string name(declared.name_in(dialect_of_files(app))), whole_name = owner + "_" + name;
    const double before = variation.parameters.at(parameter), start = editing::starting_value(declared, app);
    double value = before;
    ImGui::PushID(int(parameter));
    if (value == start) {
        ImGui::Dummy({px(22), ImGui::GetFrameHeight()});
    } else {
        if (quiet_button("↺", fmt::format("Back to {:g}.", start))) value = start;
        name_item("reset " + whole_name);
    }
    ImGui::SameLine(0, 0);
    text_at(ImGui::GetCursorScreenPos() + px(0, 5), name, Font::body, colour::muted, px(name_width - 44));
    ImGui::Dummy({px(name_width - 44), ImGui::GetFrameHeight()});
    if (ImGui::IsItemHovered()) tooltip(description_of(declared, app));
    ImGui::SameLine(0, 0);
    if (quiet_button("−", "To the whole number below.")) value = std::ceil(value) - 1;
    ImGui::SameLine(0, 0);
    ImGui::SetNextItemWidth(-px(22));
    number(whole_name, value, 0.005 * std::max(1.0, std::abs(value) / 4));
    draw_limits(range_of(declared, dialect_of_files(app)));
    ImGui::SameLine(0, 0);
    if (quiet_button("+", "To the whole number above.")) value = std::floor(value) + 1;
    ImGui::PopID();
    if (value != before)
        edit_xform(ui, "Set " + whole_name,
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
    const std::optional<Variation> other = choose_variation(ui, clicked, index);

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
