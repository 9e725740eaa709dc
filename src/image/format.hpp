#pragma once
// The picture formats, and what each can hold.

#include "image/image.hpp"

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace kiln {

enum class ImageFormat { png, jpeg, ppm, exr, bmp, tga };

/// The key of the Comment that holds a picture's flame, as flam3 names it.
inline constexpr std::string_view genome_keyword = "flam3_genome";

/// The limit on the inflated size of one text chunk of a PNG.
inline constexpr std::size_t max_png_text_bytes = 64 << 20;

/// A PNG's text chunk, a JPEG's comment "key: text" or an EXR's attribute. The other formats keep none.
struct Comment {
    std::string key, text;
};

struct ImageOptions {
    std::optional<ImageFormat> format; ///< If unset, the file's name decides.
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

/// Whether this build has stb_image_write, which writes BMP and TGA.
bool writes_bmp_and_tga();

/// Whether the name ends in .png, .jpg, .jpeg, .ppm, .exr, .bmp or .tga.
bool names_picture(const std::filesystem::path& path);

/// Returns the format that the name's ending stands for, or PNG for a device such as /dev/stdout. Otherwise it throws.
ImageFormat format_of(const std::filesystem::path& path);

/// Returns the depth to tone-map to for this file. Throws Error if its format does not have `bits` a channel.
Depth depth_for(const std::filesystem::path& path, std::optional<int> bits = {});

/// Throws Error unless the format holds such a picture.
void check_format(ImageFormat format, int width, int height, std::optional<Depth> depth = {});

/// Throws Error unless the image has as many bytes as its size needs.
void check_pixels(const Image& image);

/// Throws Error if a comment is too long to be read back.
void check_comments(ImageFormat format, std::span<const Comment> comments);

} // namespace kiln
