#pragma once

#include "image/image.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace kiln {

/// Throws unless the name ends in .png, .jpg or .jpeg, the format holds a picture of this size, and the place can be
/// written. A device such as /dev/stdout takes a PNG.
void check_image_path(const std::filesystem::path& path, int width = 1, int height = 1);

/// Writes the format that the name asks for. An existing file survives a failure.
void write_image(const std::filesystem::path& path, const Image& image, std::string_view genome = {});

/// The genome, unless empty, goes into the text chunk flam3_genome.
std::string encode_png(const Image& image, std::string_view genome = {});

/// JPEG has no alpha, so the picture is laid over black.
std::string encode_jpeg(const Image& image);

} // namespace kiln
