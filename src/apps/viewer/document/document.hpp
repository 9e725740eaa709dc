#pragma once

#include "flame/editing/editor.hpp"
#include "flame/io/read.hpp"
#include "render/interface/options.hpp"

#include <map>

namespace kiln::viewer {

/// The edits of a document that its file does not have yet.
struct UnsavedWork {
    std::filesystem::path path;
    std::size_t fingerprint = 0;              ///< A hash of the bytes that the file had.
    std::map<std::size_t, Flame> flames;      ///< The edited flames, by their index in the file.
    std::map<std::size_t, std::string> texts; ///< The XML that each of those flames was read from.

    /// The flames as a save would write them, one after the other, in UTF-8.
    std::string xml() const;
};

/// A file of flames, the edits made to any of them, and which one is selected. Flames are never changed in place, so
/// any thread may keep one, or a copy of the document.
class Document {
public:
    /// Selects the flame `wanted` or, if that has a fault, the next good one. Throws InputError if there is none.
    Document(FlameFile file, std::string title, std::filesystem::path path, std::size_t wanted = 0);

    /// `which` is the name or number of the flame to select; if it is empty, `index` is used.
    static Document open(const std::filesystem::path& path, std::size_t index = 0, const std::string& which = {});
    static Document examples(const std::string& which = {});
    /// Opens the work's file and redoes the edits. If that file has changed or gone, the edited flames open on their
    /// own.
    static Document restore(const UnsavedWork& work);

    /// Throws InputError and changes nothing if that flame has a fault. The previous flame keeps its edits.
    void select(std::size_t index);

    /// The selected flame's editor.
    editing::Editor& editor() { return editors_.at(index_); }
    const editing::Editor& editor() const { return editors_.at(index_); }
    const std::shared_ptr<const Flame>& flame() const { return editor().flame(); }
    /// The options that the opened picture was rendered with; empty unless the file is one of Kiln's pictures.
    const std::optional<RenderOptions>& recipe() const { return recipe_; }

    const std::string& title() const { return title_; }
    /// The file's path; empty for the examples and for pasted text.
    const std::filesystem::path& path() const { return path_; }
    std::size_t size() const { return file_.size(); }
    std::size_t index() const { return index_; }
    /// A flame's name for display, which is never empty.
    std::string name(std::size_t index) const;
    /// The fault of the flame that was asked for at opening; empty if that flame was selected.
    const std::string& skipped_flame_error() const { return skipped_flame_error_; }

    /// Any of the flames, with its edits. Throws InputError if it has a fault.
    Flame read(std::size_t index) const;
    /// A flame with its edits; null if it has never been edited.
    std::shared_ptr<const Flame> edited(std::size_t index) const;

    bool modified() const { return !modified_flames().empty(); }
    bool modified(std::size_t index) const;
    std::vector<std::size_t> modified_flames() const;
    UnsavedWork unsaved_work() const;
    /// The selected flame as it would be saved.
    std::string xml() const;

    /// Whether save() can work. It cannot without a file, nor for a picture, an archive, a pipe or repaired text.
    bool saves_in_place() const { return saves_in_place_; }
    /// Writes the edits into the file, and keeps the previous file under its name followed by `~`. Unless told to
    /// `overwrite`, it first takes in changes by other programs; if those touch an edited flame, it writes nothing and
    /// returns false. Throws Error.
    bool save(bool overwrite = false);
    /// The document takes on the new path, unless that would leave edits to other flames behind. Throws Error.
    void save_as(const std::filesystem::path& path, bool only_this_flame);

    /// In the next three functions, `fresh` is the same file read again.
    bool has_same_bytes(const Document& fresh) const { return fingerprint_ == fresh.fingerprint_; }
    /// Whether `fresh` has changed a flame that has unsaved edits here.
    bool conflicts_with(const Document& fresh) const;
    /// Takes each change in `fresh` as a step that can be undone.
    void reload(Document fresh);

private:
    Flame read_from_file(std::size_t index) const;
    std::optional<Flame> read_if_good(std::size_t index) const;
    bool is_changed_in(const Document& fresh, std::size_t index) const;
    std::string text_with_edits() const;
    void write(const std::filesystem::path& path, const std::string& text);

    FlameFile file_;
    std::string title_;
    std::filesystem::path path_;
    std::optional<RenderOptions> recipe_;
    std::size_t fingerprint_ = 0;
    bool saves_in_place_ = false;
    bool is_only_copy_ = false; ///< Whether no file has these flames, so that all count as modified.
    std::size_t index_ = 0;
    std::map<std::size_t, editing::Editor> editors_; ///< Kept for the selected flame and for any with a history.
    std::string skipped_flame_error_;
};

} // namespace kiln::viewer
