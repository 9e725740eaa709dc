#include "viewer/live/session.hpp"

#include "base/text.hpp"
#include "viewer/live/fit.hpp"

namespace kiln::viewer {
namespace {

constexpr double watch_seconds = 0.2, notice_seconds = 5, survey_seconds = 0.5;

/// `which` is a name or a number, or empty for `index`.
Document read_document(const std::filesystem::path& path, const Overrides& overrides, std::size_t index = 0,
                       const std::string& which = {}) {
    FlameFile file = FlameFile::open(path);
    if (!which.empty()) index = file.find(which);
    return {std::move(file), excerpt(path.filename().string()), path, overrides, index};
}

Document first_document(const Options& options, std::string& error) {
    try {
        if (!options.file.empty()) {
            Document document = read_document(options.file, options.overrides, 0, options.flame);
            error = document.passed_over();
            return document;
        }
        return Document::examples(options.overrides, options.flame);
    } catch (const Error& failure) {
        error = failure.what();
        return Document::examples(options.overrides);
    }
}

} // namespace

Session::Session(Device& device, const Options& options, Settings remembered, const std::function<void()>& wake)
    : settings(std::move(remembered)), load(options.load), live(device, wake), thumbnails(device, wake),
      exporter(device, wake), lab(device), device_(device), options_(options), remembered_(settings),
      document_(first_document(options, error_)), watch_(options.file), chores_(wake) {
    settings.mode = options.mode.value_or(settings.mode);
    quality() = options.quality.value_or(quality());
}

Settings Session::settings_to_keep() const {
    Settings kept = settings;
    if (kept.mode == options_.mode) kept.mode = remembered_.mode;
    for (const auto quality : {&Settings::gpu_quality, &Settings::cpu_quality})
        if (kept.*quality == options_.quality) kept.*quality = remembered_.*quality;
    return kept;
}

void Session::update() {
    chores_.deliver();
    thumbnails.deliver();
    exporter.deliver();
    status_ = live.status();
    watch_file();
    continue_survey();
    if (since_notice_.seconds() > notice_seconds) notice_.clear();
}

void Session::submit(const Surface& surface) {
    scene_ = {.flame = document_.flame(),
              .look = document_.look(),
              .subject = subject_,
              .width = surface.width,
              .height = surface.height,
              .stage = surface.stage,
              .mode = mode(),
              .load = load,
              .quality = quality(),
              .seed = options_.seed,
              // A mode is not to be judged by the general kernel.
              .specialise = measuring() ? Specialise::always : Specialise::in_background,
              .through_host = surface.through_host};
    if (view_ != View::picture && !measuring()) scene_.rival = settings.rival;

    Request request{scene_, !surface.visible || lab.busy()};
    if (hovered && scene_.rival) {
        const Position point = scene_.camera().to_plane(*hovered + Position{0.5, 0.5});
        request.probe = {point.x, point.y};
    }
    live.request(request);
}

bool Session::animated() const {
    return status_.working || exporter.busy() || lab.busy() || chores_.busy() || measuring() || !notice_.empty();
}

void Session::open(const std::filesystem::path& path) {
    watch_ = FileWatch(path);
    open_in_background([path, overrides = options_.overrides] { return read_document(path, overrides); });
}

void Session::open_text(const std::string& text) {
    open_in_background([text, overrides = options_.overrides] {
        return Document(FlameFile::parse(text, "pasted text"), "Pasted", {}, overrides);
    });
}

void Session::open_examples() {
    open_in_background([overrides = options_.overrides] { return Document::examples(overrides); });
}

void Session::open_in_background(const std::function<Document()>& read, bool reloading) {
    chores_.run([=, this] { return [=, this, document = read()] { adopt(document, reloading); }; }, failure_handler());
}

void Session::adopt(Document document, bool reloading) {
    if (reloading) {
        if (document.path() != watch_.path()) return;
        if (document.path() == document_.path() && !document.passed_over().empty()) {
            error_ = document.passed_over();
            return;
        }
        notify("Reloaded " + document.title());
    }
    document_ = std::move(document);
    ++subject_;
    error_ = document_.passed_over();
    thumbnails.clear();
    if (watch_.path() != document_.path()) watch_ = FileWatch(document_.path());
}

void Session::watch_file() {
    if (since_watch_.seconds() < watch_seconds) return;
    since_watch_ = {};
    if (!watch_.changed()) return;
    const std::size_t index = watch_.path() == document_.path() ? document_.index() : 0;
    open_in_background(
        [path = watch_.path(), overrides = options_.overrides, index] { return read_document(path, overrides, index); },
        true);
}

void Session::dismiss_error() {
    error_.clear();
    // Until now, a file that failed to open was watched in case it was mended.
    if (watch_.path() != document_.path()) watch_ = FileWatch(document_.path());
}

void Session::select(std::size_t index) {
    try {
        document_.select(index);
        ++subject_;
        dismiss_error();
    } catch (const Error& error) {
        error_ = error.what();
    }
}

void Session::fit() {
    chores_.run(
        [this, flame = document_.flame(), look = document_.look(), subject = subject_] {
            return [this, subject, fitted = fit_to_frame(device_, *flame, look)] {
                if (subject == subject_) edit([&](Flame& shown) { copy_camera(fitted, shown); });
            };
        },
        failure_handler());
}

void Session::reset_camera() {
    edit([&](Flame& flame) { copy_camera(document_.saved(), flame); });
}

void Session::set_mode(Mode mode) {
    surveyed_.reset();
    settings.mode = mode;
}

void Session::set_view(View view) {
    if (view_ == View::picture && settings.rival == settings.mode)
        settings.rival = can_lose(settings.mode) ? Mode::tiled : Mode::racy;
    view_ = view;
}

void Session::show_race() {
    set_mode(Mode::racy);
    settings.rival = Mode::tiled;
    view_ = View::split;
    divider = 0.5;
}

void Session::measure_all_modes() { surveyed_ = 0; }

void Session::continue_survey() {
    if (!surveyed_ || status_.scene != scene_ || scene_.mode != mode() || scene_.specialise != Specialise::always)
        return;
    const bool long_enough = !status_.draft && status_.statistics.iterate_seconds >= survey_seconds;
    const bool ended = status_.progress >= 1 || !status_.error.empty();
    if ((long_enough || ended) && ++*surveyed_ == mode_choices.size()) surveyed_.reset();
}

void Session::export_picture(const Flame& flame, bool transparent, const std::filesystem::path& path) {
    // A picture to keep is always exact, whatever mode is being studied.
    const RenderSettings how{.look = document_.look(),
                             .sampling = {.seed = options_.seed, .jitter = load.jitter},
                             .transparent = transparent};
    exporter.start(
        flame, how, path, [this](const std::string& message) { notify(message); }, failure_handler());
}

void Session::notify(const std::string& message) {
    notice_ = message;
    since_notice_ = {};
}

Worker::Failure Session::failure_handler() {
    return [this](const std::string& message) { error_ = message; };
}

} // namespace kiln::viewer
