#pragma once

#include "apps/viewer/document/file_watch.hpp"
#include "apps/viewer/document/recovery.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "apps/viewer/state/messages.hpp"

namespace kiln::viewer {

/// Opens, reloads, saves and recovers the document. It never drops an unsaved edit without the user's consent, and
/// never makes the window wait for a file.
class DocumentController {
public:
    /// Opens `file`, or the examples if that is empty or bad. `flame` is a name, a number or empty.
    DocumentController(const std::string& file, const std::string& flame, UiQueue& queue, Messages& messages);

    /// Reloads a changed file and autosaves unsaved work. Call it for every frame.
    void update();
    bool busy() const { return reader_.busy() || saving(); }

    Document& document() { return document_; }
    const Document& document() const { return document_; }

    void open(const std::filesystem::path& path);
    void open_text(const std::string& text, const std::string& title);
    void open_examples();
    /// Puts a document that is in memory in this one's place.
    void open_document(const Document& document);
    /// Stops waiting for a file that failed to open to be mended.
    void watch_own_file();

    /// Runs an action that drops the document. It waits for any save, and if there are unsaved edits then for the
    /// user's answer. Opening another document waits in the same way.
    void leave(std::function<void()> action);
    /// Ends all work on the document, whether or not it is saved.
    void close();
    bool closed() const { return closed_; }
    bool asking_to_save() const { return pending_leave_ && !saving() && !asking_to_overwrite_; }
    bool leaves_after_saving() const { return pending_leave_ && saving(); }
    void leave_without_saving();
    /// Takes back any leave(), and any question about overwriting.
    void stay();

    /// Saves in the background, after any save that is under way. A failure stays on screen until it is dismissed.
    void save(const SaveRequest& request = {});
    bool saving() const { return !saves_to_do_.empty(); }
    /// Whether a save has stopped because it would drop another program's changes.
    bool asking_to_overwrite() const { return asking_to_overwrite_; }

    /// Whether the file has changed under unsaved edits, so that reloading waits for the user's answer.
    bool reload_is_pending() const { return pending_reload_.has_value(); }
    void reload_anyway();
    void keep_edits() { pending_reload_.reset(); }

    /// Looks for unsaved work that a crashed viewer left behind.
    void find_recovered_work();
    /// Stops autosaving, and stops offering recovered work.
    void disable_recovery();
    /// Describes the unsaved work that a crashed viewer left behind; empty if there is none.
    const std::string& recovered_work() const { return recovered_work_; }
    void restore_recovered_work();
    void discard_recovered_work();

    std::function<void()> on_opened; ///< Called when the document is replaced or reloaded.
    std::function<void()> on_saved;  ///< Called after a save.

private:
    void read_in_background(const std::function<Document()>& read, bool reloading = false);
    void report_read_error(const std::string& error);
    void adopt(Document document);
    void take_reload(Document fresh);
    void start_saving();
    void finish_saving(const SaveResult& result);
    void fail_saving(const std::string& error);
    void watch_file();
    void autosave();
    void store_in_background(const std::shared_ptr<RecoveryFile>& file, const UnsavedWork& work);
    void autosave_failed(const std::string& error);

    Messages& messages_;
    Document document_;
    FileWatch watch_;
    Stopwatch since_watch_, since_autosave_;
    std::optional<Document> pending_reload_;
    std::function<void()> pending_leave_;
    int saves_ = 0;                       ///< Counts the saves, because a reload that began before one is out of date.
    std::deque<SaveRequest> saves_to_do_; ///< The first is under way.
    bool asking_to_overwrite_ = false, has_read_error_ = false, closed_ = false;

    std::shared_ptr<RecoveryFile> own_recovery_, claimed_;
    std::string recovered_work_;
    /// The work that the recovery file holds; nullopt if that is not known.
    std::optional<UnsavedWork> autosaved_{std::in_place};
    bool autosaves_ = true, has_reported_autosave_failure_ = false;
    Worker reader_, writer_, autosave_;
};

} // namespace kiln::viewer
