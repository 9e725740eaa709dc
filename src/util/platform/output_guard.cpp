#include "util/platform/output_guard.hpp"

#include "util/platform/files.hpp"
#include "util/platform/output_file.hpp"
#include "util/text.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

std::string start_of(const fs::path& file) {
    std::string start(4096, '\0');
    std::ifstream stream(file, std::ios::binary);
    start.resize(stream.read(start.data(), std::ssize(start)).gcount());
    return start;
}

/// Tells a file's kind from its contents, or from its name if the contents are unknown, as in a damaged picture.
FileKind kind_of(const fs::path& file) {
    std::string start = start_of(file);
    const auto starts_with_any = [&](std::initializer_list<std::string_view> marks) {
        return std::ranges::any_of(marks, [&](std::string_view mark) { return start.starts_with(mark); });
    };
    const auto has = [&](std::string_view text) { return start.find(text) != std::string::npos; };
    if (start.starts_with("\x89KILN")) return FileKind::checkpoint;
    if (starts_with_any({"\x89PNG", "\xFF\xD8\xFF", "\x76\x2F\x31\x01", "P6\n"})) return FileKind::picture;
    if (start.starts_with("\x1A\x45\xDF\xA3") || start.find("ftyp") == 4) return FileKind::video;
    if (start.starts_with("GIF8") || (start.starts_with("RIFF") && start.find("WEBP") == 8)) return FileKind::video;
    if (starts_with_any({"PK\3\4", "\x1F\x8B"})) return FileKind::other;
    if ((start.starts_with('{') && has("\"device\"")) || (start.starts_with("<!DOCTYPE html>") && has("<title>Kiln")))
        return FileKind::report;
    // Without its zero bytes, a tag in UTF-16 reads as it does in ASCII.
    std::erase(start, '\0');
    start = lower_case(start);
    if (has("<flame") || has("<jwf-flame")) return FileKind::flames;

    const std::string ending = lower_case(file.extension().native());
    const auto ends_in_any = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::count(endings, ending) > 0;
    };
    if (ends_in_any({".png", ".jpg", ".jpeg", ".ppm", ".exr", ".bmp", ".tga"})) return FileKind::picture;
    if (ends_in_any({".mp4", ".mov", ".mkv", ".webm", ".gif", ".webp"})) return FileKind::video;
    return ends_in_any({".flame", ".flam3"}) ? FileKind::flames : FileKind::other;
}

/// Returns a key that is equal for all paths to one file or one stream; a file's key is its real path. The key is empty
/// for a terminal or /dev/null, which any number of outputs may share.
fs::path identity_of(const fs::path& path) {
    if (const auto file = file_to_replace(path)) return *file;
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0 || S_ISCHR(status.st_mode)) return {};
    return fmt::format("stream {} {}", status.st_dev, status.st_ino);
}

} // namespace

void OutputGuard::add_input(const fs::path& path) {
    if (struct stat status{}; ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
        inputs_.try_emplace({status.st_dev, status.st_ino}, path);
}

void OutputGuard::check(const fs::path& path, FileKind kind) const {
    if (force_) return;
    const auto refuse = [&](const std::string& victim) {
        throw make_error<WouldReplace>("cannot write {}: it would replace {}", path.string(), victim);
    };
    std::error_code absent;
    if (struct stat status{}; ::stat(path.c_str(), &status) == 0)
        if (const auto input = inputs_.find({status.st_dev, status.st_ino}); input != inputs_.end())
            refuse(input->second.string() + ", which is an input");
    const fs::path identity = identity_of(path);
    if (const auto other = claimed_.find(identity); other != claimed_.end())
        refuse(other->second.string() + ", which this run also writes");

    if (!identity.is_absolute() || !fs::exists(identity, absent) || fs::is_empty(identity, absent)) return;
    constexpr std::array nouns{"a picture"sv,    "a video"sv,      "a report"sv,
                               "a flame file"sv, "a checkpoint"sv, "a file of another kind"sv};
    if (const FileKind found = kind_of(identity); found != kind || found == FileKind::flames)
        refuse(std::string(nouns[int(found)]));
}

void OutputGuard::claim(const fs::path& path, FileKind kind) {
    if (path.empty()) return;
    check(path, kind);
    check_writable(path);
    reserve(path);
}

void OutputGuard::reserve(const fs::path& path) {
    if (path.empty()) return;
    if (fs::path identity = identity_of(path); !identity.empty()) claimed_.emplace(std::move(identity), path);
}

} // namespace kiln
