// Opening, saving, reloading and restoring a document.

#include "apps/viewer/document/document.hpp"
#include "flame/io/pack.hpp"
#include "flame/limits.hpp"
#include "render/examples.hpp"
#include "render/recipe.hpp"
#include "util/error.hpp"
#include "util/platform/files.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

namespace fs = std::filesystem;

std::string title_of(const fs::path& path) { return excerpt(path.filename().string()); }

/// For each flame of `others`, the index of a flame of `file` that has the same text. No index is given twice.
std::vector<std::optional<std::size_t>> match_texts(const FlameFile& file, const std::vector<PackFlame>& others) {
    std::multimap<std::string_view, std::size_t> unmatched;
    for (std::size_t index = 0; index < file.size(); ++index) unmatched.emplace(file.xml(index), index);
    std::vector<std::optional<std::size_t>> matches;
    for (const PackFlame& other : others) {
        const auto [first, end] = unmatched.equal_range(other.file.xml(other.index));
        matches.push_back(first == end ? std::nullopt : std::optional(unmatched.extract(first).mapped()));
    }
    return matches;
}

bool reads_the_same(const FlameFile& file, const FlameFile& other, std::size_t index) try {
    return file.flame(index) == other.flame(index);
} catch (const Error&) {
    return false;
}

} // namespace

Document Document::parse(const std::string& bytes, const fs::path& path, std::size_t index, const std::string& which) {
    const FlameFile file = FlameFile::parse(bytes, path);
    Document document(file, title_of(path), path, which.empty() ? index : file.find(which));
    std::error_code gone;
    document.fingerprint_ = std::hash<std::string>{}(bytes);
    document.recipe_ = recipe_of(*document.flame());
    document.saves_in_place_ = file.form() == FileForm::text && fs::is_regular_file(path, gone);
    return document;
}

Document Document::open(const fs::path& path, std::size_t index, const std::string& which) {
    return parse(read_file(path, limits::file_bytes), path, index, which);
}

Document Document::examples(const std::string& which) {
    std::string text = "<flames>\n";
    for (const EmbeddedFile& example : example_flames()) text += example.content;
    const FlameFile file = FlameFile::parse(text + "</flames>\n", "examples");
    return {file, "Examples", {}, which.empty() ? 0 : file.find(which)};
}

UnsavedWork Document::unsaved_work() const {
    std::error_code no_folder;
    if (!modified()) return {};
    UnsavedWork work{path_.empty() ? path_ : fs::absolute(path_, no_folder), fingerprint_};
    const bool takes_all = is_rearranged();
    for (std::size_t index = 0; index < size(); ++index) {
        if (takes_all || modified(index)) work.flames.push_back(at(index));
        if (!takes_all && modified(index)) work.places.push_back(index);
    }
    return work;
}

Document Document::restore(const UnsavedWork& work) {
    Document alone(FlameFile::parse(pack_xml(work.flames), "recovered flames"), "Recovered", {});
    alone.saved_order_.clear();
    if (std::error_code gone; !fs::is_regular_file(work.path, gone)) return alone;
    try {
        Document document = open(work.path);
        if (document.fingerprint_ != work.fingerprint) return alone;
        for (std::size_t restored = 0; restored < work.places.size(); ++restored) {
            if (work.places[restored] >= document.size()) return alone;
            document.select(work.places[restored]);
            document.editor().replace("Restore", alone.read(restored));
        }
        if (work.places.empty()) {
            std::vector<PackFlame> flames = alone.flames();
            const auto matches = match_texts(document.file_, flames);
            for (std::size_t index = 0; index < flames.size(); ++index)
                if (matches[index]) flames[index] = document.at(*matches[index]);
            document.rearrange("Restore", flames, 0);
        }
        document.skipped_flame_error_.clear();
        return document;
    } catch (const Error&) {
        return alone;
    }
}

SaveResult Document::write(const SaveRequest& request) const {
    const bool in_place = request.path.empty();
    const fs::path& path = in_place ? path_ : request.path;
    std::error_code absent;
    if (in_place && !saves_in_place_) throw make_error("{} is not a flame file to save into", title_);
    if (in_place && !request.overwrite && fs::exists(path, absent)) {
        SaveResult found;
        try {
            found.on_disk = std::make_shared<const Document>(open(path, index_));
        } catch (const Error&) {
            return found;
        }
        if (!has_same_bytes(*found.on_disk)) return found;
        if (!modified()) return {found.on_disk, flames()};
    }
    const bool is_whole_pack = !request.only_this_flame || size() == 1;
    if (!is_whole_pack && fs::equivalent(path, path_, absent))
        throw make_error("that would drop the other flames of {}: choose another name, or save them all", title_);

    const std::vector<PackFlame> written = is_whole_pack ? flames() : std::vector{at(index_)};
    const std::string text = is_whole_pack ? text_with(file_, written) : written[0].xml();
    Document saved = parse(text, path, index_);
    write_pack(path, text, written);
    saved.saves_in_place_ = fs::is_regular_file(path, absent);
    return {std::make_shared<const Document>(std::move(saved)), written, is_whole_pack};
}

SaveOutcome Document::finish_saving(const SaveResult& result) {
    if (result.written.empty()) {
        if (!result.on_disk || conflicts_with(*result.on_disk)) return SaveOutcome::conflict;
        reload(*result.on_disk);
        return SaveOutcome::merged;
    }
    if (!result.is_whole_pack) {
        if (order()[index_] != result.written[0].id || has_other_edits()) return SaveOutcome::copied;
        rearrange("Keep only this flame", {at(index_)}, 0);
    }
    std::vector<FlameId> ids;
    for (const PackFlame& flame : result.written) {
        ids.push_back(flame.id);
        if (flame.flame && editors_.contains(flame.id)) editors_.at(flame.id).mark_saved(flame.flame);
    }
    take_file(*result.on_disk, std::move(ids));
    return SaveOutcome::saved;
}

void Document::take_file(const Document& other, std::vector<FlameId> ids) {
    file_ = other.file_;
    title_ = other.title_;
    path_ = other.path_;
    fingerprint_ = other.fingerprint_;
    saves_in_place_ = other.saves_in_place_;
    saved_order_ = std::move(ids);
    for (std::size_t index = 0; index < saved_order_.size(); ++index) {
        const auto found = flames_.find(saved_order_[index]);
        if (found == flames_.end()) continue;
        found->second = PackFlame(file_, index);
        found->second.id = found->first;
    }
}

std::vector<FlameId> Document::unchanged_in(const Document& fresh) const {
    std::vector<std::optional<std::size_t>> matches = match_texts(file_, flames_in(fresh.file_));
    std::vector<FlameId> ids(matches.size());
    for (std::size_t index = 0; index < matches.size() && fresh.saves_in_place_ == saves_in_place_; ++index) {
        // Another program may have rewritten an edited flame's text without changing what it means.
        if (!matches[index] && index < saved_order_.size() && editors_.contains(saved_order_[index]) &&
            !std::ranges::count(matches, std::optional(index)) && reads_the_same(file_, fresh.file_, index))
            matches[index] = index;
        if (matches[index] && *matches[index] < saved_order_.size() &&
            index_of_.contains(saved_order_[*matches[index]]))
            ids[index] = saved_order_[*matches[index]];
    }
    return ids;
}

bool Document::conflicts_with(const Document& fresh) const {
    if (is_rearranged()) return true;
    const std::vector<FlameId> kept = unchanged_in(fresh);
    return std::ranges::any_of(editors_, [&](const auto& entry) {
        return entry.second.modified() && index_of_.contains(entry.first) && !std::ranges::count(kept, entry.first);
    });
}

void Document::reload(const Document& fresh) {
    const std::vector<FlameId> kept = unchanged_in(fresh);
    std::vector<PackFlame> flames = flames_in(fresh.file_);
    std::size_t selected = index_;
    for (std::size_t index = 0; index < kept.size(); ++index) {
        if (kept[index]) flames[index] = at(index_of_.at(kept[index]));
        if (kept[index] == order()[index_]) selected = index;
    }
    rearrange("Reload", flames, selected);
    take_file(fresh, order());
    recipe_ = fresh.recipe_;
    skipped_flame_error_.clear();
}

} // namespace kiln::viewer
