#pragma once

#include "apps/viewer/rendering/thumbnails.hpp"
#include "apps/viewer/widgets/widgets.hpp"
#include "apps/viewer/window/texture.hpp"

namespace kiln::viewer {

/// A thumbnail and its texture.
struct ThumbnailTile {
    std::shared_ptr<const Thumbnail> thumbnail;
    std::unique_ptr<Texture> texture; ///< Null until the thumbnail is ready, and if it has an error.

    /// Draws `latest`, which may be null, at the corner of the last item. It is uploaded only if it is new.
    void draw(const std::shared_ptr<const Thumbnail>& latest, ImVec2 size, bool selected = false) {
        if (latest != thumbnail) *this = {latest};
        if (!texture && latest && latest->error.empty())
            texture = std::make_unique<Texture>(latest->image.width, latest->image.height, latest->image.rgba.data());
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const ImVec2 corner = ImGui::GetItemRectMin(), end = corner + size;
        if (texture)
            list.AddImageRounded(imgui_texture(texture->id()), corner, end, {0, 0}, {1, 1}, IM_COL32_WHITE, px(6));
        else
            list.AddRectFilled(corner, end, colour::inset, px(6));
        if (thumbnail && !texture) {
            text_at(corner + px(10, 38), "Cannot be drawn", Font::small, colour::danger);
            tooltip(thumbnail->error);
        }
        const ImU32 edge = selected ? colour::accent : ImGui::IsItemHovered() ? colour::muted : colour::line;
        list.AddRect(corner, end, edge, px(6), 0, px(selected ? 2 : 1));
    }
};

} // namespace kiln::viewer
