#include "util/platform/files.hpp"

#include "util/error.hpp"
#include "util/platform/open_file.hpp"
#include "util/platform/output_file.hpp"
#include "util/text.hpp"

#include <unistd.h>

#include <array>

namespace kiln {
namespace {

namespace fs = std::filesystem;

bool is_windows_device(std::string_view name) {
    const std::string stem = lower_case(name.substr(0, name.find('.')));
    const bool port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] <= '9';
    return port || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
}

/// `source` is a path or a descriptor for OpenFile, and `name` is what messages call it.
std::string read_all(const auto& source, std::size_t limit, const std::string& name) try {
    const OpenFile file(source);
    const auto check_size = [&](std::size_t size) {
        if (size > limit) throw InputError({name}, "the file is larger than the limit of {} MiB", limit >> 20);
        return size;
    };
    std::string bytes;
    bytes.reserve(check_size(file.size().value_or(0)));
    std::array<char, 1 << 16> block;
    while (const ssize_t count =
               checked_call(TEMP_FAILURE_RETRY(::read(file.descriptor(), block.data(), block.size())))) {
        check_size(bytes.size() + count);
        bytes.append(block.data(), count);
    }
    return bytes;
} catch (const std::system_error& error) {
    throw InputError({name}, "cannot read the file: {}", error.code().message());
}

} // namespace

std::string read_file(const fs::path& path, std::size_t limit) { return read_all(path, limit, path); }

std::string read_stdin(const std::string& name, std::size_t limit) {
    // Opening /dev/stdin would fail when the parent process passes a socket.
    return read_all(OpenFile::duplicate(STDIN_FILENO), limit, name);
}

void write_file(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.append(bytes);
    file.commit();
}

void make_folder(const fs::path& folder) {
    std::error_code failure;
    fs::create_directories(folder, failure);
    if (failure) throw make_error("cannot make the folder {}: {}", folder.string(), failure.message());
}

std::string safe_file_name(std::string_view text) {
    std::string name;
    std::string visible = printable(text);
    constexpr std::string_view replacement = "\uFFFD";
    for (std::size_t at = 0; (at = visible.find(replacement, at)) != std::string::npos;)
        visible.replace(at, replacement.size(), replacement.size(), '_');
    for (const char c : visible) {
        const bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80);
        if (letter || (c >= '0' && c <= '9') || c == '-' || c == '.')
            name += c;
        else if (!name.ends_with('_'))
            name += '_';
    }
    constexpr std::string_view edges = "._-";
    name = std::string(trimmed(truncated(trimmed(name, edges), 120), edges));
    if (name.empty()) return "unnamed";
    return is_windows_device(name) ? '_' + name : name;
}

} // namespace kiln
