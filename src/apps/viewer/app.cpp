#include "apps/viewer/app.hpp"

#include <algorithm>

namespace kiln::viewer {
namespace {

constexpr double idle_seconds = 0.25, statistics_seconds = 0.1;
/// ImGui lays a new or changed panel out on one frame, and shows it on the next.
constexpr int frames_to_settle = 2;

Settings with_size(Settings settings, const Options& options) {
    if (!options.window_size) return settings;
    settings.window_width = (*options.window_size)[0];
    settings.window_height = (*options.window_size)[1];
    settings.maximised = false;
    return settings;
}

} // namespace

App::App(const Options& options, const Settings& settings)
    : window(with_size(settings, options)), opened(open_device(options.device)),
      state(*opened.device, options, settings, Window::wake), display(*opened.device), ui{state, window, display} {
    ui.why_no_gpu = opened.notice;
    if (!opened.notice.empty()) fmt::print(stderr, "kiln view: {}\n", opened.notice);
}

void App::step() {
    const auto animated = [this] {
        return state.animated() || ui.dialog || state.documents.asking_to_save() ||
               state.second_pack.asking_to_save() || state.asking_to_stop_export();
    };
    const bool was_animated = animated();
    // Drawing shares the device with the render, so changing statistics are redrawn only a few times a second.
    const double interval = std::clamp(8 * ui.frame_seconds, statistics_seconds, 0.5);
    const bool was_visible = window.visible();
    window.wait(!was_visible || !window.can_draw() ? idle_seconds
                : frames_owed_ > 0                 ? 0
                : was_animated                     ? interval
                                                   : idle_seconds);
    wait_for_picture();
    state.update();
    if (window.take_close_request()) {
        state.quit();
        if (!state.documents.closed()) window.restore();
    }

    if (!window.visible()) {
        if (frames_drawn_ > 0) submit(false);
    } else if (!window.can_draw()) {
        frames_owed_ = std::max(frames_owed_, int(was_animated));
    } else if (window.needs_frame() || frames_owed_ > 0 || was_animated || animated() || !was_visible) {
        const bool unsettled = window.has_input() || was_animated != animated();
        frames_owed_ = unsettled ? frames_to_settle : std::max(frames_owed_ - 1, 0);
        draw();
    }
    if (frames_drawn_ > 0) write_report(*this, frames_owed_ == 0 && !window.has_input());
}

/// Presenting a frame takes about as long as rendering a first picture. So after a change the next frame waits a moment
/// for that picture, which it would otherwise just miss and hold up. Input ends the wait.
void App::wait_for_picture() {
    constexpr double longest_wait = 0.025, input_interval = 0.002;
    while (!up_to_date() && !window.has_input() && since_change_.seconds() < longest_wait &&
           !state.live.wait_for_picture(input_interval))
        window.wait(0);
}

void App::draw(const std::function<void()>& before_present) {
    const Stopwatch watch;
    const FrameInput input = window.begin_frame(state.settings.ui_scale);
    const bool was_animated = state.animated();
    // begin_frame() has cleared the window's wake-up, so whatever has arrived since step() looked is collected now.
    state.update();
    const ViewSpec before = state.spec();
    draw_ui(ui, input);
    submit(true);
    if (state.spec() != before) since_change_ = {};
    if (state.spec() != before || state.animated() != was_animated) frames_owed_ = frames_to_settle;

    display.refresh(state);
    display.draw(state);
    window.end_frame(before_present);

    const Document& document = state.document();
    window.set_title(fmt::format("{}{} – {} – Kiln", document.modified() ? "*" : "", document.name(document.index()),
                                 document.title()));
    ui.frame_seconds += (watch.seconds() - ui.frame_seconds) / double(std::min<u64>(++frames_drawn_, 8));
}

void App::submit(bool visible) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    state.submit({int(size.x), int(size.y)}, ui.viewport, visible, display.through_host());
}

bool App::up_to_date() const { return display.picture() && display.picture()->spec == state.spec(); }

} // namespace kiln::viewer
