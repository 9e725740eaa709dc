#pragma once

#include "flame/editing/editor.hpp"
#include "flame/io/pack_flame.hpp"
#include "render/interface/options.hpp"

#include <map>
#include <unordered_map>

namespace kiln::viewer {

class Document;

/// The edits of a document that its file does not have yet.
struct UnsavedWork {
    std::filesystem::path path;
    std::size_t fingerprint = 0;   ///< A hash of the bytes that the file had.
    std::vector<PackFlame> flames; ///< The edited flames, or all of them if the pack has been rearranged.
    /// The index in the file of each edited flame; empty if the pack has been rearranged.
    std::vector<std::size_t> places;

    bool operator==(const UnsavedWork&) const = default;
};

struct SaveRequest {
    std::filesystem::path path; ///< Empty to save into the document's own file.
    bool only_this_flame = false;
    bool overwrite = false; ///< Whether to drop changes that another program has made to the document's own file.
};

/// What Document::write() did.
struct SaveResult {
    std::shared_ptr<const Document> on_disk; ///< The file as it is now; null if it cannot be read.
    std::vector<PackFlame> written;          ///< Empty if another program had changed the file.
    bool is_whole_pack = true;
};

enum class SaveOutcome {
    saved,
    copied,  ///< One flame was written, and the document keeps its own file because it has other edits.
    merged,  ///< Nothing was written. Another program's changes have been taken in, so a new save can work.
    conflict ///< Nothing was written, because another program has changed what is edited here.
};

/// A pack of flames, the edits made to it and to any of them, and which are selected. Flames are never changed in
/// place, so any thread may keep one, or a copy of the document.
class Document {
public:
    /// Selects the flame `wanted` or, if that has a fault, the next good one. Throws InputError if there is none.
    Document(FlameFile file, std::string title, std::filesystem::path path, std::size_t wanted = 0);

    /// `which` is the name or number of the flame to select; if it is empty, `index` is used.
    static Document open(const std::filesystem::path& path, std::size_t index = 0, const std::string& which = {});
    static Document examples(const std::string& which = {});
    /// Opens the work's file and redoes the edits. If that file has changed or gone, the work's flames open on their
    /// own.
    static Document restore(const UnsavedWork& work);

    /// Throws InputError and changes nothing if that flame has a fault. The previous flame keeps its edits.
    void select(std::size_t index);
    /// The flames that the pack's commands act on, in order. Selecting a flame marks it alone.
    const std::vector<std::size_t>& marked() const { return marked_; }
    void mark(std::vector<std::size_t> indices);

    /// The selected flame's editor.
    editing::Editor& editor() { return editors_.at(order()[index_]); }
    const editing::Editor& editor() const { return editors_.at(order()[index_]); }
    const std::shared_ptr<const Flame>& flame() const { return editor().flame(); }
    /// The options that the opened picture was rendered with; empty unless the file is one of Kiln's pictures.
    const std::optional<RenderOptions>& recipe() const { return recipe_; }

    const std::string& title() const { return title_; }
    /// The file's path; empty for the examples and for new flames.
    const std::filesystem::path& path() const { return path_; }
    std::size_t size() const { return order().size(); }
    std::size_t index() const { return index_; }
    /// A flame's name for display, which is never empty.
    std::string name(std::size_t index) const;
    /// The fault of the flame that was asked for at opening; empty if that flame was selected.
    const std::string& skipped_flame_error() const { return skipped_flame_error_; }

    /// at(), flames(), marked_flames() and read() include the flames' edits. read() throws InputError for a fault.
    PackFlame at(std::size_t index) const;
    std::vector<PackFlame> flames() const;
    std::vector<PackFlame> marked_flames() const;
    Flame read(std::size_t index) const { return at(index).read(); }
    /// Makes the pack consist of these flames, as one step to undo, and selects the first good one from `selected` on.
    /// Those that are unchanged from flames() keep their histories. Throws Error if none can be drawn.
    void rearrange(const std::string& name, const std::vector<PackFlame>& flames, std::size_t selected);

    /// A step of the pack or of one of its flames.
    struct Step {
        std::string name;               ///< Empty if there is no such step.
        editing::StepNumber number = 0; ///< 0 if there is no such step.
        FlameId flame = 0;              ///< 0 for a step of the pack.
    };
    /// Undo takes the selected flame's steps back as far as the pack's last one, and then the latest of any flame,
    /// which it selects. So a step of the pack is undone only when all later edits have been.
    Step to_undo() const;
    Step to_redo() const;
    void undo();
    void redo();

    bool modified() const;
    /// Whether this flame is edited, or is not in the file.
    bool modified(std::size_t index) const;
    /// Whether anything is unsaved apart from the selected flame.
    bool has_other_edits() const;
    UnsavedWork unsaved_work() const;

    /// Whether there is a file to save into. A picture, an archive, a pipe or repaired text is none.
    bool saves_in_place() const { return saves_in_place_; }
    /// Writes the flames, and keeps any previous file under its name followed by `~`. Call it on a copy of the
    /// document, on any thread. Throws Error.
    SaveResult write(const SaveRequest& request) const;
    /// Takes note of what a copy has written. Edits made since the copy was taken stay unsaved.
    SaveOutcome finish_saving(const SaveResult& result);

    /// In the next three functions, `fresh` is the same file read again.
    bool has_same_bytes(const Document& fresh) const { return fingerprint_ == fresh.fingerprint_; }
    /// Whether reloading would replace unsaved edits.
    bool conflicts_with(const Document& fresh) const;
    /// Takes the changes in `fresh` as one step to undo.
    void reload(const Document& fresh);

private:
    struct Arrangement {
        std::string name;
        editing::StepNumber number = 0;
        std::shared_ptr<const std::vector<FlameId>> order;
        std::size_t selected_before = 0, selected_after = 0;
    };

    static Document parse(const std::string& bytes, const std::filesystem::path& path, std::size_t index,
                          const std::string& which = {});
    const std::vector<FlameId>& order() const { return *arrangements_[position_].order; }
    bool is_rearranged() const { return order() != saved_order_; }
    /// Gives the flame an id of its own.
    FlameId add(PackFlame flame);
    /// Makes the arrangement at `position` the present one, and selects the first good flame from `selected` on.
    void go_to(std::size_t position, std::size_t selected);
    void drop_undone_arrangements();
    /// Forgets the flames that `dropped` has and the arrangement next to it in the history lacks.
    void forget(const Arrangement& dropped, const Arrangement& neighbour);
    /// The latest step that has been made and not undone, of the pack or of any of its flames.
    Step latest_step() const;
    /// For each flame of `fresh`, the flame of this pack whose saved text it still has, or 0.
    std::vector<FlameId> unchanged_in(const Document& fresh) const;
    /// Takes on the file of `other`, in which `ids` are the flames.
    void take_file(const Document& other, std::vector<FlameId> ids);

    FlameFile file_;
    std::string title_;
    std::filesystem::path path_;
    std::optional<RenderOptions> recipe_;
    std::size_t fingerprint_ = 0;
    bool saves_in_place_ = false;
    std::vector<FlameId> saved_order_; ///< The flames of the file; empty if no file has them.

    std::unordered_map<FlameId, PackFlame> flames_; ///< The flames of all arrangements, without their editors' edits.
    std::map<FlameId, editing::Editor> editors_;    ///< Kept for the selected flame and for any with a history.
    std::deque<Arrangement> arrangements_;          ///< The history of the pack.
    std::size_t position_ = 0;                      ///< The present arrangement.
    std::unordered_map<FlameId, std::size_t> index_of_; ///< The index of each flame of the present arrangement.
    std::size_t index_ = 0;
    std::vector<std::size_t> marked_;
    std::string skipped_flame_error_;
};

} // namespace kiln::viewer
