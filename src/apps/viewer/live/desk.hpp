#pragma once

#include "apps/viewer/live/worker.hpp"
#include "apps/viewer/model/file_watch.hpp"
#include "apps/viewer/model/recovery.hpp"
#include "util/stopwatch.hpp"

namespace kiln::viewer {

/// The open document and its dealings with the disk: opening, reloading, saving and recovery. Nothing here drops an
/// unsaved edit without being told to. Only saving waits for a file.
class Desk {
public:
    struct Listener {
        std::function<void()> wake;   ///< From other threads, when update() has something to collect.
        std::function<void()> opened; ///< The document is another, or has been read again.
        std::function<void()> saved;  ///< It may have taken in changes from the disk, or lost flames.
        std::function<void(const std::string&)> notice, error;
    };

    /// Opens the file or, failing that, the examples. `flame` is a name or a number; either may be empty.
    Desk(const std::string& file, const std::string& flame, const Overrides& overrides, Listener listener);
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
    bool asking_to_save() const { return bool(leaving_); }
    void leave_without_saving();
    void stay() { leaving_ = nullptr; }

    /// As Document's. Once nothing is unsaved, they go on with what was waiting for an answer.
    bool save(bool overwrite = false);
    void save_as(const std::filesystem::path& path, bool only_this_flame);

    /// Whether the file has changed under unsaved edits, and has not been reloaded for that reason.
    bool reload_is_held() const { return held_.has_value(); }
    void reload_anyway();
    void keep_edits() { held_.reset(); }

    /// For a run that is not the user's work: nothing is kept for recovery, and nothing is offered.
    void forgo_recovery();
    /// Names what a viewer that crashed left behind; empty if nothing.
    const std::string& offer() const { return offer_; }
    void restore_offer();
    void discard_offer();

private:
    void read_in_background(const std::function<Document()>& read, bool reloading = false);
    void complain(const std::string& why);
    void leave(std::function<void()> action);
    void adopt(Document document);
    void take_reload(Document fresh);
    void after_saving();
    void watch_file();
    void find_offer();
    void keep_work();
    void store_in_background(const std::shared_ptr<RecoveryFile>& file, const UnsavedWork& work);
    void keeping_failed(const std::string& why);

    std::string first_error_;
    Document document_;
    Overrides overrides_;
    Listener listener_;
    FileWatch watch_;
    Stopwatch since_watch_, since_kept_;
    std::optional<Document> held_;
    std::function<void()> leaving_;
    int saves_ = 0; ///< What was being read during a save is out of date.
    bool has_complained_ = false, closed_ = false;

    std::filesystem::path recovery_folder_ = recovery_folder();
    std::shared_ptr<RecoveryFile> own_recovery_, offered_;
    std::string offer_;
    std::optional<std::vector<std::shared_ptr<const Flame>>> kept_{std::in_place}; ///< Empty if not known.
    bool has_said_keeping_failed_ = false;
    Worker reader_;
    std::optional<Worker> keeper_; ///< Empty once closed.
};

} // namespace kiln::viewer
