#include "apps/viewer/state/viewer_state.hpp"

#include "apps/viewer/state/race_flame.hpp"
#include "breeding/framing.hpp"
#include "flame/motion_curves.hpp"
#include "render/recipe.hpp"

#include <algorithm>
#include <utility>

namespace kiln::viewer {
namespace {

constexpr double notice_seconds = 5, measuring_seconds = 0.5;
constexpr std::string_view refusal = "Not changed: ";

} // namespace

ViewerState::ViewerState(Device& device, const Options& given, const Settings& stored, std::function<void()> wake)
    : command_line(given), settings(stored), options(command_line.render),
      queue(std::make_shared<UiQueue>(std::move(wake))),
      devices(device, command_line.device.threads,
              [this](const std::string& cause) {
                  queue->post([this, cause] {
                      messages.alert("The GPU has failed, so the CPU renders until Kiln is started again. Your edits "
                                     "are kept. The cause: " +
                                     cause);
                  });
              }),
      documents(command_line.file, command_line.flame, *queue, messages), second_pack({}, {}, *queue, messages),
      live(devices, *queue), lab_(std::make_unique<lab::BackgroundLab>(device)), lab_device_(&device), stored_(stored) {
    // The device outlives this object, and may still warn afterwards.
    device.on_warning([this, weak_queue = std::weak_ptr(queue)](const Warning& warning) {
        if (const auto alive = weak_queue.lock()) alive->post([this, warning] { messages.alert(warning.text()); });
    });
    documents.on_saved = [this] { remember_file(document().path()); };
    second_pack.on_saved = second_pack.on_opened = [this] { remember_file(second_pack.document().path()); };
    documents.on_opened = [this] {
        remember_file(document().path());
        leave_race_flame();
        apply_recipe();
        start_on_another_flame();
        thumbnails.clear();
        messages.error = document().skipped_flame_error();
    };
    apply_recipe();
    remember_file(document().path());
    documents.find_recovered_work();

    // A settings file may hold a lossy mode, but the viewer never starts in one unasked.
    if (can_lose(stored_.mode)) stored_.mode = Mode::automatic;
    lossless_mode_ = stored_.mode;
    set_mode(command_line.mode.value_or(stored_.mode));
    if (command_line.quality) settings.gpu_quality = settings.cpu_quality = *command_line.quality;
}

/// Makes a picture open with the look, seed and jitter that it was rendered with, unless the command line sets them.
void ViewerState::apply_recipe() {
    if (std::exchange(recipe_, document().recipe()) == document().recipe()) return;
    options = with_recipe(command_line.render, recipe_.value_or(RenderOptions{}));
    // The user may zoom deeper than the picture did.
    options.precision = Precision::automatic;
}

void ViewerState::remember_file(const std::filesystem::path& path) {
    std::error_code gone;
    if (!std::filesystem::is_regular_file(path, gone)) return;
    const std::string name = std::filesystem::absolute(path, gone).lexically_normal();
    std::vector<std::string>& recent = settings.recent_files;
    std::erase(recent, name);
    recent.insert(recent.begin(), name);
    recent.resize(std::min(recent.size(), max_recent_files));
}

Settings ViewerState::settings_to_keep() const {
    Settings kept = settings;
    kept.mode = lossless_mode_ == command_line.mode ? stored_.mode : lossless_mode_;
    for (const auto quality : {&Settings::gpu_quality, &Settings::cpu_quality})
        if (kept.*quality == command_line.quality) kept.*quality = stored_.*quality;
    return kept;
}

void ViewerState::update() {
    queue->run_pending();
    documents.update();
    second_pack.update();
    asking_to_stop_export_ = asking_to_stop_export_ && exporter.busy();
    status_ = live.status();
    continue_measuring();
    if (messages.since_notice.seconds() > notice_seconds) messages.notice.clear();
}

const std::shared_ptr<const Flame>& ViewerState::shown() const {
    const std::shared_ptr<const Flame>& source = race_flame_ || player.flame() ? without_solo() : editor().shown();
    if (source->animation.motion_curves.empty() || !has_motion_curves(*source, options.look)) return source;
    if (std::exchange(with_curves_applied_.source, source) != source) {
        // The camera's curves would overrule the viewpoint. The layers keep theirs, for the motion blur.
        Flame flame = at_own_frame(*source, look_of(*source, options.look));
        flame.layers = source->layers;
        with_curves_applied_.flame = std::make_shared<const Flame>(std::move(flame));
    }
    return with_curves_applied_.flame;
}

void ViewerState::submit(Size window, const Rect& viewport, bool visible, bool through_host) {
    if (visible) player.update(document(), options.look);
    if (visible && player.playing()) queue->wake();

    spec_ = {shown(), flame_id_, options, window.width, window.height, viewport, viewpoint, resolution};
    spec_.through_host = through_host;
    spec_.options.look = look_of(*shown(), options.look);
    spec_.options.quality = race_flame_ && is_gpu(device()) ? race_gpu_quality : quality();
    spec_.options.mode = mode();
    spec_.options.ignore_unknown = true;
    // Measuring waits for each mode's own kernel, because the general kernel would understate its speed.
    spec_.options.specialise = measuring() ? Specialise::always : Specialise::in_background;
    if (comparison_ != Comparison::none && !measuring()) spec_.rival = settings.rival;

    // The breeding grid covers the picture, and gets the device to itself.
    LiveRequest request{.spec = spec_, .paused = !visible || lab_->busy() || breeding_grid.busy()};
    if (hovered && spec_.rival) {
        const Position point = spec_.camera().to_plane(*hovered + Position{0.5, 0.5});
        request.probe = {point.x, point.y};
    }
    live.request(request);
    if (status_.spec != spec_ && !request.paused) exporter.give_way();
}

bool ViewerState::animated() const {
    return status_.working || exporter.busy() || lab_->busy() || breeding_grid.busy() || background.busy() ||
           documents.busy() || second_pack.busy() || measuring() || !messages.notice.empty();
}

void ViewerState::dismiss_error() {
    messages.error.clear();
    documents.watch_own_file();
    second_pack.watch_own_file();
}

void ViewerState::start_on_another_flame() {
    ++flame_id_;
    viewpoint = {};
}

void ViewerState::select(std::size_t index) try {
    documents.document().select(index);
    leave_race_flame();
    start_on_another_flame();
    dismiss_error();
} catch (const Error& error) {
    messages.error = error.what();
}

void ViewerState::with_editor(const std::function<void(editing::Editor&)>& act) try {
    const auto before = document().flame();
    act(documents.document().editor());
    if (document().flame() == before) return;
    second_is_active = false;
    leave_race_flame();
    if (messages.error.starts_with(refusal)) messages.error.clear();
} catch (const Error& error) {
    messages.error = fmt::format("{}{}", refusal, error.what());
}

void ViewerState::with_pack(DocumentController& pack, const std::function<void(Document&)>& act) try {
    const PackFlame before = document().at(document().index());
    act(pack.document());
    leave_race_flame();
    // A flame that has only been moved, or given other values, keeps the viewpoint.
    const PackFlame after = document().at(document().index());
    if (after.file != before.file || after.index != before.index) start_on_another_flame();
    if (messages.error.starts_with(refusal)) messages.error.clear();
} catch (const Error& error) {
    messages.error = fmt::format("{}{}", refusal, error.what());
}

void ViewerState::rearrange(const std::string& what, const std::vector<PackFlame>& flames, std::size_t selected) {
    with_pack(documents, [&](Document& pack) { pack.rearrange(what, flames, selected); });
}

DocumentController& ViewerState::pack_to_undo() {
    return second_pack.document().to_undo().number > document().to_undo().number ? second_pack : documents;
}

DocumentController& ViewerState::pack_to_redo() {
    const editing::StepNumber first = document().to_redo().number, second = second_pack.document().to_redo().number;
    return second > document().to_undo().number && (!first || second < first) ? second_pack : documents;
}

void ViewerState::edit(const std::string& what, const editing::Change& change) {
    with_editor([&](editing::Editor& editor) { editor.edit(what, change); });
}

void ViewerState::edit_layer(const std::string& what, const std::function<void(Layer&)>& change) {
    with_editor([&](editing::Editor& editor) { editor.edit_layer(what, change); });
}

void ViewerState::replace_flame(const std::string& what, Flame flame) {
    with_editor([&](editing::Editor& editor) {
        editor.replace(what, std::move(flame));
        start_on_another_flame();
    });
}

std::vector<std::string> ViewerState::warnings() const {
    std::vector<std::string> lines;
    if (status_.spec.flame_id != flame_id_) return lines;
    for (const Warning& warning : status_.warnings) {
        const bool needs_other_look = warning.kind == Warning::Kind::camera_3d_ignored;
        lines.push_back(warning.text() + (needs_other_look ? "; choose another look in the Picture tab" : ""));
    }
    if (status_.statistics.iterations > 0 && status_.statistics.deposits == 0) {
        // From another viewpoint, the cause would describe a frame that is not the flame's.
        if (views_frame() && !status_.why_blank.empty()) lines.push_back(status_.why_blank);
        lines.emplace_back("Nothing is drawn in view. F looks for the flame, and Ctrl+Z takes an edit back.");
    }
    return lines;
}

void ViewerState::fit() {
    in_background([this, flame = without_solo(), look = look(), flame_id = flame_id_] {
        const Flame still = at_own_frame(*flame, look);
        return [this, flame_id, fitted = viewpoint_of(still, look, breeding::fit_to_frame(still, look))] {
            if (flame_id == flame_id_) viewpoint = fitted;
        };
    });
}

void ViewerState::set_frame_to_view() {
    with_editor([&](editing::Editor& editor) {
        editor.edit("Set the frame", [&](Flame& flame) { set_frame(flame, look(), viewpoint); });
        editor.finish_step();
        viewpoint = {};
    });
}

void ViewerState::set_workspace(Workspace workspace) {
    if (workspace == this->workspace()) return;
    if (workspace == Workspace::accumulation) {
        create_tab_ = std::exchange(settings.sidebar_tab, accumulation_tab);
        return;
    }
    set_comparison(Comparison::none);
    leave_lossy_mode();
    // Create has no controls for the load, so it must not inherit one that slows or coarsens the picture.
    resolution = std::max(resolution, 1.0);
    options.walkers = command_line.render.walkers;
    options.box_muller_rounds = command_line.render.box_muller_rounds;
    settings.sidebar_tab = create_tab_;
}

void ViewerState::set_mode(Mode mode) {
    measured_mode_.reset();
    settings.mode = mode;
    if (can_lose(mode))
        set_workspace(Workspace::accumulation);
    else
        lossless_mode_ = mode;
}

void ViewerState::set_comparison(Comparison comparison) {
    if (comparison_ == Comparison::none && settings.rival == settings.mode)
        settings.rival = can_lose(settings.mode) ? Mode::tiled : Mode::racy;
    if (comparison_ != Comparison::none && comparison == Comparison::none && can_lose(settings.mode))
        leave_lossy_mode();
    comparison_ = comparison;
    if (comparison == Comparison::none)
        leave_race_flame();
    else
        set_workspace(Workspace::accumulation);
}

void ViewerState::show_race() {
    set_mode(Mode::racy);
    settings.rival = Mode::tiled;
    comparison_ = Comparison::split;
    divider = 0.5;
    race_flame_ = std::make_shared<const Flame>(race_flame());
    resolution = race_resolution;
    options.walkers = 0;
    start_on_another_flame();
}

void ViewerState::leave_race_flame() {
    if (!std::exchange(race_flame_, nullptr)) return;
    resolution = 1;
    start_on_another_flame();
}

void ViewerState::measure_all_modes() {
    set_workspace(Workspace::accumulation);
    measured_mode_ = 0;
}

void ViewerState::continue_measuring() {
    const RenderOptions& running = spec_.options;
    if (!measured_mode_ || status_.spec != spec_ || running.mode != mode() || running.specialise != Specialise::always)
        return;
    const bool long_enough = !status_.draft && status_.statistics.iterate_seconds >= measuring_seconds;
    const bool ended = status_.progress >= 1 || !status_.error.empty();
    if ((long_enough || ended) && ++*measured_mode_ == mode_choices.size()) measured_mode_.reset();
}

/// Adds the options that decide the live picture's samples. The mode and the load stay out, so an export loses nothing.
ExportRequest ViewerState::completed(ExportRequest request) const {
    request.options.look = options.look;
    request.options.randomness = options.randomness;
    request.options.seed = options.seed;
    request.options.frame = options.frame;
    request.options.jitter = options.jitter;
    request.options.ignore_unknown = true;
    request.known = status_.warnings;
    request.inputs = {document().path(), second_pack.document().path()};
    return request;
}

void ViewerState::export_picture(const ExportRequest& request) {
    exporter.export_picture(*without_solo(), completed(request));
}

void ViewerState::export_marked_flames(const ExportRequest& request, const std::string& extension) {
    exporter.export_flames(active_pack().document().marked_flames(), extension, completed(request));
}

void ViewerState::export_video(const ExportRequest& request, bool motion_blur) {
    MovieOptions timing = player.timing;
    if (!motion_blur) timing.shutter = 0;
    exporter.export_video(document(), timing, completed(request));
}

void ViewerState::run_lab(std::size_t first, std::size_t end) try {
    if (lab_->busy()) return;
    // The lab catches its own failures, so this call is what finds out whether the device has been lost.
    devices.run([](Device& current) { return current.free_bytes(); });
    if (Device& current = device(); std::exchange(lab_device_, &current) != &current)
        lab_ = std::make_unique<lab::BackgroundLab>(current);
    lab_->start(first, end);
} catch (const Error& error) {
    messages.error = error.what();
}

void ViewerState::quit() {
    asking_to_stop_export_ = exporter.busy();
    if (!asking_to_stop_export_) close();
}

void ViewerState::close() {
    second_pack.leave([this] {
        documents.leave([this] {
            second_pack.close();
            documents.close();
        });
    });
}

void ViewerState::answer_about_export(bool quit_anyway) {
    asking_to_stop_export_ = false;
    if (quit_anyway) close();
}

} // namespace kiln::viewer
