// The columns of thumbnails of the document's flames and of a second pack's, and dragging flames within and between
// them.

#include "apps/viewer/document/pack_edits.hpp"
#include "apps/viewer/panels/panels.hpp"
#include "apps/viewer/widgets/edit_widgets.hpp"
#include "apps/viewer/widgets/thumbnail_tile.hpp"

#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace kiln::viewer {
namespace {

constexpr float list_width = 180, tile_width = 148, picture_height = 92, row_height = 122, min_viewport_width = 200;
/// A drag within this many points of a list's end scrolls it, at this many points a second.
constexpr float drag_scroll_margin = 28, drag_scroll_speed = 900;

struct FlameList {
    std::map<FlameId, ThumbnailTile> tiles; ///< The tiles in view.
    FlameId scrolled_to = 0;                ///< The selected flame that was last scrolled into view.
    std::string search, title;              ///< The search is cleared when the pack's title changes.
    bool wants_keyboard = false;
};

struct FlameLists {
    FlameList first, second;
    DocumentController* dragged_from = nullptr; ///< The pack whose marked flames are being dragged, if any.
};

bool is_second(const Ui& ui, const DocumentController& pack) { return &pack == &ui.state.second_pack; }

/// The prefix that tells the second list's named items from the first's.
std::string item_prefix(const Ui& ui, const DocumentController& pack) { return is_second(ui, pack) ? "second " : ""; }

bool is_marked(const Document& document, std::size_t index) {
    return std::ranges::binary_search(document.marked(), index);
}

/// Ctrl adds or removes one flame, and Shift marks all that are listed from the selected flame to this one.
void click_flame(Ui& ui, DocumentController& pack, std::size_t index, const std::vector<std::size_t>& listed) {
    Document& document = pack.document();
    std::vector<std::size_t> marked = document.marked();
    if (ImGui::GetIO().KeyShift) {
        const std::size_t first = std::min(index, document.index()), last = std::max(index, document.index());
        document.mark({std::ranges::lower_bound(listed, first), std::ranges::upper_bound(listed, last)});
    } else if (ImGui::GetIO().KeyCtrl) {
        if (std::erase(marked, index) == 0) marked.push_back(index);
        document.mark(marked);
    } else if (is_second(ui, pack)) {
        ui.state.with_pack(pack, [&](Document& second) { second.select(index); });
    } else {
        ui.state.select(index);
    }
}

/// Returns whether the flame's menu has been asked for.
bool draw_flame_row(Ui& ui, DocumentController& pack, std::size_t index, const std::vector<std::size_t>& listed,
                    ThumbnailTile& tile) {
    ViewerState& state = ui.state;
    Document& document = pack.document();
    DocumentController*& dragged_from = ui.local<FlameLists>().dragged_from;
    ImGui::PushID(int(index));
    const bool clicked = ImGui::InvisibleButton("flame", px(tile_width, row_height)) && !dragged_from;
    ImGui::PopID();
    name_item(fmt::format("{}flame {}", item_prefix(ui, pack), index));

    const bool starts_drag = !dragged_from && ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    const bool wants_menu = ImGui::IsItemClicked(ImGuiMouseButton_Right);
    if (clicked || starts_drag || wants_menu) state.second_is_active = is_second(ui, pack);
    if (clicked) click_flame(ui, pack, index, listed);
    if ((starts_drag || wants_menu) && !is_marked(document, index)) document.mark({index});
    if (starts_drag) dragged_from = &pack;

    const ImVec2 corner = ImGui::GetItemRectMin(), size = px(tile_width, picture_height);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool marked = is_marked(document, index), is_editing = ImGui::IsAnyItemActive();
    if (marked)
        list.AddRectFilled(corner, corner + px(tile_width, row_height - 7),
                           &pack == &state.active_pack() ? faded(colour::accent, 70) : colour::line, px(6));
    tile.draw(state.thumbnails.get(document, index, {int(size.x), int(size.y)}, state.options.look, !is_editing), size,
              index == document.index() && !is_second(ui, pack));
    if (document.modified(index)) list.AddCircleFilled(corner + px(tile_width - 10, 10), px(4), colour::accent);
    text_at(corner + px(6, picture_height + 3), document.name(index), Font::small,
            marked ? colour::text : colour::muted, px(tile_width - 12));
    return wants_menu;
}

/// Shows where dragged flames would go in the present list, whose first row is at `top`, and drops them there.
void take_drop(Ui& ui, DocumentController& pack, const std::vector<std::size_t>& listed, ImVec2 top) {
    DocumentController* from = ui.local<FlameLists>().dragged_from;
    const ImVec2 corner = ImGui::GetWindowPos(), end = corner + ImGui::GetWindowSize(), pointer = ImGui::GetMousePos();
    if (!from || !ImGui::IsMouseHoveringRect(corner, end, false)) return;
    const auto row =
        std::size_t(std::clamp(std::round((pointer.y - top.y) / px(row_height)), 0.0F, float(listed.size())));
    const float line = std::max(top.y + float(row) * px(row_height) - px(5), corner.y);
    ImGui::GetWindowDrawList()->AddRectFilled({top.x, line}, {top.x + px(tile_width), line + px(3)}, colour::accent);

    const int direction =
        int(pointer.y > end.y - px(drag_scroll_margin)) - int(pointer.y < corner.y + px(drag_scroll_margin));
    if (direction != 0) {
        const float seconds = std::min(ImGui::GetIO().DeltaTime, 0.05F);
        ImGui::SetScrollY(ImGui::GetScrollY() + float(direction) * px(drag_scroll_speed) * seconds);
        Window::wake();
    }
    if (!ImGui::IsMouseReleased(ImGuiMouseButton_Left)) return;

    const std::size_t place = row < listed.size() ? listed[row] : pack.document().size();
    ui.state.second_is_active = is_second(ui, pack);
    ui.state.with_pack(pack, [&](Document& document) {
        if (from == &pack)
            move_flames(document, place);
        else
            insert_flames(document, "Add flames", place, from->document().marked_flames());
    });
}

void follow_drag(Ui& ui) {
    DocumentController*& from = ui.local<FlameLists>().dragged_from;
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsMouseReleased(ImGuiMouseButton_Left)) from = nullptr;
    if (!from) return;
    const std::vector<std::size_t>& marked = from->document().marked();
    ImGui::BeginTooltip();
    text(marked.size() == 1 ? from->document().name(marked[0]) : fmt::format("{} flames", marked.size()));
    ImGui::EndTooltip();
}

/// Returns whether the pack's menu has been asked for.
bool draw_list_header(Ui& ui, DocumentController& pack, FlameList& list) {
    const Document& document = pack.document();
    const std::string prefix = item_prefix(ui, pack);
    const float width = ImGui::GetContentRegionAvail().x, button_left = ImGui::GetCursorPosX() + width - px(22);
    if (ui.state.has_second_pack()) {
        const bool offers_save = is_second(ui, pack) && document.modified() && document.saves_in_place();
        const float room = width - px(offers_save ? 76 : is_second(ui, pack) ? 24 : 0);
        text_at(ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetStyle().FramePadding.y), document.title(),
                Font::strong, colour::text, room);
        ImGui::Dummy({room, ImGui::GetFrameHeight()});
        tooltip(document.path().string());
        if (offers_save) {
            ImGui::SameLine(0, 0);
            if (ImGui::Button("Save", {px(52), 0})) pack.save();
            name_item("Save the second pack");
        }
        if (is_second(ui, pack)) {
            ImGui::SameLine(button_left);
            if (quiet_button("×", "Closes this pack.")) pack.open_document(Document::examples());
            name_item("Close the second pack");
        }
    }
    if (std::exchange(list.title, document.title()) != document.title()) list.search.clear();
    if (std::exchange(list.wants_keyboard, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(width - px(26));
    const std::string hint = fmt::format("Search ({})", document.size());
    if (ImGui::InputTextWithHint("##search", hint.c_str(), &list.search)) list.scrolled_to = 0;
    name_item(prefix + "search");
    ImGui::SameLine(button_left);
    if (!quiet_button("…", "Add, duplicate, rename, delete and export flames.")) return false;
    ui.state.second_is_active = is_second(ui, pack);
    return true;
}

void scroll_to_selected(const Document& document, FlameList& list, const std::vector<std::size_t>& listed) {
    const FlameId selected = document.at(document.index()).id;
    if (std::exchange(list.scrolled_to, selected) == selected) return;
    const auto found = std::ranges::find(listed, document.index());
    const float top = found == listed.end() ? 0 : float(found - listed.begin()) * px(row_height);
    ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), top + px(row_height) - ImGui::GetWindowHeight()), top));
}

void draw_flame_list(Ui& ui, DocumentController& pack, FlameList& list, const Rect& place) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(12, 10));
    begin_panel((item_prefix(ui, pack) + "flames").c_str(), place, no_scrolling);
    ImGui::PopStyleVar();
    bool wants_menu = draw_list_header(ui, pack, list);
    const std::vector<std::size_t> listed = find_flames_named(pack.document(), list.search);

    ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, px(28));
    ImGui::BeginChild("tiles", {ImGui::GetContentRegionAvail().x + px(9), 0}, false, tab_key_flags());
    ImGui::PopStyleVar();
    if (listed.empty()) paragraph("No flame has such a name.");
    scroll_to_selected(pack.document(), list, listed);
    const ImVec2 top = ImGui::GetCursorScreenPos();
    auto previous = std::exchange(list.tiles, {});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
    draw_visible_rows(listed.size(), px(row_height), [&](std::size_t row) {
        const FlameId id = pack.document().at(listed[row]).id;
        ThumbnailTile& tile = list.tiles.try_emplace(id, std::move(previous[id])).first->second;
        wants_menu |= draw_flame_row(ui, pack, listed[row], listed, tile);
    });
    ImGui::PopStyleVar();
    take_drop(ui, pack, listed, top);
    ImGui::EndChild();

    if (wants_menu) ImGui::OpenPopup("pack menu");
    if (ImGui::BeginPopup("pack menu")) {
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(12, 9));
        draw_pack_menu(ui);
        end_menu();
    }
    ImGui::End();
}

float lists_width(const ViewerState& state) {
    return state.has_second_pack() ? 2 * px(list_width) + px(dock_gap) : px(list_width);
}

void draw_flame_lists(Ui& ui, const Rect& place) {
    auto& lists = ui.local<FlameLists>();
    follow_drag(ui);
    const double width = px(list_width);
    if (ui.state.has_second_pack())
        draw_flame_list(ui, ui.state.second_pack, lists.second, {place.left, place.top, width, place.height});
    draw_flame_list(ui, ui.state.documents, lists.first, {place.right() - width, place.top, width, place.height});
}

float flame_lists_thickness(Ui& ui) {
    const ViewerState& state = ui.state;
    const bool has_room = ui.viewport.width >= lists_width(state) + px(dock_gap + min_viewport_width);
    const bool is_needed = state.document().size() > 1 || state.has_second_pack();
    return state.settings.show_flames && is_needed && has_room ? lists_width(state) : 0;
}

const AddPanel flame_lists{Dock{Dock::Side::left, flame_lists_thickness, draw_flame_lists}};

/// Whether the window is too narrow for the sidebar and this many lists.
bool sidebar_hides_lists(const Ui& ui, int lists) {
    const float needed = px(sidebar_width + min_viewport_width + 3 * dock_gap + float(lists) * (list_width + dock_gap));
    return ui.state.settings.show_sidebar && ImGui::GetIO().DisplaySize.x < needed;
}

} // namespace

void show_flame_lists(Ui& ui, int lists) {
    ui.state.settings.show_flames = true;
    ui.picture_only = false;
    if (sidebar_hides_lists(ui, lists)) ui.state.settings.show_sidebar = false;
}

void toggle_flame_lists(Ui& ui) {
    const int lists = ui.state.has_second_pack() ? 2 : 1;
    if (ui.state.settings.show_flames && !sidebar_hides_lists(ui, lists))
        ui.state.settings.show_flames = false;
    else
        show_flame_lists(ui, lists);
}

void start_flame_search(Ui& ui) {
    auto& lists = ui.local<FlameLists>();
    show_flame_lists(ui, ui.state.has_second_pack() ? 2 : 1);
    (is_second(ui, ui.state.active_pack()) ? lists.second : lists.first).wants_keyboard = true;
}

void mark_listed_flames(Ui& ui) {
    const auto& lists = ui.local<FlameLists>();
    DocumentController& pack = ui.state.active_pack();
    pack.document().mark(find_flames_named(pack.document(), (is_second(ui, pack) ? lists.second : lists.first).search));
}

} // namespace kiln::viewer
