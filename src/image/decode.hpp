#pragma once

#include "image/image.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace kiln {

inline constexpr std::string_view genome_keyword = "flam3_genome";

bool is_png(std::string_view bytes);
bool is_exr(std::string_view bytes);

/// `name` is for messages: these throw InputError for a damaged file.
Image decode_png(std::string_view bytes, const std::string& name = {});
std::optional<std::string> embedded_genome(std::string_view png, const std::string& name = {});
std::optional<std::string> exr_genome(std::string_view exr, const std::string& name = {});

/// The start, where Kiln puts the genome, of a PNG or EXR file of more than `limit` bytes. Nothing for other files.
std::optional<std::string> start_of_large_picture(const std::filesystem::path& path, std::size_t limit);

Image read_png(const std::filesystem::path& path);

} // namespace kiln
