#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kiln {

/// The bytes of a file or pipe. Throws InputError if it cannot be read or holds more than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Replaces the file in one step, so that a failure leaves it as it was. Links are followed and permissions kept.
/// Devices, pipes and /dev/stdout are written directly.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws what write_file would for a place that cannot be written, and changes nothing.
void check_writable(const std::filesystem::path& path);

/// `text` as one short, visible file name that no shell or common file system takes for anything else. Never empty.
std::string safe_file_name(std::string_view text);

} // namespace kiln
