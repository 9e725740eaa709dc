#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kiln {

/// Returns the bytes of a file or pipe. Throws InputError if it cannot be read or holds more than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Like read_file(), for standard input. `name` is what messages call it.
std::string read_stdin(const std::string& name, std::size_t limit);

/// Replaces the file in one step, so that a failure leaves it as it was. Links are followed and permissions kept.
/// Devices, pipes and /dev/stdout are written directly.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws the Error that write_file() would throw if the path cannot be written. It changes nothing on disk.
void check_writable(const std::filesystem::path& path);

/// Makes the folder, and those above it, unless it exists. Throws Error if that fails.
void make_folder(const std::filesystem::path& folder);

/// Turns any text into a short, visible, non-empty file name that means nothing special to a shell or a file system.
std::string safe_file_name(std::string_view text);

} // namespace kiln
