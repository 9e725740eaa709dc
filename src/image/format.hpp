#pragma once
// Which pictures go into which files.

#include "image/image.hpp"

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace kiln {

enum class ImageFormat { png, jpeg, ppm, exr, bmp, tga };

/// A PNG's text chunk, a JPEG's comment "key: text" or an EXR's attribute. The other formats keep none.
struct Comment {
    std::string key, text;
};

struct ImageOptions {
    std::optional<ImageFormat> format; ///< By the file's name if unset.
    std::vector<Comment> comments;
    int jpeg_quality = 95; ///< From 1 to 100. Above 90, colour keeps its full resolution, which thin lines need.
    std::array<u8, 3> background{}; ///< Shows through a transparent picture in a format without alpha.
};

constexpr bool holds_genome(ImageFormat format) { return format == ImageFormat::png || format == ImageFormat::exr; }
constexpr bool holds_comments(ImageFormat format) { return holds_genome(format) || format == ImageFormat::jpeg; }
constexpr bool holds_alpha(ImageFormat format) { return holds_genome(format) || format == ImageFormat::tga; }
/// Whether the encoder keeps all the pixels until the last row.
constexpr bool needs_whole_picture(ImageFormat format) {
    return format == ImageFormat::bmp || format == ImageFormat::tga;
}

/// False in a build without stb_image_write.
bool writes_bmp_and_tga();

/// Whether the name ends in .png, .jpg, .jpeg, .ppm, .exr, .bmp or .tga.
bool names_picture(const std::filesystem::path& path);

/// Throws Error for any other name, except that a device such as /dev/stdout takes a PNG.
ImageFormat format_of(const std::filesystem::path& path);

/// The depth to develop for this file. Throws Error if its format does not have `bits` a channel.
Depth depth_for(const std::filesystem::path& path, std::optional<int> bits = {});

/// Throws Error unless the format holds such a picture.
void check_format(ImageFormat format, int width, int height, std::optional<Depth> depth = {});

/// Throws Error unless there are as many bytes as the size needs.
void check_pixels(const Image& image);

/// Throws Error if a comment is too long to be read back.
void check_comments(ImageFormat format, std::span<const Comment> comments);

} // namespace kiln
