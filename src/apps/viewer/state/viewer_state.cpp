#include "apps/viewer/state/viewer_state.hpp"

#include "breeding/framing.hpp"
#include "flame/look.hpp"
#include "render/picture_file.hpp"

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

constexpr double notice_seconds = 5, measuring_seconds = 0.5;
constexpr std::string_view refusal = "Not changed: ";

} // namespace

ViewerState::ViewerState(Device& device, const Options& options, Settings remembered, const std::function<void()>& wake)
    : settings(std::move(remembered)), load(options.load), render_device(device, options.threads, wake),
      documents(options.file, options.flame, options.overrides,
                {.wake = wake,
                 .opened =
                     [this] {
                         start_on_another_flame();
                         thumbnails.clear();
                         error_ = document().skipped_flame_error();
                     },
                 .saved = [this] { thumbnails.clear(); },
                 .notice = [this](const std::string& message) { notify(message); },
                 .error = failure_handler()}),
      live(render_device, wake), thumbnails(render_device, wake), breeding_grid(render_device, wake),
      exporter(render_device, {.wake = wake,
                               .notice = [this](const std::string& message) { notify(message); },
                               .warning = [this](const std::string& message) { alert_about_export(message); },
                               .error = failure_handler()}),
      lab_(std::make_unique<lab::BackgroundLab>(device)), lab_device_(&device), options_(options),
      remembered_(settings), error_(documents.first_error()), background_(wake) {
    // A settings file may hold a lossy mode, which is never the one to start with.
    if (can_lose(remembered_.mode)) remembered_.mode = Mode::automatic;
    lossless_mode_ = remembered_.mode;
    set_mode(options.mode.value_or(remembered_.mode));
    if (options.quality) settings.gpu_quality = settings.cpu_quality = *options.quality;
}

Settings ViewerState::settings_to_keep() const {
    Settings kept = settings;
    kept.mode = lossless_mode_ == options_.mode ? remembered_.mode : lossless_mode_;
    for (const auto quality : {&Settings::gpu_quality, &Settings::cpu_quality})
        if (kept.*quality == options_.quality) kept.*quality = remembered_.*quality;
    return kept;
}

void ViewerState::update() {
    documents.update();
    background_.deliver();
    thumbnails.deliver();
    breeding_grid.deliver();
    exporter.deliver();
    asking_to_stop_export_ = asking_to_stop_export_ && exporter.busy();
    for (const std::string& message : render_device.take_warnings()) alert(message);
    status_ = live.status();
    continue_measuring();
    if (since_notice_.seconds() > notice_seconds) notice_.clear();
}

void ViewerState::submit(const WindowInfo& surface) {
    spec_ = {.flame = shown(),
             .look = document().look_of_flame(*shown()),
             .flame_id = flame_id_,
             .width = surface.width,
             .height = surface.height,
             .viewport = surface.viewport,
             .viewpoint = viewpoint,
             .mode = mode(),
             .load = load,
             .quality = quality(),
             .seed = options_.seed,
             // A mode is not to be judged by the general kernel.
             .specialise = measuring() ? Specialise::always : Specialise::in_background,
             .through_host = surface.through_host};
    if (comparison_ != Comparison::none && !measuring()) spec_.rival = settings.rival;

    Request request{spec_, !surface.visible || lab_->busy() || breeding_grid.busy()};
    if (hovered && spec_.rival) {
        const Position point = spec_.camera().to_plane(*hovered + Position{0.5, 0.5});
        request.probe = {point.x, point.y};
    }
    live.request(request);
}

bool ViewerState::animated() const {
    return status_.working || exporter.busy() || lab_->busy() || breeding_grid.busy() || background_.busy() ||
           documents.busy() || measuring() || !notice_.empty();
}

void ViewerState::dismiss_error() {
    error_.clear();
    documents.watch_own_file();
}

void ViewerState::start_on_another_flame() {
    ++flame_id_;
    viewpoint = {};
    animation_frame_.reset();
}

void ViewerState::select(std::size_t index) {
    try {
        documents.document().select(index);
        start_on_another_flame();
        dismiss_error();
    } catch (const Error& error) {
        error_ = error.what();
    }
}

void ViewerState::with_editor(const std::function<void(editing::Editor&)>& act) {
    const auto before = document().flame();
    try {
        act(documents.document().editor());
    } catch (const Error& error) {
        error_ = fmt::format("{}{}", refusal, error.what());
        return;
    }
    if (document().flame() == before) return;
    animation_frame_.reset();
    if (error_.starts_with(refusal)) error_.clear();
}

void ViewerState::edit(const std::string& what, const editing::Change& change) {
    with_editor([&](editing::Editor& editor) { editor.edit(what, change); });
}

void ViewerState::replace_flame(const std::string& what, Flame flame) {
    flame.sampling.passes = passes_of(flame.sampling, document().look_of_flame(flame));
    with_editor([&](editing::Editor& editor) {
        editor.replace(what, std::move(flame));
        start_on_another_flame();
    });
}

void ViewerState::show_animation_frame(std::shared_ptr<const Flame> flame) { animation_frame_ = std::move(flame); }

std::vector<std::string> ViewerState::warnings() const {
    std::vector<std::string> lines;
    if (!shown()->info.unsupported.empty()) lines.push_back(unsupported_warning(*shown()));
    for (const Warning& warning : shown()->info.warnings) lines.push_back(warning.text());
    if (status_.spec.flame_id != flame_id_) return lines;
    lines.insert(lines.end(), status_.warnings.begin(), status_.warnings.end());
    if (status_.statistics.iterations > 0 && status_.statistics.deposits == 0) {
        // From another viewpoint, the cause would describe a frame that is not the flame's.
        if (views_frame() && !status_.why_blank.empty()) lines.push_back(status_.why_blank);
        lines.emplace_back("Nothing is drawn in view. F looks for the flame, and Ctrl+Z takes an edit back.");
    }
    return lines;
}

void ViewerState::in_background(Worker::Task task) { background_.run(std::move(task), failure_handler()); }

void ViewerState::fit() {
    in_background([this, flame = without_solo(), look = document().look(), flame_id = flame_id_] {
        return [this, flame_id, fitted = viewpoint_of(*flame, look, breeding::fit_to_frame(*flame, look))] {
            if (flame_id == flame_id_) viewpoint = fitted;
        };
    });
}

void ViewerState::set_frame_to_view() {
    with_editor([&](editing::Editor& editor) {
        editor.edit("Set the frame", [&](Flame& flame) { set_frame(flame, document().look(), viewpoint); });
        editor.finish_step();
        viewpoint = {};
    });
}

void ViewerState::set_mode(Mode mode) {
    measured_mode_.reset();
    settings.mode = mode;
    if (!can_lose(mode)) lossless_mode_ = mode;
}

void ViewerState::set_comparison(Comparison view) {
    if (comparison_ == Comparison::none && settings.rival == settings.mode)
        settings.rival = can_lose(settings.mode) ? Mode::tiled : Mode::racy;
    if (comparison_ != Comparison::none && view == Comparison::none && can_lose(settings.mode)) leave_lossy_mode();
    comparison_ = view;
}

void ViewerState::show_race() {
    set_mode(Mode::racy);
    settings.rival = Mode::tiled;
    comparison_ = Comparison::split;
    divider = 0.5;
}

void ViewerState::measure_all_modes() { measured_mode_ = 0; }

void ViewerState::continue_measuring() {
    if (!measured_mode_ || status_.spec != spec_ || spec_.mode != mode() || spec_.specialise != Specialise::always)
        return;
    const bool long_enough = !status_.draft && status_.statistics.iterate_seconds >= measuring_seconds;
    const bool ended = status_.progress >= 1 || !status_.error.empty();
    if ((long_enough || ended) && ++*measured_mode_ == mode_choices.size()) measured_mode_.reset();
}

FlameOptions ViewerState::export_options(const ExportRequest& request, Look look) const {
    // As on screen, what Kiln does not support is left out under a warning.
    return {.size = request.size,
            .quality = request.quality,
            .supersample = request.supersample,
            .look = look,
            .sampling = {.seed = options_.seed, .jitter = load.jitter},
            .ignore_unknown = true};
}

void ViewerState::export_picture(const ExportRequest& request, bool transparent) {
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

void ViewerState::alert_about_export(const std::string& warning) {
    if (std::ranges::count(warnings(), warning) == 0) alert("Export: " + warning);
}

void ViewerState::run_lab(std::size_t first, std::size_t end) {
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

void ViewerState::quit() {
    asking_to_stop_export_ = exporter.busy();
    if (!asking_to_stop_export_) documents.close();
}

void ViewerState::answer_about_export(bool quit_anyway) {
    asking_to_stop_export_ = false;
    if (quit_anyway) documents.close();
}

void ViewerState::alert(const std::string& message) {
    if (std::ranges::count(alerts_, message) == 0) alerts_.push_back(message);
}

void ViewerState::notify(const std::string& message) {
    notice_ = message;
    since_notice_ = {};
}

Worker::ErrorHandler ViewerState::failure_handler() {
    return [this](const std::string& message) { error_ = message; };
}

} // namespace kiln::viewer
