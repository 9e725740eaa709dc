#include "apps/viewer/panels/editing_panels.hpp"
#include "flame/editing/xforms.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

constexpr float header_width = 30, header_height = 24, min_cell_width = 38, max_cell_width = 72, cell_height = 30;

void draw_cell(ViewerState& state, const Layer& layer, std::size_t from, std::size_t to, float width) {
    double factor = editing::xaos(layer, from, to);
    const bool is_selected = from == state.editor().selected() || to == state.editor().selected();
    const ImU32 plain = faded(IM_COL32_WHITE, is_selected ? 30 : 14);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, factor == 0   ? faded(IM_COL32_BLACK, 110)
                                            : factor == 1 ? plain
                                                          : faded(colour::accent, 84));
    ImGui::PushStyleColor(ImGuiCol_Text, factor == 0 ? colour::faint : colour::text);
    ImGui::SetNextItemWidth(width);
    bool changed = number(fmt::format("xaos {} to {}", from + 1, to + 1), factor, 0.01, 0, "%.3g");
    ImGui::PopStyleColor(2);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        factor = factor == 0 ? 1 : 0;
        changed = true;
    }
    if (changed)
        state.edit_layer(fmt::format("Xaos from {} to {}", from + 1, to + 1),
                         [&](Layer& edited) { editing::set_xaos(edited, from, to, factor); });
}

/// Draws only the cells that are in view, because there may be millions.
void draw_matrix(ViewerState& state, const Layer& layer) {
    const std::size_t count = layer.xforms.size();
    const ImVec2 header = px(header_width, header_height), corner = ImGui::GetCursorScreenPos();
    const float room = ImGui::GetContentRegionAvail().x - header.x;
    const ImVec2 cell{std::clamp(std::floor(room / float(count)), px(min_cell_width), px(max_cell_width)),
                      px(cell_height)};
    const ImVec2 whole{cell.x * float(count), cell.y * float(count)};
    const float bar = whole.x > room ? ImGui::GetStyle().ScrollbarSize : 0;
    const float height = std::min(whole.y + bar, std::max(ImGui::GetContentRegionAvail().y - px(230), px(120)));

    ImGui::SetCursorScreenPos(corner + header);
    ImGui::SetNextWindowContentSize(whole);
    ImGui::BeginChild("matrix", {room, height}, false, ImGuiWindowFlags_HorizontalScrollbar | tab_key_flags());
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(2, 6));
    const ImVec2 scroll{ImGui::GetScrollX(), ImGui::GetScrollY()};
    const auto in_view = [&](float start, float length, float step) {
        return std::pair(std::size_t(start / step), std::min(std::size_t((start + length) / step) + 1, count));
    };
    const auto [left, right] = in_view(scroll.x, room, cell.x);
    const auto [top, bottom] = in_view(scroll.y, height, cell.y);
    for (std::size_t from = top; from < bottom; ++from) {
        for (std::size_t to = left; to < right; ++to) {
            ImGui::SetCursorPos({cell.x * float(to), cell.y * float(from)});
            draw_cell(state, layer, from, to, cell.x - px(2));
        }
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();

    const auto label = [&](std::size_t xform, ImVec2 middle) {
        const std::string words = label_of_xform(layer, xform);
        const ImVec2 at = corner + header + middle - ImVec2(std::round(width_of(words, Font::strong) / 2), px(9));
        if (middle.y < height) text_at(at, words, Font::strong, colour_of_xform(layer, xform));
    };
    for (std::size_t to = left; to < right; ++to)
        if (const float x = cell.x * (float(to) + 0.5F) - scroll.x; x > 0) label(to, {std::round(x), -header.y / 2});
    for (std::size_t from = top; from < bottom; ++from)
        if (const float y = cell.y * (float(from) + 0.5F) - scroll.y; y > 0)
            label(from, {-header.x / 2, std::round(y)});
}

void draw_shortcuts(ViewerState& state) {
    const std::size_t selected = state.editor().selected(), count = state.layer().xforms.size();
    for (const bool is_row : {true, false}) {
        ImGui::PushID(is_row);
        field(fmt::format("{} xform {}", is_row ? "From" : "To", label_of_xform(state.layer(), selected)).c_str());
        if (const auto clicked = button_row({{"All 1", "", selected < count}, {"All 0", "", selected < count}})) {
            state.edit_layer("Set xaos", [&](Layer& layer) {
                for (std::size_t other = 0; other < count; ++other)
                    editing::set_xaos(layer, is_row ? selected : other, is_row ? other : selected,
                                      *clicked == 0 ? 1 : 0);
            });
        }
        ImGui::PopID();
    }
    if (button("Clear all xaos", -FLT_MIN))
        state.edit_layer("Clear xaos", [](Layer& layer) {
            for (Xform& xform : layer.xforms) xform.xaos.clear();
        });
}

void warn_of_dead_end(const Layer& layer) {
    const std::vector<Xform>& xforms = layer.xforms;
    for (std::size_t from = 0; from < xforms.size(); ++from) {
        std::size_t to = 0;
        while (to < xforms.size() && xforms[to].weight * editing::xaos(layer, from, to) == 0) ++to;
        if (to < xforms.size()) continue;
        return paragraph(
            fmt::format("Nothing may follow xform {}. Kiln goes on to xform 1, but flam3 refuses such a flame.",
                        from + 1),
            Font::small, colour::warning);
    }
}

void draw_xaos_panel(Ui& ui) {
    draw_xform_buttons(ui.state);
    // An edit replaces the flame, so this one is held until the panel is drawn.
    const auto flame = ui.state.document().flame();
    const Layer& layer = ui.state.layer();
    heading("From each row to each column");
    draw_matrix(ui.state, layer);
    paragraph("After a row's xform has run, its numbers multiply the weights of those that may come next. Drag or type "
              "one; a right click sets it to 0 or 1.");
    ImGui::Spacing();
    draw_shortcuts(ui.state);
    warn_of_dead_end(layer);
}

const AddPanel xaos_tab{SidebarTab{"Xaos", 0, 1, draw_xaos_panel}};

} // namespace
} // namespace kiln::viewer
