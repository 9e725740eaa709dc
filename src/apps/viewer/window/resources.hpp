#pragma once

#include "util/embedded.hpp"
#include "util/error.hpp"

namespace kiln {

std::span<const EmbeddedFile> viewer_shaders();
std::span<const EmbeddedFile> viewer_fonts();

inline std::string_view embedded(std::span<const EmbeddedFile> files, std::string_view name) {
    for (const EmbeddedFile& file : files)
        if (file.name == name) return file.content;
    throw make_error("{} is not built into this program", name);
}

} // namespace kiln
