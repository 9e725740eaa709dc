// The column of thumbnails of a document's flames.

#include "apps/viewer/panels/ui.hpp"
#include "apps/viewer/widgets/thumbnail_tile.hpp"

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

constexpr float list_width = 180, tile_width = 148, picture_height = 92, row_height = 122, min_viewport_width = 200;

struct FlameList {
    std::map<std::size_t, ThumbnailTile> tiles; ///< The tiles in view, by their flame's index.
    u64 scrolled_to = 0;                        ///< The flame_id that was last scrolled into view.
};

void draw_flame_row(ViewerState& state, std::size_t index, ThumbnailTile& tile) {
    const Document& document = state.document();
    ImGui::PushID(int(index));
    if (ImGui::InvisibleButton("flame", px(tile_width, row_height))) state.select(index);
    ImGui::PopID();
    name_item(fmt::format("flame {}", index));

    const ImVec2 corner = ImGui::GetItemRectMin(), size = px(tile_width, picture_height);
    const bool selected = index == document.index(), is_editing = ImGui::IsAnyItemActive();
    tile.draw(state.thumbnails.get(document, index, {int(size.x), int(size.y)}, state.options.look, !is_editing), size,
              selected);
    if (document.modified(index))
        ImGui::GetWindowDrawList()->AddCircleFilled(corner + px(tile_width - 10, 10), px(4), colour::accent);
    text_at(corner + px(2, picture_height + 4), document.name(index), Font::small,
            selected ? colour::text : colour::muted, px(tile_width - 4));
}

void draw_flame_list(Ui& ui, const Rect& place) {
    ViewerState& state = ui.state;
    auto& list = ui.local<FlameList>();
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(12, 12));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
    begin_panel("flames", place);

    if (std::exchange(list.scrolled_to, state.spec().flame_id) != state.spec().flame_id) {
        const float top = float(state.document().index()) * px(row_height);
        const float min_scroll = top + px(row_height + 18) - float(place.height);
        ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), min_scroll), top));
    }

    auto previous = std::exchange(list.tiles, {});
    draw_visible_rows(state.document().size(), px(row_height), [&](std::size_t index) {
        draw_flame_row(state, index, list.tiles.try_emplace(index, std::move(previous[index])).first->second);
    });
    ImGui::End();
    ImGui::PopStyleVar(2);
}

float flame_list_width(Ui& ui) {
    const bool has_room = ui.viewport.width >= px(list_width + dock_gap + min_viewport_width);
    return ui.state.settings.show_flames && ui.state.document().size() > 1 && has_room ? px(list_width) : 0;
}

const AddPanel flame_list{Dock{Dock::Side::left, flame_list_width, draw_flame_list}};

} // namespace
} // namespace kiln::viewer
