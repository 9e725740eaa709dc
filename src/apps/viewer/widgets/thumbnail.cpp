#include "apps/viewer/widgets/thumbnail.hpp"

namespace kiln::viewer {

std::unique_ptr<Texture> texture_of(const Image& image) {
    auto texture = std::make_unique<Texture>(image.width, image.height);
    texture->upload(image.rgba.data());
    return texture;
}

void draw_thumbnail(const Texture* texture, const std::string& error, ImVec2 size, bool chosen) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 corner = ImGui::GetItemRectMin(), end = corner + size;
    if (texture) {
        list.AddImageRounded(imgui_texture(texture->id()), corner, end, {0, 0}, {1, 1}, IM_COL32_WHITE, px(6));
    } else {
        list.AddRectFilled(corner, end, colour::inset, px(6));
        if (!error.empty()) {
            text_at(corner + px(10, 38), "Cannot be drawn", Font::small, colour::danger);
            tooltip(error);
        }
    }
    const ImU32 edge = chosen ? colour::accent : ImGui::IsItemHovered() ? colour::muted : colour::line;
    list.AddRect(corner, end, edge, px(6), 0, px(chosen ? 2 : 1));
}

} // namespace kiln::viewer
