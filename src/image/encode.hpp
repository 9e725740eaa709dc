#pragma once

#include "image/format.hpp"

#include <span>
#include <string_view>

namespace kiln {

/// Throws unless the name gives a format, the format holds a picture of this size, and the place can be written.
void check_image_path(const std::filesystem::path& path, int width = 1, int height = 1);

/// Writes a picture of any size, in a format that holds its depth. An existing file survives a failure.
/// PNG and EXR keep the genome, as flam3_genome. Formats without alpha get the picture over the background.
void write_image(const std::filesystem::path& path, const Image& image, std::string_view genome = {},
                 const ImageOptions& options = {});

/// The bytes that write_image() would put in the file.
std::string encode_png(const Image& image, std::string_view genome = {}, std::span<const Comment> comments = {});
std::string encode_jpeg(const Image& image, const ImageOptions& options = {});

} // namespace kiln
