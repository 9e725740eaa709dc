#pragma once

#include "apps/viewer/document/file_watch.hpp"
#include "apps/viewer/document/recovery.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "util/stopwatch.hpp"

namespace kiln::viewer {

/// The open document and its dealings with the disk: opening, reloading, saving and recovery. Nothing here drops an
/// unsaved edit without being told to. Only saving waits for a file.
class DocumentController {
public:
    struct Listener {
        std::function<void()> wake;   ///< From other threads, when update() has something to collect.
        std::function<void()> opened; ///< The document is another, or has been read again.
        std::function<void()> saved;  ///< It may have taken in changes from the disk, or lost flames.
        std::function<void(const std::string&)> notice, error;
    };

    /// Opens the file or, failing that, the examples. `flame` is a name or a number; either may be empty.
    DocumentController(const std::string& file, const std::string& flame, const Overrides& overrides,
                       Listener listener);
    /// Why that is not what is on show; empty if it is.
    const std::string& first_error() const { return first_error_; }

    void update();
    bool busy() const { return reader_.busy(); }

    Document& document() { return document_; }
    const Document& document() const { return document_; }

    void open(const std::filesystem::path& path);
    void open_text(const std::string& text, const std::string& title = "Pasted");
    void open_examples();
    /// Gives up on a file that failed to open.
    void watch_own_file();

    /// Closing, like opening another document, waits for an answer if there are unsaved edits.
    void close();
    bool closed() const { return closed_; }
    bool asking_to_save() const { return bool(pending_leave_); }
    void leave_without_saving();
    void stay() { pending_leave_ = nullptr; }

    /// As Document's. Once nothing is unsaved, they go on with what was waiting for an answer.
    bool save(bool overwrite = false);
    void save_as(const std::filesystem::path& path, bool only_this_flame);

    /// Whether the file has changed under unsaved edits, and has not been reloaded for that reason.
    bool reload_is_pending() const { return pending_reload_.has_value(); }
    void reload_anyway();
    void keep_edits() { pending_reload_.reset(); }

    /// For a run that is not the user's work: nothing is kept for recovery, and nothing is offered.
    void disable_recovery();
    /// Names what a viewer that crashed left behind; empty if nothing.
    const std::string& recovered_work() const { return recovered_work_; }
    void restore_recovered_work();
    void discard_recovered_work();

private:
    void read_in_background(const std::function<Document()>& read, bool reloading = false);
    void report_read_error(const std::string& why);
    void leave(std::function<void()> action);
    void adopt(Document document);
    void take_reload(Document fresh);
    void after_saving();
    void watch_file();
    void find_recovered_work();
    void autosave();
    void store_in_background(const std::shared_ptr<RecoveryFile>& file, const UnsavedWork& work);
    void autosave_failed(const std::string& why);

    std::string first_error_;
    Document document_;
    Overrides overrides_;
    Listener listener_;
    FileWatch watch_;
    Stopwatch since_watch_, since_autosave_;
    std::optional<Document> pending_reload_;
    std::function<void()> pending_leave_;
    int saves_ = 0; ///< What was being read during a save is out of date.
    bool has_read_error_ = false, closed_ = false;

    std::filesystem::path recovery_folder_ = recovery_folder();
    std::shared_ptr<RecoveryFile> own_recovery_, claimed_;
    std::string recovered_work_;
    std::optional<std::vector<std::shared_ptr<const Flame>>> autosaved_{std::in_place}; ///< Empty if not known.
    bool has_reported_autosave_failure_ = false;
    Worker reader_;
    std::optional<Worker> autosave_; ///< Empty once closed.
};

} // namespace kiln::viewer
