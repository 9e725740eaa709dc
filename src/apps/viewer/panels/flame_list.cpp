#include "apps/viewer/panels/ui.hpp"
#include "apps/viewer/widgets/thumbnail.hpp"

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

constexpr float tile_width = 148, picture_height = 92, row_height = 122;

struct FlameList {
    struct Tile {
        std::shared_ptr<const Thumbnail> thumbnail;
        std::unique_ptr<Texture> texture;
    };
    std::map<std::size_t, Tile> tiles; ///< Those in view.
    u64 scrolled_to = 0;               ///< The subject that was last brought into view.
};

FlameList::Tile tile_for(Ui& ui, std::size_t index) {
    ViewerState& state = ui.state;
    FlameList::Tile tile = std::move(ui.local<FlameList>().tiles[index]);
    auto thumbnail = state.thumbnails.get(state.document(), index, int(px(tile_width)), int(px(picture_height)),
                                          !ImGui::IsAnyItemActive());
    if (thumbnail == tile.thumbnail) return tile;
    tile = {std::move(thumbnail)};
    if (tile.thumbnail && tile.thumbnail->error.empty()) tile.texture = texture_of(tile.thumbnail->image);
    return tile;
}

/// Returns whether it was clicked.
bool draw_tile(const Document& document, std::size_t index, const FlameList::Tile& tile) {
    ImGui::PushID(int(index));
    const bool clicked = ImGui::InvisibleButton("flame", px(tile_width, row_height));
    ImGui::PopID();
    name_item(fmt::format("flame {}", index));

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetItemRectMin();
    const bool chosen = index == document.index();
    draw_thumbnail(tile.texture.get(), tile.thumbnail ? tile.thumbnail->error : "", px(tile_width, picture_height),
                   chosen);
    if (document.modified(index)) list.AddCircleFilled(corner + px(tile_width - 10, 10), px(4), colour::accent);
    text_at(corner + px(2, picture_height + 4), document.name(index), Font::small,
            chosen ? colour::text : colour::muted, px(tile_width - 4));
    return clicked;
}

} // namespace

void draw_flame_list(Ui& ui, const Rect& place) {
    ViewerState& state = ui.state;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(12, 12));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
    begin_panel("flames", place);

    if (std::exchange(ui.local<FlameList>().scrolled_to, state.spec().flame_id) != state.spec().flame_id) {
        const float top = float(state.document().index()) * px(row_height);
        const float minimum = top + px(row_height + 18) - float(place.height);
        ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), minimum), top));
    }

    std::map<std::size_t, FlameList::Tile> in_view;
    ImGuiListClipper clipper;
    clipper.Begin(int(state.document().size()), px(row_height));
    while (clipper.Step()) {
        for (auto index = std::size_t(clipper.DisplayStart); index < std::size_t(clipper.DisplayEnd); ++index) {
            in_view[index] = tile_for(ui, index);
            if (draw_tile(state.document(), index, in_view[index])) state.select(index);
        }
    }
    ui.local<FlameList>().tiles = std::move(in_view);
    ImGui::End();
    ImGui::PopStyleVar(2);
}

} // namespace kiln::viewer
