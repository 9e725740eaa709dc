#include "apps/viewer/live/desk.hpp"

#include "render/recipe.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <utility>

namespace kiln::viewer {
namespace {

constexpr double watch_seconds = 0.2, keep_seconds = 1;

/// A picture opens in the look that it was drawn in, unless the command line names another.
Document open_file(const std::filesystem::path& path, Overrides overrides, std::size_t index = 0,
                   const std::string& which = {}) {
    if (const auto recipe = recipe_of_file(path); recipe && !overrides.look) overrides.look = recipe->look;
    return Document::open(path, overrides, index, which);
}

Document first_document(const std::string& file, const std::string& flame, const Overrides& overrides,
                        std::string& error) {
    try {
        Document document = file.empty() ? Document::examples(overrides, flame) : open_file(file, overrides, 0, flame);
        error = document.passed_over();
        return document;
    } catch (const Error& failure) {
        error = failure.what();
        return Document::examples(overrides);
    }
}

} // namespace

Desk::Desk(const std::string& file, const std::string& flame, const Overrides& overrides, Listener listener)
    : document_(first_document(file, flame, overrides, first_error_)), overrides_(overrides),
      listener_(std::move(listener)), watch_(file), reader_(listener_.wake), keeper_([] {}) {
    find_offer();
}

void Desk::update() {
    if (closed_) return;
    reader_.deliver();
    watch_file();
    keep_work();
}

void Desk::open(const std::filesystem::path& path) {
    watch_ = FileWatch(path);
    read_in_background([path, overrides = overrides_] { return open_file(path, overrides); });
}

void Desk::open_text(const std::string& text, const std::string& title) {
    read_in_background([=, overrides = overrides_] {
        return Document(FlameFile::parse(text, lower_case(title) + " text"), title, {}, overrides);
    });
}

void Desk::open_examples() {
    read_in_background([overrides = overrides_] { return Document::examples(overrides); });
}

void Desk::read_in_background(const std::function<Document()>& read, bool reloading) {
    const auto arrived = [this, reloading, saves = saves_](const Document& document) {
        if (reloading && (document.path() != watch_.path() || saves != saves_)) return;
        if (reloading && document.path() == document_.path()) return take_reload(document);
        watch_own_file();
        leave([this, document] { adopt(document); });
    };
    reader_.run([=] { return [arrived, document = read()] { arrived(document); }; },
                [this](const std::string& why) { complain(why); });
}

void Desk::complain(const std::string& why) {
    has_complained_ = true;
    listener_.error(why);
}

void Desk::adopt(Document document) {
    document_ = std::move(document);
    has_complained_ = false;
    held_.reset();
    // Saving on the way here may have changed the very file that was read, so it is looked at once more.
    watch_ = FileWatch(document_.path());
    watch_.expect_change();
    listener_.opened();
}

void Desk::watch_own_file() {
    has_complained_ = false;
    if (watch_.path() == document_.path()) return;
    watch_ = FileWatch(document_.path());
    watch_.expect_change();
}

void Desk::watch_file() {
    if (since_watch_.seconds() < watch_seconds) return;
    since_watch_ = {};
    if (!watch_.changed()) return;
    const std::size_t index = watch_.path() == document_.path() ? document_.index() : 0;
    read_in_background(
        [path = watch_.path(), overrides = overrides_, index] { return open_file(path, overrides, index); }, true);
}

void Desk::take_reload(Document fresh) {
    held_.reset();
    if (document_.has_bytes_of(fresh) && !has_complained_) return;
    if (!fresh.passed_over().empty()) return complain(fresh.passed_over());
    has_complained_ = false;
    held_ = std::move(fresh);
    if (!document_.conflicts_with(*held_)) reload_anyway();
}

void Desk::reload_anyway() {
    if (!held_) return;
    document_.reload(std::move(*held_));
    held_.reset();
    listener_.opened();
    listener_.notice("Reloaded " + document_.title());
}

void Desk::leave(std::function<void()> action) {
    leaving_ = std::move(action);
    if (!document_.modified()) leave_without_saving();
}

void Desk::leave_without_saving() {
    if (leaving_) std::exchange(leaving_, nullptr)();
}

void Desk::close() {
    leave([this] {
        closed_ = true;
        forgo_recovery();
    });
}

void Desk::forgo_recovery() {
    keeper_.reset();
    if (own_recovery_) own_recovery_->discard();
    offered_.reset();
    offer_.clear();
}

bool Desk::save(bool overwrite) {
    if (!document_.save(overwrite)) return false;
    listener_.notice("Saved " + document_.path().string());
    after_saving();
    return true;
}

void Desk::save_as(const std::filesystem::path& path, bool only_this_flame) {
    document_.save_as(path, only_this_flame);
    listener_.notice(document_.modified()
                         ? fmt::format("Saved a copy as {}. Other flames here have unsaved edits.", path.string())
                         : "Saved " + path.string());
    if (!document_.modified()) after_saving();
}

void Desk::after_saving() {
    ++saves_;
    held_.reset();
    watch_own_file();
    listener_.saved();
    leave_without_saving();
}

void Desk::find_offer() {
    offer_.clear();
    offered_ = RecoveryFile::claim(recovery_folder_);
    if (!offered_) return;
    try {
        const UnsavedWork work = offered_->load();
        const std::string& name = work.flames.begin()->second.info.name;
        offer_ = trimmed(name).empty() ? "a flame" : excerpt(name);
        if (work.flames.size() > 1) offer_ += fmt::format(" and {} more", work.flames.size() - 1);
        if (!work.path.empty()) offer_ += " in " + excerpt(work.path.filename().string());
    } catch (const Error&) {
        // Restoring it will say what is wrong.
        offer_ = offered_->path().string();
    }
}

void Desk::restore_offer() {
    if (!offered_) return;
    reader_.run(
        [this, offered = offered_, overrides = overrides_] {
            return [this, offered, document = Document::restore(offered->load(), overrides)] {
                leave([this, offered, document] {
                    if (offered != offered_) return;
                    adopt(document);
                    // Its file becomes this viewer's own, so the work is on disk throughout.
                    if (const auto former = std::exchange(own_recovery_, offered)) store_in_background(former, {});
                    kept_.reset();
                    find_offer();
                });
            };
        },
        listener_.error);
}

void Desk::discard_offer() {
    if (offered_) offered_->discard();
    find_offer();
}

void Desk::keep_work() {
    if (!keeper_) return;
    keeper_->deliver();
    if (keeper_->busy() || since_kept_.seconds() < keep_seconds) return;
    std::vector<std::shared_ptr<const Flame>> unsaved;
    for (const std::size_t index : document_.modified_flames()) unsaved.push_back(document_.edited(index));
    if (unsaved == kept_) return;
    kept_ = unsaved;
    since_kept_ = {};

    try {
        if (!own_recovery_) own_recovery_ = RecoveryFile::create(recovery_folder_);
        store_in_background(own_recovery_, document_.unsaved_work());
    } catch (const Error& error) {
        keeping_failed(error.what());
    }
}

void Desk::store_in_background(const std::shared_ptr<RecoveryFile>& file, const UnsavedWork& work) {
    if (!keeper_) return;
    keeper_->run(
        [file, work] {
            file->store(work);
            return [] {};
        },
        [this](const std::string& why) { keeping_failed(why); });
}

void Desk::keeping_failed(const std::string& why) {
    if (!std::exchange(has_said_keeping_failed_, true)) listener_.error("Edits would not survive a crash: " + why);
}

} // namespace kiln::viewer
