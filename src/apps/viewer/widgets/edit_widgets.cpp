#include "apps/viewer/widgets/edit_widgets.hpp"

#include "flame/gradient.hpp"

#include <imgui_stdlib.h>

#include <cmath>

namespace kiln::viewer {

ImU32 colour_of_xform(const Layer& layer, std::size_t xform) {
    // The colours come in the order that Apophysis uses.
    constexpr std::array colours{
        IM_COL32(255, 96, 96, 255),  IM_COL32(250, 220, 80, 255),  IM_COL32(104, 220, 110, 255),
        IM_COL32(84, 220, 230, 255), IM_COL32(116, 150, 255, 255), IM_COL32(226, 116, 240, 255),
        IM_COL32(255, 160, 70, 255), IM_COL32(255, 160, 190, 255), IM_COL32(180, 200, 120, 255)};
    return xform >= layer.xforms.size() ? colour::text : colours.at(xform % colours.size());
}

std::string label_of_xform(const Layer& layer, std::size_t xform) {
    if (xform < layer.xforms.size()) return std::to_string(xform + 1);
    return layer.final_xforms.size() == 1 ? "F" : 'F' + std::to_string(xform - layer.xforms.size() + 1);
}

bool colour_field(const char* label, Rgb& colour) {
    std::array channels{float(colour[0]), float(colour[1]), float(colour[2])};
    const std::array before = channels;
    ImGui::ColorEdit3(field(label).c_str(), channels.data(),
                      ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
    name_item(label);
    // ImGui reports a change on every frame while the text is being typed.
    if (channels == before) return false;
    colour = {channels[0], channels[1], channels[2]};
    return true;
}

bool check_field(const char* label, bool& value, std::string_view help) {
    const bool changed = ImGui::Checkbox(field(label, help).c_str(), &value);
    name_item(label);
    return changed;
}

bool text_field(const char* label, std::string& value, const char* hint) {
    const bool changed =
        ImGui::InputTextWithHint(field(label).c_str(), hint, &value, ImGuiInputTextFlags_AutoSelectAll);
    name_item(label);
    return changed;
}

bool number_pair(const std::array<std::string, 2>& names, double& first, double& second, double speed, double minimum) {
    ImGui::SetNextItemWidth((ImGui::GetContentRegionAvail().x - px(4)) / 2);
    const bool first_changed = number(names[0], first, speed, minimum);
    ImGui::SameLine(0, px(4));
    ImGui::SetNextItemWidth(-FLT_MIN);
    return number(names[1], second, speed, minimum) || first_changed;
}

bool section(const char* title, bool starts_open) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImVec2 corner = ImGui::GetCursorScreenPos(), size{ImGui::GetContentRegionAvail().x, px(26)};
    const ImGuiID id = ImGui::GetID(title);
    const bool is_open = storage.GetBool(id, starts_open) != ImGui::InvisibleButton(title, size);
    storage.SetBool(id, is_open);
    name_item(std::string("section ") + title);

    text_at(corner + px(0, 8), title, Font::strong, colour::text);
    const ImVec2 middle = corner + ImVec2(size.x - px(10), px(16));
    const ImU32 tint = ImGui::IsItemHovered() ? colour::text : colour::muted;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddLine(corner, corner + ImVec2(size.x, 0), colour::line);
    if (is_open)
        list.AddTriangleFilled(middle + px(-5, -3), middle + px(5, -3), middle + px(0, 4), tint);
    else
        list.AddTriangleFilled(middle + px(-3, -5), middle + px(4, 0), middle + px(-3, 5), tint);
    return is_open;
}

ImU32 opaque(const Rgba& colour) {
    return ImGui::ColorConvertFloat4ToU32({float(colour.r), float(colour.g), float(colour.b), 1});
}

void draw_palette(const Palette& palette, ImVec2 corner, ImVec2 size) {
    constexpr int steps = 128;
    const auto edge = [&](int step) { return corner.x + std::round(size.x * float(step) / steps); };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (int step = 0; step < steps; ++step) {
        const ImU32 left = opaque(sample_palette(palette, double(step) / steps));
        const ImU32 right = opaque(sample_palette(palette, (step + 0.75) / steps));
        list.AddRectFilledMultiColor({edge(step), corner.y}, {edge(step + 1), corner.y + size.y}, left, right, right,
                                     left);
    }
    list.AddRect(corner, corner + size, colour::line);
}

std::optional<std::size_t> button_row(std::initializer_list<RowButton> buttons) {
    const float between = px(4), count = float(buttons.size());
    float spare = ImGui::GetContentRegionAvail().x - between * (count - 1);
    for (const RowButton& each : buttons) spare -= width_of(each.label);

    std::optional<std::size_t> clicked;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (const RowButton& each : buttons) {
        if (&each != buttons.begin()) ImGui::SameLine(0, between);
        const float width = &each == buttons.end() - 1 ? -FLT_MIN : std::round(width_of(each.label) + spare / count);
        ImGui::BeginDisabled(!each.enabled);
        if (each.selected ? primary_button(each.label, width) : button(each.label, width))
            clicked = &each - buttons.begin();
        ImGui::EndDisabled();
        tooltip(each.help);
    }
    ImGui::PopStyleVar();
    return clicked;
}

bool quiet_button(const char* label, std::string_view help) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, colour::muted);
    const bool clicked = button(label, px(22));
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar();
    tooltip(help);
    return clicked;
}

} // namespace kiln::viewer
