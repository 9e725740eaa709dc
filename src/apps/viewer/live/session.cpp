#include "apps/viewer/live/session.hpp"

#include "breeding/framing.hpp"
#include "flame/look.hpp"
#include "render/picture_file.hpp"

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

constexpr double notice_seconds = 5, survey_seconds = 0.5;
constexpr std::string_view refusal = "Not changed: ";

} // namespace

Session::Session(Device& device, const Options& options, Settings remembered, const std::function<void()>& wake)
    : settings(std::move(remembered)), load(options.load), render_device(device, options.threads, wake),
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
      live(render_device, wake), thumbnails(render_device, wake), nursery(render_device, wake),
      exporter(render_device, {.wake = wake,
                               .notice = [this](const std::string& message) { notify(message); },
                               .warning = [this](const std::string& message) { alert_about_export(message); },
                               .error = failure_handler()}),
      lab_(std::make_unique<lab::BackgroundLab>(device)), lab_device_(&device), options_(options),
      remembered_(settings), error_(desk.first_error()), chores_(wake) {
    // A settings file may hold a lossy mode, which is never the one to start with.
    if (can_lose(remembered_.mode)) remembered_.mode = Mode::automatic;
    lossless_mode_ = remembered_.mode;
    set_mode(options.mode.value_or(remembered_.mode));
    if (options.quality) settings.gpu_quality = settings.cpu_quality = *options.quality;
}

Settings Session::settings_to_keep() const {
    Settings kept = settings;
    kept.mode = lossless_mode_ == options_.mode ? remembered_.mode : lossless_mode_;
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
    asking_to_stop_export_ = asking_to_stop_export_ && exporter.busy();
    for (const std::string& message : render_device.take_warnings()) alert(message);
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
              .stage = surface.stage,
              .viewpoint = viewpoint,
              .mode = mode(),
              .load = load,
              .quality = quality(),
              .seed = options_.seed,
              // A mode is not to be judged by the general kernel.
              .specialise = measuring() ? Specialise::always : Specialise::in_background,
              .through_host = surface.through_host};
    if (view_ != View::picture && !measuring()) scene_.rival = settings.rival;

    Request request{scene_, !surface.visible || lab_->busy() || nursery.busy()};
    if (hovered && scene_.rival) {
        const Position point = scene_.camera().to_plane(*hovered + Position{0.5, 0.5});
        request.probe = {point.x, point.y};
    }
    live.request(request);
}

bool Session::animated() const {
    return status_.working || exporter.busy() || lab_->busy() || nursery.busy() || chores_.busy() || desk.busy() ||
           measuring() || !notice_.empty();
}

void Session::dismiss_error() {
    error_.clear();
    desk.watch_own_file();
}

void Session::take_new_subject() {
    ++subject_;
    viewpoint = {};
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
    flame.sampling.passes = passes_of(flame.sampling, document().look_of_flame(flame));
    with_editor([&](editing::Editor& editor) {
        editor.replace(what, std::move(flame));
        take_new_subject();
    });
}

void Session::show_instead(std::shared_ptr<const Flame> flame) { instead_ = std::move(flame); }

std::vector<std::string> Session::warnings() const {
    std::vector<std::string> lines;
    if (!shown()->info.unsupported.empty()) lines.push_back(unsupported_warning(*shown()));
    lines.insert(lines.end(), shown()->info.warnings.begin(), shown()->info.warnings.end());
    if (status_.scene.subject != subject_) return lines;
    lines.insert(lines.end(), status_.warnings.begin(), status_.warnings.end());
    if (status_.statistics.iterations > 0 && status_.statistics.deposits == 0) {
        // From another viewpoint, the cause would describe a frame that is not the flame's.
        if (views_frame() && !status_.why_blank.empty()) lines.push_back(status_.why_blank);
        lines.emplace_back("Nothing is drawn in view. F looks for the flame, and Ctrl+Z takes an edit back.");
    }
    return lines;
}

void Session::in_background(Worker::Job job) { chores_.run(std::move(job), failure_handler()); }

void Session::fit() {
    in_background([this, flame = without_solo(), look = document().look(), subject = subject_] {
        return [this, subject, fitted = viewpoint_of(*flame, look, breeding::fit_to_frame(*flame, look))] {
            if (subject == subject_) viewpoint = fitted;
        };
    });
}

void Session::set_frame_to_view() {
    with_editor([&](editing::Editor& editor) {
        editor.edit("Set the frame", [&](Flame& flame) { set_frame(flame, document().look(), viewpoint); });
        editor.finish_step();
        viewpoint = {};
    });
}

void Session::set_mode(Mode mode) {
    surveyed_.reset();
    settings.mode = mode;
    if (!can_lose(mode)) lossless_mode_ = mode;
}

void Session::set_view(View view) {
    if (view_ == View::picture && settings.rival == settings.mode)
        settings.rival = can_lose(settings.mode) ? Mode::tiled : Mode::racy;
    if (view_ != View::picture && view == View::picture && can_lose(settings.mode)) leave_lossy_mode();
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

FlameOptions Session::export_options(const ExportRequest& request, Look look) const {
    // As on screen, what Kiln does not support is left out under a warning.
    return {.size = request.size,
            .quality = request.quality,
            .supersample = request.supersample,
            .look = look,
            .sampling = {.seed = options_.seed, .jitter = load.jitter},
            .ignore_unknown = true};
}

void Session::export_picture(const ExportRequest& request, bool transparent) {
    Flame flame = *without_solo();
    const Look look = document().look_of_flame(flame);
    set_frame(flame, look, request.viewpoint);
    // The job's mode is always a lossless one, whichever is being studied.
    Job job = make_job(std::move(flame), export_options(request, look));
    job.settings.transparent = transparent;
    fit_to_file(job.settings, request.path, job.flame);
    const auto work = [job, path = request.path](Device& device, const ProgressCallback& progress,
                                                 const std::stop_token& stop) {
        const auto picture = render_picture(device, job.flame, job.settings, progress, stop);
        if (!picture || stop.stop_requested()) return Exporter::Result{};
        write_picture(path, picture->image, job.flame, job.settings);
        return Exporter::Result{.saved = true};
    };
    exporter.start(request.path, FileKind::picture, document().path(), work);
    for (const std::string& warning : job.warnings) alert_about_export(warning);
}

void Session::alert_about_export(const std::string& warning) {
    if (std::ranges::count(warnings(), warning) == 0) alert("Export: " + warning);
}

void Session::run_lab(std::size_t first, std::size_t end) {
    if (lab_->busy()) return;
    try {
        // The lab reports its own failures, so this call is the one that finds out whether the device has been lost.
        render_device.run([](Device& current) { return current.free_bytes(); });
    } catch (const Error& error) {
        return report_error(error.what());
    }
    if (Device& current = device(); std::exchange(lab_device_, &current) != &current)
        lab_ = std::make_unique<lab::BackgroundLab>(current);
    lab_->start(first, end);
}

void Session::quit() {
    asking_to_stop_export_ = exporter.busy();
    if (!asking_to_stop_export_) desk.close();
}

void Session::answer_about_export(bool quit_anyway) {
    asking_to_stop_export_ = false;
    if (quit_anyway) desk.close();
}

void Session::alert(const std::string& message) {
    if (std::ranges::count(alerts_, message) == 0) alerts_.push_back(message);
}

void Session::notify(const std::string& message) {
    notice_ = message;
    since_notice_ = {};
}

Worker::Failure Session::failure_handler() {
    return [this](const std::string& message) { error_ = message; };
}

} // namespace kiln::viewer
