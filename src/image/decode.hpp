#pragma once

#include "image/image.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace kiln {

inline constexpr std::string_view genome_keyword = "flam3_genome";

/// The limit on the inflated text of a PNG. Only the chunk that is asked for is ever inflated.
inline constexpr std::size_t max_png_text_bytes = 64 << 20;
inline constexpr u64 max_decoded_pixels = 1 << 28;

bool is_png(std::string_view bytes);
bool is_jpeg(std::string_view bytes);
bool is_exr(std::string_view bytes);

// Each function below takes a `name` for messages, and throws InputError for a damaged file or one past a limit.

Image decode_png(std::string_view bytes, const std::string& name = {});
Image decode_jpeg(std::string_view bytes, const std::string& name = {});
void check_decoded_size(u64 width, u64 height, const std::string& name);

/// The bytes of the first text chunk with that keyword. Programs put UTF-8 as well as Latin-1 into tEXt and zTXt.
std::optional<std::string> png_comment(std::string_view png, std::string_view key, const std::string& name = {});
/// The text of the comment "key: text", up to the end of its first segment.
std::optional<std::string> jpeg_comment(std::string_view jpeg, std::string_view key, const std::string& name = {});
std::optional<std::string> exr_attribute(std::string_view exr, std::string_view key, const std::string& name = {});
/// Whichever of those three suits the file; nothing for a file of another kind.
std::optional<std::string> picture_comment(std::string_view file, std::string_view key, const std::string& name = {});

inline std::optional<std::string> embedded_genome(std::string_view png, const std::string& name = {}) {
    return png_comment(png, genome_keyword, name);
}
inline std::optional<std::string> exr_genome(std::string_view exr, const std::string& name = {}) {
    return exr_attribute(exr, genome_keyword, name);
}

/// The start, where Kiln puts the genome, of a PNG or EXR file of more than `limit` bytes. Nothing for other files.
std::optional<std::string> start_of_large_picture(const std::filesystem::path& path, std::size_t limit);

Image read_png(const std::filesystem::path& path);

} // namespace kiln
