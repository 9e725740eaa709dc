#include "viewer/live/session.hpp"

#include "breeding/framing.hpp"
#include "picture/looks.hpp"
#include "render/job.hpp"

namespace kiln::viewer {
namespace {

constexpr double notice_seconds = 5, survey_seconds = 0.5;
constexpr std::string_view refusal = "Not changed: ";

} // namespace

Session::Session(Device& device, const Options& options, Settings remembered, const std::function<void()>& wake)
    : settings(std::move(remembered)), load(options.load),
      desk(options.file, options.flame, options.overrides,
           {.wake = wake,
            .opened =
                [this] {
                    take_new_subject();
                    thumbnails.clear();
                    error_ = document().passed_over();
                },
            .saved = [this] { thumbnails.clear(); },
            .notice = [this](const std::string& message) { notify(message); },
            .error = failure_handler()}),
      live(device, wake), thumbnails(device, wake), nursery(device, wake), exporter(device, wake), lab(device),
      device_(device), options_(options), remembered_(settings), error_(desk.first_error()), chores_(wake) {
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
    desk.update();
    chores_.deliver();
    thumbnails.deliver();
    nursery.deliver();
    exporter.deliver();
    status_ = live.status();
    continue_survey();
    if (since_notice_.seconds() > notice_seconds) notice_.clear();
}

void Session::submit(const Surface& surface) {
    scene_ = {.flame = shown(),
              .look = document().look_of_flame(*shown()),
              .subject = subject_,
              .width = surface.width,
              .height = surface.height,
              .stage = framed(surface.stage),
              .mode = mode(),
              .load = load,
              .quality = quality(),
              .seed = options_.seed,
              // A mode is not to be judged by the general kernel.
              .specialise = measuring() ? Specialise::always : Specialise::in_background,
              .through_host = surface.through_host};
    if (view_ != View::picture && !measuring()) scene_.rival = settings.rival;

    Request request{scene_, !surface.visible || lab.busy() || nursery.busy()};
    if (hovered && scene_.rival) {
        const Position point = scene_.camera().to_plane(*hovered + Position{0.5, 0.5});
        request.probe = {point.x, point.y};
    }
    live.request(request);
}

bool Session::animated() const {
    return status_.working || exporter.busy() || lab.busy() || nursery.busy() || chores_.busy() || desk.busy() ||
           measuring() || !notice_.empty();
}

void Session::dismiss_error() {
    error_.clear();
    desk.watch_own_file();
}

void Session::take_new_subject() {
    ++subject_;
    pull_back = 1;
    instead_.reset();
}

void Session::select(std::size_t index) {
    try {
        desk.document().select(index);
        take_new_subject();
        dismiss_error();
    } catch (const Error& error) {
        error_ = error.what();
    }
}

void Session::with_editor(const std::function<void(editing::Editor&)>& act) {
    const auto before = document().flame();
    try {
        act(desk.document().editor());
    } catch (const Error& error) {
        error_ = fmt::format("{}{}", refusal, error.what());
        return;
    }
    if (document().flame() == before) return;
    instead_.reset();
    if (error_.starts_with(refusal)) error_.clear();
}

void Session::edit(const std::string& what, const editing::Change& change) {
    with_editor([&](editing::Editor& editor) { editor.edit(what, change); });
}

void Session::replace_flame(const std::string& what, Flame flame) {
    apply_look_defaults(flame, document().look_of_flame(flame));
    with_editor([&](editing::Editor& editor) {
        editor.replace(what, std::move(flame));
        take_new_subject();
    });
}

void Session::show_instead(std::shared_ptr<const Flame> flame) { instead_ = std::move(flame); }

Rect Session::framed(const Rect& stage) const {
    if (pull_back == 1 || view_ != View::picture) return stage;
    const double width = stage.width / pull_back, height = stage.height / pull_back;
    return {stage.centre().x - width / 2, stage.centre().y - height / 2, width, height};
}

std::vector<std::string> Session::warnings() const {
    std::vector<std::string> lines;
    if (!shown()->unsupported.empty()) lines.push_back(unsupported_warning(*shown()));
    if (status_.scene.subject != subject_) return lines;
    lines.insert(lines.end(), status_.warnings.begin(), status_.warnings.end());
    if (status_.statistics.iterations > 0 && status_.statistics.deposits == 0)
        lines.emplace_back("Nothing is drawn in view. F looks for the flame, and Ctrl+Z takes an edit back.");
    return lines;
}

void Session::in_background(Worker::Job job) { chores_.run(std::move(job), failure_handler()); }

void Session::fit() {
    in_background([this, flame = document().flame(), look = document().look(), subject = subject_] {
        return [this, subject, fitted = breeding::fit_to_frame(*flame, look)] {
            if (subject == subject_) edit("Fit the flame", [&](Flame& edited) { copy_camera(fitted, edited); });
        };
    });
}

void Session::reset_camera() {
    pull_back = 1;
    edit("Reset the camera", [&](Flame& flame) { copy_camera(editor().origin(), flame); });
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
    const RenderSettings how{.look = document().look(),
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
