#include "apps/viewer/state/document_controller.hpp"

#include "util/error.hpp"
#include "util/text.hpp"

#include <utility>

namespace kiln::viewer {
namespace {

constexpr double watch_seconds = 0.2, autosave_seconds = 1;

Document first_document(const std::string& file, const std::string& flame, std::string& error) {
    try {
        Document document = file.empty() ? Document::examples(flame) : Document::open(file, 0, flame);
        error = document.skipped_flame_error();
        return document;
    } catch (const Error& failure) {
        error = failure.what();
        return Document::examples();
    }
}

} // namespace

DocumentController::DocumentController(const std::string& file, const std::string& flame, UiQueue& queue,
                                       Messages& messages)
    : messages_(messages), document_(first_document(file, flame, messages.error)), watch_(file), reader_(queue),
      writer_(queue), autosave_(queue) {}

void DocumentController::update() {
    if (closed_) return;
    watch_file();
    autosave();
}

void DocumentController::open(const std::filesystem::path& path) {
    watch_ = FileWatch(path);
    read_in_background([path] { return Document::open(path); });
}

void DocumentController::open_text(const std::string& text, const std::string& title) {
    read_in_background([=] { return Document(FlameFile::parse(text, lower_case(title) + " text"), title, {}); });
}

void DocumentController::open_examples() {
    read_in_background([] { return Document::examples(); });
}

void DocumentController::open_document(const Document& document) {
    leave([this, document] { adopt(document); });
}

void DocumentController::read_in_background(const std::function<Document()>& read, bool reloading) {
    const auto arrived = [this, reloading, saves = saves_](const Document& document) {
        if (reloading && (document.path() != watch_.path() || saves != saves_ || saving())) return;
        if (reloading && document.path() == document_.path()) return take_reload(document);
        watch_own_file();
        leave([this, document] { adopt(document); });
    };
    reader_.run([=] { return [arrived, document = read()] { arrived(document); }; },
                [this](const std::string& error) { report_read_error(error); });
}

void DocumentController::report_read_error(const std::string& error) {
    has_read_error_ = true;
    messages_.error = error;
}

void DocumentController::adopt(Document document) {
    document_ = std::move(document);
    has_read_error_ = false;
    pending_reload_.reset();
    // A save made before leaving may have changed the very file that was read, so that file is checked once more.
    watch_ = FileWatch(document_.path());
    watch_.expect_change();
    on_opened();
}

void DocumentController::watch_own_file() {
    has_read_error_ = false;
    if (watch_.path() == document_.path()) return;
    watch_ = FileWatch(document_.path());
    watch_.expect_change();
}

void DocumentController::watch_file() {
    if (since_watch_.seconds() < watch_seconds) return;
    since_watch_ = {};
    if (!watch_.changed()) return;
    const std::size_t index = watch_.path() == document_.path() ? document_.index() : 0;
    read_in_background([path = watch_.path(), index] { return Document::open(path, index); }, true);
}

void DocumentController::take_reload(Document fresh) {
    pending_reload_.reset();
    if (document_.has_same_bytes(fresh) && !has_read_error_) return;
    if (!fresh.skipped_flame_error().empty()) return report_read_error(fresh.skipped_flame_error());
    has_read_error_ = false;
    pending_reload_ = std::move(fresh);
    if (!document_.conflicts_with(*pending_reload_)) reload_anyway();
}

void DocumentController::reload_anyway() {
    if (!pending_reload_) return;
    document_.reload(*pending_reload_);
    pending_reload_.reset();
    on_opened();
    messages_.notify("Reloaded " + document_.title());
}

void DocumentController::leave(std::function<void()> action) {
    pending_leave_ = std::move(action);
    if (!saving() && !document_.modified()) leave_without_saving();
}

void DocumentController::leave_without_saving() {
    if (pending_leave_) std::exchange(pending_leave_, nullptr)();
}

void DocumentController::stay() {
    pending_leave_ = nullptr;
    asking_to_overwrite_ = false;
}

void DocumentController::close() {
    closed_ = true;
    disable_recovery();
}

void DocumentController::disable_recovery() {
    autosaves_ = false;
    autosave_.stop();
    if (own_recovery_) own_recovery_->discard();
    claimed_.reset();
    recovered_work_.clear();
}

void DocumentController::save(const SaveRequest& request) {
    asking_to_overwrite_ = false;
    saves_to_do_.push_back(request);
    if (saves_to_do_.size() == 1) start_saving();
}

void DocumentController::start_saving() {
    // Reloading waits for the save, after which the file is checked again.
    pending_reload_.reset();
    writer_.run(
        [this, copy = document_, request = saves_to_do_.front()] {
            return std::bind_front(&DocumentController::finish_saving, this, copy.write(request));
        },
        std::bind_front(&DocumentController::fail_saving, this));
}

void DocumentController::finish_saving(const SaveResult& result) {
    ++saves_;
    const SaveOutcome outcome = document_.finish_saving(result);
    if (outcome == SaveOutcome::merged) {
        on_opened();
        return start_saving();
    }
    saves_to_do_.pop_front();
    if (outcome == SaveOutcome::saved) {
        messages_.notify("Saved " + document_.path().string());
        watch_own_file();
        on_saved();
    }
    if (outcome == SaveOutcome::copied)
        messages_.notify(
            fmt::format("Saved a copy as {}. Other flames here have unsaved edits.", result.on_disk->path().string()));
    watch_.expect_change();
    if (saving()) return start_saving();
    asking_to_overwrite_ = outcome == SaveOutcome::conflict;
    if (!asking_to_overwrite_ && !document_.modified()) leave_without_saving();
}

void DocumentController::fail_saving(const std::string& error) {
    ++saves_;
    messages_.alert("Not saved: " + error);
    stay();
    watch_.expect_change();
    saves_to_do_.pop_front();
    if (saving()) start_saving();
}

void DocumentController::find_recovered_work() {
    recovered_work_.clear();
    claimed_ = RecoveryFile::claim(recovery_folder());
    if (!claimed_) return;
    try {
        const UnsavedWork work = claimed_->load();
        const std::string& name = work.flames.front().name();
        recovered_work_ = trimmed(name).empty() ? "a flame" : excerpt(name);
        if (work.flames.size() > 1) recovered_work_ += fmt::format(" and {} more", work.flames.size() - 1);
        if (!work.path.empty()) recovered_work_ += " in " + excerpt(work.path.filename().string());
    } catch (const Error&) {
        // A damaged file is offered by its path, and restoring it shows the error.
        recovered_work_ = claimed_->path().string();
    }
}

void DocumentController::restore_recovered_work() {
    if (!claimed_) return;
    reader_.run(
        [this, claimed = claimed_] {
            return [this, claimed, document = Document::restore(claimed->load())] {
                leave([this, claimed, document] {
                    if (claimed != claimed_) return;
                    adopt(document);
                    // The claimed file becomes this viewer's own, so that the work is on disk throughout.
                    if (const auto former = std::exchange(own_recovery_, claimed)) store_in_background(former, {});
                    autosaved_.reset();
                    find_recovered_work();
                });
            };
        },
        messages_.error_handler());
}

void DocumentController::discard_recovered_work() {
    if (claimed_) claimed_->discard();
    find_recovered_work();
}

void DocumentController::autosave() {
    if (!autosaves_ || autosave_.busy() || since_autosave_.seconds() < autosave_seconds) return;
    const UnsavedWork unsaved = document_.unsaved_work();
    if (unsaved == autosaved_) return;
    autosaved_ = unsaved;
    since_autosave_ = {};

    try {
        if (!own_recovery_) own_recovery_ = RecoveryFile::create(recovery_folder());
        store_in_background(own_recovery_, unsaved);
    } catch (const Error& error) {
        autosave_failed(error.what());
    }
}

void DocumentController::store_in_background(const std::shared_ptr<RecoveryFile>& file, const UnsavedWork& work) {
    autosave_.run(
        [file, work] {
            file->store(work);
            return [] {};
        },
        [this](const std::string& error) { autosave_failed(error); });
}

void DocumentController::autosave_failed(const std::string& error) {
    if (!std::exchange(has_reported_autosave_failure_, true))
        messages_.error = "Edits would not survive a crash: " + error;
}

} // namespace kiln::viewer
