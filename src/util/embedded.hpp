#pragma once

#include <span>
#include <string_view>

namespace kiln {

/// A file built into the program by kiln_embed (cmake/Embed.cmake). Both views are followed by a zero byte.
struct EmbeddedFile {
    std::string_view name;
    std::string_view content;
};

} // namespace kiln
