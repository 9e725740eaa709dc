#include "apps/viewer/state/player.hpp"

#include <algorithm>
#include <cmath>

namespace kiln::viewer {
namespace {

std::vector<Flame> flames_of(const Document& document, MovieKind kind) {
    if (kind == MovieKind::loop) return {document.read(document.index())};
    std::vector<Flame> flames;
    for (std::size_t index = 0; index < document.size(); ++index) flames.push_back(document.read(index));
    return flames;
}

/// As in the rest of the viewer, what Kiln does not support is left out under a warning.
MovieOptions options_of(const Timing& timing, Look look) {
    return {.kind = timing.kind,
            .length = timing.length,
            .stagger = timing.stagger,
            .flame = {.look = look, .ignore_unknown = true},
            .frames_per_second = timing.frames_per_second};
}

bool has_keyframes(const Document& document) try {
    if (document.size() == 1) return false;
    const std::array first{document.read(0), document.read(1)};
    return first[1].time > first[0].time && !is_fractorium_pack(first);
} catch (const InputError&) {
    return false;
}

} // namespace

Player::Timeline Player::make_timeline(const Document& document, const Timing& timing) {
    std::vector<Flame> flames = flames_of(document, timing.kind);
    std::vector<Unsupported> unsupported;
    for (const Flame& flame : flames)
        if (unsupported.empty()) unsupported = flame.info.unsupported;
    const MovieOptions options = options_of(timing, document.look_of_flame(flames.front()));
    Movie movie = make_movie(std::move(flames), options);
    std::vector<double> marks = movie.animation.marks();
    const i64 last_frame = std::max<i64>(movie.animation.end_frame() - 1, i64(marks.back()));
    return {std::move(movie), last_frame, std::move(marks), std::move(unsupported)};
}

void Player::set_open(bool open) {
    open_ = open;
    playing_ = playing_ && open;
}

void Player::set_playing(bool playing) {
    open_ = true;
    playing_ = playing;
    frame_part_ = 0;
    since_update_ = {};
}

void Player::go_to(i64 frame) {
    open_ = true;
    if (!timeline_) return;
    const i64 first = animation()->first_frame(), count = last_frame() + 1 - first;
    frame_ = first + ((frame - first) % count + count) % count;
}

void Player::update(ViewerState& state) {
    if (!open_) {
        if (shown_ && state.animation_frame() == shown_) state.show_animation_frame(nullptr);
        shown_.reset();
        inputs_ = {};
        return;
    }
    follow_document(state.document());
    if (!loading_ && inputs_ != TimelineInputs{state.document().flame(), timing}) load(state);

    const double seconds = std::exchange(since_update_, {}).seconds();
    if (playing_ && timeline_) {
        double whole = 0;
        frame_part_ = std::modf(frame_part_ + seconds * timing.frames_per_second, &whole);
        go_to(frame_ + i64(whole));
    }
    show(state);
}

void Player::follow_document(const Document& document) {
    if (const std::tuple file(document.path(), document.title(), document.size()); file != file_) {
        file_ = file;
        timing.kind = has_keyframes(document) ? MovieKind::keyframes : MovieKind::loop;
        timeline_.reset();
        seeks_selected_ = true;
    }
    seeks_selected_ |=
        std::exchange(selected_, document.index()) != document.index() || timing.kind != inputs_.timing.kind;
}

void Player::load(ViewerState& state) {
    inputs_ = {state.document().flame(), timing};
    const auto attempt = [this, &state](const Document& document, const Timing& asked) -> Worker::Completion {
        try {
            return [this, &state, timeline = make_timeline(document, asked)] { take(state, timeline, {}); };
        } catch (const std::exception& error) {
            return [this, &state, fault = message_of(error)] { take(state, {}, fault); };
        }
    };
    // One flame is quick, and a drag would lag if it waited for another thread.
    if (timing.kind == MovieKind::loop) return attempt(state.document(), timing)();
    loading_ = true;
    state.in_background([attempt, document = state.document(), asked = timing] { return attempt(document, asked); });
}

void Player::take(ViewerState& state, std::optional<Timeline> timeline, const std::string& fault) {
    loading_ = false;
    if (!open_ || inputs_.timing.kind != timing.kind) return;
    if (!fault_.empty() && state.error() == fault_) state.dismiss_error();
    fault_ = fault;
    timeline_ = std::move(timeline);
    shown_frame_.reset();
    if (!timeline_) {
        playing_ = false;
        state.report_error(fault);
        return;
    }
    if (std::exchange(seeks_selected_, false)) frame_ = std::llround(selected_mark());
    frame_ = std::clamp<i64>(frame_, animation()->first_frame(), last_frame());
}

void Player::show(ViewerState& state) {
    // Another panel may borrow the picture from a player that is paused.
    if (!playing_ && state.animation_frame() && state.animation_frame() != shown_) return;
    // Where the selected flame stands, it is shown itself, with the editor's handles.
    if (!timeline_ || (!playing_ && double(frame_) == selected_mark())) {
        shown_.reset();
    } else if (!shown_ || shown_frame_ != frame_) {
        Flame flame = animation()->at(double(frame_));
        flame.info.unsupported = timeline_->unsupported;
        shown_ = std::make_shared<const Flame>(std::move(flame));
        shown_frame_ = frame_;
    }
    state.show_animation_frame(shown_);
}

void Player::export_video(ViewerState& state, const ExportRequest& request, bool motion_blur) const {
    const std::string about_encoder = check_video_path(request.path);
    const auto work = [request, motion_blur, about_encoder, document = state.document(), asked = timing,
                       flame_options = state.export_options(request, state.spec().look)](
                          Device& device, const ProgressCallback& progress, const std::stop_token& stop) {
        std::vector<Flame> flames = flames_of(document, asked.kind);
        const Look look = document.look_of_flame(flames.front());
        for (Flame& flame : flames) set_frame(flame, look, request.viewpoint);
        MovieOptions options = options_of(asked, look);
        options.flame = flame_options;
        options.flame.look = look;
        if (!motion_blur) options.shutter = 0;

        Movie movie = make_movie(std::move(flames), options);
        const std::vector<i64> frames = frames_between(movie.animation.first_frame(), movie.animation.end_frame() - 1);
        movie.choose_kernels(frames.size());
        const VideoOptions video{.frames_per_second = asked.frames_per_second};
        Exporter::Result result{.warnings = movie.warnings};
        if (!about_encoder.empty()) result.warnings.push_back(about_encoder);
        const auto warn = [&](std::span<const std::string> more) {
            result.warnings.insert(result.warnings.end(), more.begin(), more.end());
        };
        result.saved =
            write_video(device, movie, frames, request.path, video, 0, progress, stop, warn).frames == frames.size();
        return result;
    };
    state.exporter.start(request.path, FileKind::video, state.document().path(), work);
}

} // namespace kiln::viewer
