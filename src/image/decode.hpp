#pragma once
// Reading pictures and their comments. `name` is what messages call the file. The functions throw InputError for a
// file that is damaged or past a limit.

#include "image/format.hpp"

#include <string_view>

namespace kiln {

bool is_png(std::string_view bytes);
bool is_jpeg(std::string_view bytes);
bool is_exr(std::string_view bytes);

Image decode_png(std::string_view bytes, const std::string& name = {});
Image decode_jpeg(std::string_view bytes, const std::string& name = {});
Image read_png(const std::filesystem::path& path);

/// Returns the bytes of the first Comment with that key in a PNG, JPEG or EXR, and nothing for other files. They may be
/// UTF-8 or Latin-1. A JPEG's comment is cut off at the end of its first segment.
std::optional<std::string> picture_comment(std::string_view file, std::string_view key, const std::string& name = {});

/// Reads the start of a PNG or EXR of more than `limit` bytes, where Kiln puts the flame. Returns nothing for others.
std::optional<std::string> start_of_large_picture(const std::filesystem::path& path, std::size_t limit);

} // namespace kiln
