#pragma once

#include "flame/gradient.hpp"
#include "image/image.hpp"

#include <filesystem>

namespace kiln::editing {

/// A PNG or a JPEG. Throws InputError.
Image read_picture(const std::filesystem::path& path);

/// The picture's main colours, each next to those most like it, from the most vivid on. Transparent parts do not count.
/// Throws Error if there are no others.
std::vector<Stop> stops_from_picture(const Image& picture);

} // namespace kiln::editing
