#pragma once

#include "apps/viewer/document/file_watch.hpp"
#include "apps/viewer/document/recovery.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "apps/viewer/state/messages.hpp"

namespace kiln::viewer {

/// Opens, reloads, saves and recovers the document. It never drops an unsaved edit without the user's consent, and only
/// saving makes the window wait for a file.
class DocumentController {
public:
    /// Opens `file`, or the examples if that is empty or bad. `flame` is a name, a number or empty.
    DocumentController(const std::string& file, const std::string& flame, UiQueue& queue, Messages& messages);

    /// Reloads a changed file and autosaves unsaved work. Call it for every frame.
    void update();
    bool busy() const { return reader_.busy(); }

    Document& document() { return document_; }
    const Document& document() const { return document_; }

    void open(const std::filesystem::path& path);
    void open_text(const std::string& text, const std::string& title = "Pasted");
    void open_examples();
    /// Stops waiting for a file that failed to open to be mended.
    void watch_own_file();

    /// If there are unsaved edits, closing waits for the user's answer, and so does opening another document.
    void close();
    bool closed() const { return closed_; }
    bool asking_to_save() const { return bool(pending_leave_); }
    void leave_without_saving();
    void stay() { pending_leave_ = nullptr; }

    /// Saving works as in Document. Once nothing is unsaved, a close or an open that was waiting goes ahead.
    bool save(bool overwrite = false);
    void save_as(const std::filesystem::path& path, bool only_this_flame);

    /// Whether the file has changed under unsaved edits, so that reloading waits for the user's answer.
    bool reload_is_pending() const { return pending_reload_.has_value(); }
    void reload_anyway();
    void keep_edits() { pending_reload_.reset(); }

    /// Stops autosaving, and stops offering recovered work.
    void disable_recovery();
    /// Describes the unsaved work that a crashed viewer left behind; empty if there is none.
    const std::string& recovered_work() const { return recovered_work_; }
    void restore_recovered_work();
    void discard_recovered_work();

    std::function<void()> on_opened; ///< Called when the document is replaced or reloaded.
    std::function<void()> on_saved;  ///< Called after a save, which may have merged changes or dropped other flames.

private:
    void read_in_background(const std::function<Document()>& read, bool reloading = false);
    void report_read_error(const std::string& error);
    void leave(std::function<void()> action);
    void adopt(Document document);
    void take_reload(Document fresh);
    void after_saving();
    void watch_file();
    void find_recovered_work();
    void autosave();
    void store_in_background(const std::shared_ptr<RecoveryFile>& file, const UnsavedWork& work);
    void autosave_failed(const std::string& error);

    Messages& messages_;
    Document document_;
    FileWatch watch_;
    Stopwatch since_watch_, since_autosave_;
    std::optional<Document> pending_reload_;
    std::function<void()> pending_leave_;
    int saves_ = 0; ///< Counts the saves, because a reload that began before one is out of date.
    bool has_read_error_ = false, closed_ = false;

    std::shared_ptr<RecoveryFile> own_recovery_, claimed_;
    std::string recovered_work_;
    /// The flames that the recovery file holds; nullopt if that is not known.
    std::optional<std::vector<std::shared_ptr<const Flame>>> autosaved_{std::in_place};
    bool autosaves_ = true, has_reported_autosave_failure_ = false;
    Worker reader_, autosave_;
};

} // namespace kiln::viewer
