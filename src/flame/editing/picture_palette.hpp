#pragma once

#include "flame/gradient.hpp"
#include "image/image.hpp"

#include <filesystem>

namespace kiln::editing {

/// Reads a PNG or a JPEG. Throws InputError.
Image read_picture(const std::filesystem::path& path);

/// The picture's main colours, starting with the most vivid, and with similar colours next to each other. Transparent
/// pixels do not count. Throws Error if the whole picture is transparent.
std::vector<Stop> stops_from_picture(const Image& picture);

} // namespace kiln::editing
