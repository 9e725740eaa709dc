#include "flame/io/archive.hpp"

#include "flame/limits.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <memory>

namespace kiln {
namespace {

bool is_zip(std::string_view bytes) { return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6"); }

/// The renders in a pack can be far larger than its flames, so they are not inflated.
bool names_a_render(std::string_view path) {
    const std::string lower = lower_case(path);
    return std::ranges::any_of(std::array{".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".exr", ".psd",
                                          ".mp4", ".mov", ".avi", ".webm"},
                               [&](const char* extension) { return lower.ends_with(extension); });
}

std::string_view path_of(archive_entry* entry) {
    const char* path = archive_entry_pathname_utf8(entry);
    if (!path) path = archive_entry_pathname(entry);
    return path ? path : "";
}

} // namespace

bool is_archive(std::string_view bytes) {
    constexpr std::size_t tar_mark = 257;
    const bool is_tar = bytes.size() > tar_mark && bytes.substr(tar_mark).starts_with("ustar") &&
                        bytes.substr(0, tar_mark).find('\0') != std::string_view::npos;
    return is_zip(bytes) || bytes.starts_with("\x1F\x8B") || is_tar;
}

std::vector<ArchivedFile> unpack(std::string_view bytes, const std::string& name) {
    const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(), archive_read_free);
    if (!reader) throw std::bad_alloc();
    const auto check = [&](auto result) {
        if (result >= 0 || result == ARCHIVE_WARN) return result;
        const char* cause = archive_error_string(reader.get());
        throw InputError({name}, "the archive cannot be read: {}", excerpt(cause ? cause : "it is damaged"));
    };
    if (is_zip(bytes)) {
        archive_read_support_format_zip(reader.get());
    } else {
        archive_read_support_filter_gzip(reader.get());
        archive_read_support_format_tar(reader.get());
        archive_read_support_format_raw(reader.get());
    }
    check(archive_read_open_memory(reader.get(), bytes.data(), bytes.size()));

    std::vector<ArchivedFile> files;
    std::size_t entries = 0, total = 0;
    for (archive_entry* entry = nullptr; check(archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
        if (++entries > limits::archive_files)
            throw InputError({name}, "the archive has more files than the limit of {}", limits::archive_files);
        const std::string_view path = path_of(entry);
        if (is_zip(bytes) && names_a_render(path)) continue;
        if (archive_entry_is_encrypted(entry) != 0)
            throw InputError({name}, "the archive needs a password: unpack it first");
        const bool is_alone = archive_format(reader.get()) == ARCHIVE_FORMAT_RAW;
        ArchivedFile& file = files.emplace_back(ArchivedFile{is_alone ? name : name + '/' + excerpt(path)});
        std::array<char, 1 << 16> block;
        while (const la_ssize_t count = archive_read_data(reader.get(), block.data(), block.size())) {
            // A wrong checksum is only a warning to libarchive.
            if (count < 0) check(ARCHIVE_FATAL);
            if ((total += count) > limits::inflated_bytes)
                throw InputError({name}, "the archive unpacks to more than the limit of {} MiB",
                                 limits::inflated_bytes >> 20);
            file.bytes.append(block.data(), count);
        }
    }
    return files;
}

} // namespace kiln
