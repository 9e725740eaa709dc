#pragma once
// Which pictures go into which files.

#include "image/image.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace kiln {

enum class ImageFormat { png, jpeg, ppm, exr };

/// A PNG's text chunk, a JPEG's comment "key: text" or an EXR's attribute. PPM keeps none.
struct Comment {
    std::string key, text;
};

struct ImageOptions {
    std::optional<ImageFormat> format; ///< By the file's name if unset.
    std::vector<Comment> comments;
    int jpeg_quality = 95; ///< From 1 to 100. Above 90, colour keeps its full resolution, which thin lines need.
};

/// Whether the name ends in .png, .jpg, .jpeg, .ppm or .exr.
bool names_picture(const std::filesystem::path& path);

/// Throws Error for any other name, except that a device such as /dev/stdout takes a PNG.
ImageFormat format_of(const std::filesystem::path& path);

/// The depth to develop for this file. Throws Error if its format does not have `bits` a channel.
Depth depth_for(const std::filesystem::path& path, std::optional<int> bits = {});

/// Throws Error unless the format holds such a picture.
void check_format(ImageFormat format, int width, int height, std::optional<Depth> depth = {});

/// Throws Error unless there are as many bytes as the size needs.
void check_pixels(const Image& image);

/// stb_image_write counts bytes in an int.
inline constexpr i64 most_pixels_at_once = 500'000'000;

} // namespace kiln
