#include "flame/io/pack.hpp"

#include "flame/io/archive.hpp"
#include "flame/io/file_kinds.hpp"
#include "flame/limits.hpp"
#include "image/format.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/platform/output_file.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace kiln {
namespace {

namespace fs = std::filesystem;

std::string title_of(const fs::path& path) { return excerpt(path.filename().string()); }

std::size_t fingerprint_of(std::string_view bytes) { return std::hash<std::string_view>{}(bytes); }

/// The bytes of an ordinary file; empty if there is none.
std::string bytes_at(const fs::path& path) {
    std::error_code absent;
    return fs::is_regular_file(path, absent) ? read_file(path, limits::file_bytes) : "";
}

/// Throws Error if the path names a picture, an archive or a checkpoint, which saving text over it would ruin.
void refuse_other_kinds(const fs::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (names_picture(path)) throw make_error("{} names a picture: save the flame as a .flame file", title_of(path));
    const std::string bytes = bytes_at(path);
    if (std::ranges::count(std::array{".zip", ".gz", ".tar", ".tgz", ".kiln"}, extension) || is_archive(bytes) ||
        is_binary(bytes))
        throw make_error("{} is not the name of a text file: save the flame as a .flame file", title_of(path));
}

void keep_backup(const fs::path& path) {
    if (std::error_code absent; !fs::is_regular_file(path, absent)) return;
    try {
        const fs::path file = fs::canonical(path), backup = file.string() + '~';
        fs::remove(backup);
        // A second link to the old file needs no space and no sync, but not every file system has links.
        std::error_code no_links;
        fs::create_hard_link(file, backup, no_links);
        if (no_links) fs::copy_file(file, backup);
    } catch (const fs::filesystem_error& error) {
        throw make_error("cannot keep the previous {0} as {0}~: {1}", title_of(path), error.code().message());
    }
}

} // namespace

FlameFile write_pack(const fs::path& path, std::string_view text, std::span<const PackFlame> flames) {
    refuse_other_kinds(path);
    if (text.size() > limits::file_bytes) throw make_error("the pack would be too large to open again");
    FlameFile saved = FlameFile::parse(text, path);
    if (saved.size() != flames.size()) throw make_error("a broken flame in the pack would swallow another: delete it");
    for (std::size_t index = 0; index < flames.size(); ++index)
        if (flames[index].flame) saved.flame(index);

    OutputFile file(path);
    file.append(text);
    file.sync();
    keep_backup(path);
    file.commit();
    return saved;
}

Pack Pack::open(const fs::path& path) {
    const std::string bytes = read_flame_file(path);
    Pack pack;
    pack.take(FlameFile::parse(bytes, path), path, bytes);
    return pack;
}

Pack Pack::parse(std::string_view bytes) {
    Pack pack;
    pack.take(FlameFile::parse(bytes, "text"), {}, bytes);
    return pack;
}

void Pack::take(const FlameFile& file, const fs::path& path, std::string_view bytes) {
    flames = flames_in(file);
    file_ = file;
    // The working folder may be another by the time of the next save.
    path_ = path.empty() ? path : fs::absolute(path);
    fingerprint_ = fingerprint_of(bytes);
}

std::size_t Pack::find(std::string_view name) const {
    std::vector<std::string_view> names;
    names.reserve(flames.size());
    for (const PackFlame& flame : flames) names.emplace_back(flame.name());
    if (const auto found = find_flame_name(names, name, {path_})) return *found;
    throw InputError({path_}, "no flame is named \"{}\"", excerpt(name));
}

void Pack::save(const fs::path& file, bool overwrite) {
    const fs::path path = file.empty() ? path_ : file;
    if (path.empty()) throw make_error("the pack has no file yet, so give it a name to save under");
    if (flames.empty()) throw make_error("a pack needs at least one flame");
    if (flames.size() > limits::flames) throw make_error("a pack holds at most {} flames", limits::flames);
    refuse_other_kinds(path);
    const std::string text = file_ ? text_with(*file_, flames) : pack_xml(flames), present = bytes_at(path);
    // Saving the same again must not cost the backup.
    if (text == present) return take(FlameFile::parse(text, path), path, text);

    std::error_code absent;
    const bool is_own = fs::equivalent(path, path_, absent);
    if (!overwrite && !present.empty() && !is_own)
        throw make_error<WouldReplace>("cannot write {}: it would replace another file", path.string());
    if (!overwrite && is_own && fingerprint_of(present) != fingerprint_)
        throw make_error<WouldReplace>(
            "cannot write {}: it would drop the changes that were made to it since it was read", path.string());
    if (!overwrite && is_own && file_ && file_->form() == FileForm::repaired_text)
        throw make_error<WouldReplace>("cannot write {}: it would replace the text that the flames were recovered from",
                                       path.string());
    take(write_pack(path, text, flames), path, text);
}

} // namespace kiln
