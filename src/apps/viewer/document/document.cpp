#include "apps/viewer/document/document.hpp"

#include "flame/io/archive.hpp"
#include "flame/io/file_kinds.hpp"
#include "flame/io/revise.hpp"
#include "flame/limits.hpp"
#include "flame/validate.hpp"
#include "image/format.hpp"
#include "render/examples.hpp"
#include "render/recipe.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/platform/output_file.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace kiln::viewer {
namespace {

namespace fs = std::filesystem;

std::size_t fingerprint_of(const std::string& bytes) { return std::hash<std::string>{}(bytes); }

std::string title_of(const fs::path& path) { return excerpt(path.filename().string()); }

/// Throws Error if the path names a picture, an archive or a checkpoint, which saving text over it would ruin.
void refuse_other_kinds(const fs::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (names_picture(path))
        throw make_error("{} names a picture: save the flame as a .flame file, or use Export", title_of(path));
    std::error_code absent;
    const std::string bytes = fs::is_regular_file(path, absent) ? read_file(path, limits::file_bytes) : "";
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

void save_file(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.append(bytes);
    file.sync();
    keep_backup(path);
    file.commit();
}

} // namespace

std::string UnsavedWork::xml() const {
    std::string xml;
    double time = 0;
    for (const auto& [index, flame] : flames) {
        const auto text = texts.find(index);
        xml += revised(text == texts.end() ? "" : text->second, "UTF-8", std::exchange(time, flame.time), flame) + '\n';
    }
    return xml;
}

Document::Document(FlameFile file, std::string title, fs::path path, std::size_t wanted)
    : file_(std::move(file)), title_(std::move(title)), path_(std::move(path)) {
    wanted = std::min(wanted, size() - 1);
    for (std::size_t tried = 0; editors_.empty(); ++tried) {
        if (tried == size()) throw make_error("{}", skipped_flame_error_);
        try {
            select((wanted + tried) % size());
        } catch (const Error& error) {
            if (tried == 0) skipped_flame_error_ = error.what();
        }
    }
}

Document Document::open(const fs::path& path, std::size_t index, const std::string& which) {
    const std::string bytes = read_file(path, limits::file_bytes);
    const FlameFile file = FlameFile::parse(bytes, path);
    Document document(file, title_of(path), path, which.empty() ? index : file.find(which));
    std::error_code gone;
    document.fingerprint_ = fingerprint_of(bytes);
    document.recipe_ = recipe_of(*document.flame());
    document.saves_in_place_ = file.form() == FileForm::text && fs::is_regular_file(path, gone);
    return document;
}

Document Document::examples(const std::string& which) {
    std::string text = "<flames>\n";
    for (const EmbeddedFile& example : example_flames()) text += example.content;
    const FlameFile file = FlameFile::parse(text + "</flames>\n", "examples");
    return {file, "Examples", {}, which.empty() ? 0 : file.find(which)};
}

Document Document::restore(const UnsavedWork& work) {
    const std::string pack = "<flames>\n" + work.xml() + "</flames>\n";
    Document alone(FlameFile::parse(pack, "recovered flames"), "Recovered", {});
    alone.is_only_copy_ = true;
    if (std::error_code gone; !fs::is_regular_file(work.path, gone)) return alone;
    try {
        Document document = open(work.path);
        if (document.fingerprint_ != work.fingerprint) return alone;
        std::size_t restored = 0;
        for (const auto& [index, flame] : work.flames) {
            document.select(index);
            document.editor().replace("Restore", alone.read(restored++));
        }
        document.skipped_flame_error_.clear();
        return document;
    } catch (const Error&) {
        return alone;
    }
}

void Document::select(std::size_t index) {
    if (!editors_.contains(index)) editors_.emplace(index, read_from_file(index));
    index_ = index;
    std::erase_if(editors_, [&](const auto& entry) { return entry.first != index && !entry.second.has_history(); });
}

std::string Document::name(std::size_t index) const {
    const auto flame = edited(index);
    const std::string& given = flame ? flame->info.name : file_.name(index);
    return trimmed(given).empty() ? fmt::format("Flame {}", index) : excerpt(given);
}

Flame Document::read_from_file(std::size_t index) const {
    Flame flame = file_.flame(index);
    validate(flame);
    return flame;
}

std::optional<Flame> Document::read_if_good(std::size_t index) const {
    try {
        return read_from_file(index);
    } catch (const Error&) {
        return std::nullopt;
    }
}

Flame Document::read(std::size_t index) const {
    const auto flame = edited(index);
    return flame ? *flame : read_from_file(index);
}

std::shared_ptr<const Flame> Document::edited(std::size_t index) const {
    const auto found = editors_.find(index);
    return found != editors_.end() && found->second.has_history() ? found->second.flame() : nullptr;
}

bool Document::modified(std::size_t index) const {
    const auto found = editors_.find(index);
    return is_only_copy_ || (found != editors_.end() && found->second.modified());
}

std::vector<std::size_t> Document::modified_flames() const {
    std::vector<std::size_t> indices;
    if (is_only_copy_) {
        while (indices.size() < size()) indices.push_back(indices.size());
    } else {
        for (const auto& [index, editor] : editors_)
            if (editor.modified()) indices.push_back(index);
    }
    return indices;
}

UnsavedWork Document::unsaved_work() const {
    std::error_code no_folder;
    UnsavedWork work{path_.empty() ? path_ : fs::absolute(path_, no_folder), fingerprint_};
    for (const std::size_t index : modified_flames()) {
        work.flames.emplace(index, read(index));
        work.texts.emplace(index, file_.xml(index));
    }
    return work;
}

std::string Document::xml() const { return revised(file_.xml(index_), "UTF-8", 0, read(index_)) + '\n'; }

std::string Document::text_with_edits() const {
    std::map<std::size_t, Flame> flames;
    // A flame from a picture may need rewriting to mean the same in a flame file, even if it is unedited.
    if (file_.form() == FileForm::container) flames.emplace(index_, read(index_));
    for (const std::size_t index : modified_flames()) flames.emplace(index, read(index));
    return file_.with_flames(flames);
}

void Document::write(const fs::path& path, const std::string& text) {
    const FlameFile file = FlameFile::parse(text, path);
    save_file(path, text);
    std::error_code gone;
    file_ = file;
    title_ = title_of(path);
    path_ = path;
    fingerprint_ = fingerprint_of(text);
    saves_in_place_ = fs::is_regular_file(path, gone);
    is_only_copy_ = false;
    for (auto& [index, editor] : editors_) editor.mark_saved();
}

bool Document::save(bool overwrite) {
    if (!saves_in_place_) throw make_error("{} is not a flame file to save into", title_);
    if (std::error_code gone; !overwrite && fs::exists(path_, gone)) {
        std::optional<Document> fresh;
        try {
            fresh = open(path_, index_);
        } catch (const Error&) {
            return false;
        }
        if (!has_same_bytes(*fresh)) {
            if (conflicts_with(*fresh)) return false;
            reload(std::move(*fresh));
        }
        if (!modified()) return true;
    }
    refuse_other_kinds(path_);
    write(path_, text_with_edits());
    return true;
}

void Document::save_as(const fs::path& path, bool only_this_flame) {
    refuse_other_kinds(path);
    if (!only_this_flame || size() == 1) return write(path, text_with_edits());
    if (std::error_code absent; fs::equivalent(path, path_, absent))
        throw make_error("that would drop the other flames of {}: choose another name, or save them all", title_);
    if (modified_flames().size() > (modified(index_) ? 1U : 0U)) return save_file(path, xml());
    write(path, xml());
    editors_ = {{0, editor()}};
    index_ = 0;
}

bool Document::is_changed_in(const Document& fresh, std::size_t index) const {
    // Both flames are read from text, because the editor's saved flame may differ from its file by rounding.
    const std::optional<Flame> ours = read_if_good(index), theirs = fresh.read_if_good(index);
    return !ours || !theirs || *ours != *theirs;
}

bool Document::conflicts_with(const Document& fresh) const {
    return std::ranges::any_of(editors_, [&](const auto& entry) {
        const auto& [index, editor] = entry;
        return editor.modified() && (fresh.saves_in_place_ != saves_in_place_ || is_changed_in(fresh, index));
    });
}

void Document::reload(Document fresh) {
    for (auto& [index, editor] : editors_) {
        const std::optional<Flame> theirs = fresh.read_if_good(index);
        if (!theirs) continue;
        if (is_changed_in(fresh, index)) {
            editor.replace("Reload", *theirs);
            editor.mark_saved();
        }
        fresh.editors_.insert_or_assign(index, std::move(editor));
    }
    if (fresh.editors_.contains(index_)) fresh.index_ = index_;
    *this = std::move(fresh);
}

} // namespace kiln::viewer
