#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace kiln {

struct WholePicture {
    int width = 0, height = 0;
    std::string bytes;
};

/// Reads a picture file. Returns nothing for a picture that is missing, cut short or unreadable, as one may be after a
/// crash or a full disk.
std::optional<WholePicture> whole_picture(const std::filesystem::path& path);

} // namespace kiln
