#include "apps/viewer/widgets/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;
constexpr float label_width = 142;

ImGuiWindowFlags panel_flags() { return fixed | ImGuiWindowFlags_NoFocusOnAppearing | tab_key_flags(); }

const char* end_of(std::string_view words) { return words.data() + words.size(); }

bool tinted_button(const char* label, float width, ImU32 face, ImU32 hovered, ImU32 tint) {
    ImGui::PushStyleColor(ImGuiCol_Button, face);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, hovered);
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, hovered);
    ImGui::PushStyleColor(ImGuiCol_Text, tint);
    const bool clicked = button(label, width);
    ImGui::PopStyleColor(4);
    return clicked;
}

/// Wraps text at spaces only. ImGui would also wrap it after points and commas, which splits numbers.
std::string broken_at_spaces(std::string_view words, Font face, float width) {
    std::string lines(words);
    for (std::size_t start = 0, space = lines.find_first_of(" \n"); space != std::string::npos;) {
        const std::size_t next = lines.find_first_of(" \n", space + 1);
        if (width_of(words.substr(start, next - start), face) > width) lines[space] = '\n';
        if (lines[space] == '\n') start = space + 1;
        space = next;
    }
    return lines;
}

} // namespace

ImGuiWindowFlags tab_key_flags() {
    return is_typing() || ImGui::IsAnyItemActive() ? ImGuiWindowFlags_None : ImGuiWindowFlags_NoNavInputs;
}

void begin_panel(const char* id, const Rect& place, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imgui({place.left, place.top}));
    ImGui::SetNextWindowSize(to_imgui({place.width, place.height}));
    ImGui::Begin(id, nullptr, panel_flags() | flags);
}

void begin_floating_panel(const char* id, Position anchor, ImVec2 pivot, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imgui(anchor), ImGuiCond_Always, pivot);
    ImGui::Begin(id, nullptr, panel_flags() | ImGuiWindowFlags_AlwaysAutoResize | flags);
}

bool begin_dialog(const char* title, float width) {
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    const ImVec2 room = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({room.x / 2, room.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    width = std::min(px(width), room.x - px(24));
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, room.y - px(24)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(22, 18));
    const bool shown = ImGui::BeginPopupModal(title, nullptr, fixed | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar();
    return shown;
}

bool begin_menu(const char* id, bool clicked, std::optional<ImVec2> below) {
    if (clicked) ImGui::OpenPopup(id);
    ImGui::SetNextWindowPos(below.value_or(ImVec2(ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y)) + px(0, 4));
    if (!ImGui::BeginPopup(id)) return false;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(12, 9));
    return true;
}

void end_menu() {
    if (key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::PopStyleVar();
    ImGui::EndPopup();
}

std::optional<bool> dialog_buttons(const char* action) {
    const float width = px(96);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - 2 * width - ImGui::GetStyle().ItemSpacing.x);
    const bool cancelled = button("Cancel", width);
    ImGui::SameLine();
    const bool accepted = primary_button(action, width);
    return accepted || cancelled ? std::optional(accepted) : std::nullopt;
}

void text(std::string_view words, Font face, ImU32 tint) {
    push_font(font(face));
    ImGui::PushStyleColor(ImGuiCol_Text, tint);
    ImGui::TextUnformatted(words.empty() ? "" : words.data(), words.empty() ? nullptr : end_of(words));
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void paragraph(std::string_view words, Font face, ImU32 tint, float width) {
    if (width <= 0) width = ImGui::GetContentRegionAvail().x;
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width);
    text(broken_at_spaces(words, face, width), face, tint);
    ImGui::PopTextWrapPos();
}

void text_at_right(std::string_view words, Font face, ImU32 tint) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width_of(words, face));
    text(words, face, tint);
}

void text_at(ImVec2 corner, std::string_view words, Font face, ImU32 tint, float width) {
    std::string shown(words);
    if (width_of(words, face) > width) {
        const char* cut = words.data();
        font(face)->CalcTextSizeA(size_of(*font(face)), width - width_of("…", face), 0, cut, end_of(words), &cut);
        shown = std::string(words.data(), cut) + "…";
    }
    ImGui::GetWindowDrawList()->AddText(font(face), size_of(*font(face)), corner, tint, shown.c_str());
}

float width_of(std::string_view words, Font face) {
    if (words.empty()) return 0;
    return font(face)->CalcTextSizeA(size_of(*font(face)), FLT_MAX, 0, words.data(), end_of(words)).x;
}

void heading(std::string_view words) {
    ImGui::Dummy(px(0, 3));
    text(words, Font::strong);
}

void tooltip(std::string_view words) {
    if (words.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    paragraph(words, Font::small, colour::text, px(280));
    ImGui::EndTooltip();
}

void draw_line(ImVec2 from, ImVec2 to, ImU32 tint, float thickness, float dash) {
    const ImVec2 along = to - from;
    // With an odd number of pieces, both ends are drawn.
    const int pieces = dash > 0 ? std::min(int(std::hypot(along.x, along.y) / dash), 400) | 1 : 1;
    const auto at = [&](int piece) { return from + ImVec2(along.x * piece / pieces, along.y * piece / pieces); };
    for (int piece = 0; piece < pieces; piece += 2)
        ImGui::GetWindowDrawList()->AddLine(at(piece), at(piece + 1), tint, thickness);
}

bool button(const char* label, float width) {
    const bool clicked = ImGui::Button(label, {width, 0});
    name_item(label);
    return clicked;
}

bool primary_button(const char* label, float width) {
    push_font(font(Font::strong));
    const bool clicked =
        tinted_button(label, width, colour::accent, IM_COL32(255, 172, 104, 255), IM_COL32(32, 16, 4, 255));
    ImGui::PopFont();
    return clicked;
}

std::optional<std::size_t> segments(std::span<const char* const> labels, std::optional<std::size_t> selected,
                                    float width) {
    float total = 0;
    for (const char* label : labels) total += width_of(label) + 2 * ImGui::GetStyle().FramePadding.x;
    const float extra = width > 0 ? (width - total) / float(labels.size()) : 0;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled(corner,
                                              corner + ImVec2(width > 0 ? width : total, ImGui::GetFrameHeight()),
                                              colour::inset, ImGui::GetStyle().FrameRounding);
    std::optional<std::size_t> clicked;
    ImGui::BeginGroup();
    for (std::size_t index = 0; index < labels.size(); ++index) {
        if (index) ImGui::SameLine(0, 0);
        const float own = width_of(labels[index]) + 2 * ImGui::GetStyle().FramePadding.x + extra;
        const ImU32 face = index == selected ? faded(IM_COL32_WHITE, 36) : 0;
        if (tinted_button(labels[index], own, face, face ? face : colour::inset, face ? colour::text : colour::muted))
            clicked = index;
    }
    ImGui::EndGroup();
    return clicked;
}

std::optional<std::size_t> drop_down(const char* label, std::span<const std::string> entries, std::size_t selected,
                                     std::string_view help) {
    std::optional<std::size_t> chosen;
    if (!ImGui::BeginCombo(field(label, help).c_str(), entries[selected].c_str())) {
        name_item(label);
        return chosen;
    }
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (ImGui::Selectable(entries[index].c_str(), index == selected)) chosen = index;
        name_item(entries[index]);
    }
    ImGui::EndCombo();
    return chosen;
}

void draw_visible_rows(std::size_t count, float row_height, const std::function<void(std::size_t)>& draw_row) {
    ImGuiListClipper clipper;
    clipper.Begin(int(count), row_height);
    while (clipper.Step())
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(std::size_t(row));
}

std::string field(const char* label, std::string_view help) {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(label, Font::body, colour::muted);
    tooltip(help);
    ImGui::SameLine(left + px(label_width));
    ImGui::SetNextItemWidth(-FLT_MIN);
    return std::string("##") + label;
}

std::map<std::string, Position>& named_items() {
    static std::map<std::string, Position> items;
    return items;
}

void name_item(const std::string& name) {
    const Position middle = 0.5 * from_imgui(ImGui::GetItemRectMin() + ImGui::GetItemRectMax());
    if (ImGui::IsRectVisible(to_imgui(middle), to_imgui(middle))) named_items()[name] = middle;
}

} // namespace kiln::viewer
