#pragma once

#include "apps/viewer/widgets/widgets.hpp"
#include "apps/viewer/window/texture.hpp"
#include "image/image.hpp"

#include <memory>

namespace kiln::viewer {

std::unique_ptr<Texture> texture_of(const Image& image);

/// At the corner of the last item. With no texture it is a blank, which tells of the error if there is one.
void draw_thumbnail(const Texture* texture, const std::string& error, ImVec2 size, bool chosen);

} // namespace kiln::viewer
