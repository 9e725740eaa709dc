#pragma once

#include "flame/editing/editor.hpp"
#include "flame/io/read.hpp"
#include "flame/look.hpp"

#include <map>

namespace kiln::viewer {

/// What the command line sets for every flame that is opened. None of it is saved.
struct Overrides {
    std::optional<Look> look;
    std::optional<Randomness> randomness;
};

/// What a file lacks of its document.
struct UnsavedWork {
    std::filesystem::path path;
    std::size_t fingerprint = 0;              ///< Of the bytes that the file had.
    std::map<std::size_t, Flame> flames;      ///< By their places in it.
    std::map<std::size_t, std::string> texts; ///< The XML that each of those flames was read from.

    /// The flames as a save would write them, one after the other, in UTF-8.
    std::string xml() const;
};

/// A file of flames, the edits made to any of them, and the one that is on show. Flames are never changed in place, so
/// any thread may keep one, or a copy of the document.
class Document {
public:
    /// Shows the flame `wanted` or, if that has a fault, the next good one. Throws InputError if there is none.
    Document(FlameFile file, std::string title, std::filesystem::path path, const Overrides& overrides,
             std::size_t wanted = 0);

    /// `which` is a name or a number, or empty for `index`.
    static Document open(const std::filesystem::path& path, const Overrides& overrides, std::size_t index = 0,
                         const std::string& which = {});
    static Document examples(const Overrides& overrides, const std::string& which = {});
    /// The file with the work done again or, if that file has changed or gone, the flames alone.
    static Document restore(const UnsavedWork& work, const Overrides& overrides);

    /// Throws InputError and changes nothing if that flame has a fault. The last one keeps its edits.
    void select(std::size_t index);

    /// Of the flame on show.
    editing::Editor& editor() { return editors_.at(index_); }
    const editing::Editor& editor() const { return editors_.at(index_); }
    const std::shared_ptr<const Flame>& flame() const { return editor().flame(); }
    Look look() const { return look_of_flame(*flame()); }

    const std::string& title() const { return title_; }
    /// Empty for the examples and for pasted text.
    const std::filesystem::path& path() const { return path_; }
    std::size_t size() const { return file_.size(); }
    std::size_t index() const { return index_; }
    /// Never empty.
    std::string name(std::size_t index) const;
    /// Why the flame that was wanted is not the one first shown; empty if it is.
    const std::string& skipped_flame_error() const { return skipped_flame_error_; }

    /// Any of the flames, with its edits, ready to render under look_of_flame(). Throws InputError.
    Flame read(std::size_t index) const;
    /// Null if it has never been edited.
    std::shared_ptr<const Flame> edited(std::size_t index) const;
    Look look_of_flame(const Flame& flame) const;

    bool modified() const { return !modified_flames().empty(); }
    bool modified(std::size_t index) const;
    std::vector<std::size_t> modified_flames() const;
    UnsavedWork unsaved_work() const;
    /// The flame on show, as it would be saved.
    std::string xml() const;

    /// False without a file, and for a picture, an archive, a pipe or text that had to be repaired.
    bool saves_in_place() const { return saves_in_place_; }
    /// Writes the edits into the file, and keeps the previous file under its name followed by `~`.
    /// If another program has changed the file, and `overwrite` is false, its
    /// changes are taken in, unless they are to those same flames: then nothing is written, and this returns false.
    /// Throws Error.
    bool save(bool overwrite = false);
    /// Goes on with the new file, unless that would leave edits to other flames behind. Throws Error.
    void save_as(const std::filesystem::path& path, bool only_this_flame);

    /// These take the same file, read again.
    bool has_bytes_of(const Document& fresh) const { return fingerprint_ == fresh.fingerprint_; }
    /// Whether it has changed a flame that has unsaved edits here.
    bool conflicts_with(const Document& fresh) const;
    /// Each flame that it has changed takes that change as a step, which can be undone.
    void reload(Document fresh);

private:
    Flame read_from_file(std::size_t index) const;
    std::optional<Flame> read_if_good(std::size_t index) const;
    Flame without_overrides(std::size_t index) const;
    bool is_changed_in(const Document& fresh, std::size_t index) const;
    std::string text_with_edits() const;
    void write(const std::filesystem::path& path, const std::string& text);

    FlameFile file_;
    std::string title_;
    std::filesystem::path path_;
    Overrides overrides_;
    std::size_t fingerprint_ = 0;
    bool saves_in_place_ = false;
    bool only_copy_ = false; ///< No file has these flames, even unedited.
    std::size_t index_ = 0;
    std::map<std::size_t, editing::Editor> editors_; ///< For the flame on show and those with a history.
    std::string skipped_flame_error_;
};

} // namespace kiln::viewer
