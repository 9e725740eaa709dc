#include "apps/viewer/state/player.hpp"

#include "flame/animation/animation.hpp"
#include "flame/motion_curves.hpp"
#include "render/frames.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kiln::viewer {
namespace {

bool has_keyframes(const Document& document) try {
    if (document.size() == 1) return false;
    const std::array first{document.read(0), document.read(1)};
    return first[1].time > first[0].time && !is_fractorium_pack(first);
} catch (const InputError&) {
    return false;
}

} // namespace

std::vector<PackFlame> movie_flames(const Document& document, MovieKind kind) {
    return is_of_one_flame(kind) ? std::vector{document.at(document.index())} : document.flames();
}

std::vector<Flame> read_all(std::span<const PackFlame> flames) {
    std::vector<Flame> read;
    for (const PackFlame& flame : flames) read.push_back(flame.read());
    return read;
}

std::shared_ptr<const Player::Timeline> Player::make_timeline(const TimelineInputs& inputs) {
    std::vector<Flame> flames = read_all(inputs.flames);
    std::vector<Easing> easings;
    std::vector<Unsupported> unsupported;
    for (const Flame& flame : flames) {
        easings.push_back(flame.loop.easing.value_or(Easing::none));
        if (unsupported.empty()) unsupported = flame.unsupported();
    }
    const Movie movie(std::move(flames), inputs.timing, {.look = inputs.look, .ignore_unknown = true});
    const std::vector<double> marks = movie.animation().marks();
    return std::make_shared<Timeline>(
        Timeline{movie, std::max<i64>(movie.end_frame() - 1, i64(marks.back())), marks, easings, unsupported});
}

void Player::toggle_open() {
    open_ = !open_;
    playing_ = false;
}

void Player::set_playing(bool playing) {
    open_ = true;
    playing_ = playing;
    frame_fraction_ = 0;
    since_update_ = {};
}

void Player::go_to(i64 frame) {
    open_ = true;
    if (!timeline_) return;
    seeks_selected_ = false;
    frame_ = wrapped(frame);
}

i64 Player::wrapped(i64 frame) const {
    const i64 first = first_frame(), count = last_frame() + 1 - first;
    return first + ((frame - first) % count + count) % count;
}

void Player::update(const Document& document, Look look) {
    if (!open_) {
        flame_.reset();
        inputs_ = {};
        return;
    }
    follow_document(document, look);
    const TimelineInputs wanted{movie_flames(document, timing.kind), timing, look};
    if (!loading_ && std::exchange(inputs_, wanted) != wanted) load();
    if (!loading_ && timeline_ && std::exchange(seeks_selected_, false))
        frame_ = std::clamp<i64>(std::llround(selected_mark()), first_frame(), last_frame());

    const double seconds = std::exchange(since_update_, {}).seconds();
    if (playing_ && timeline_) {
        double whole = 0;
        frame_fraction_ = std::modf(frame_fraction_ + seconds * frames_per_second(), &whole);
        frame_ = wrapped(frame_ + i64(whole));
    }
    // Paused on the selected flame, the viewer shows that flame itself, with the editor's triangles.
    if (!timeline_ || (!playing_ && (seeks_selected_ || double(frame_) == selected_mark()))) {
        flame_.reset();
    } else if (!flame_ || flame_frame_ != frame_) {
        Flame flame = timeline_->movie.animation().at(double(frame_));
        flame.info.unsupported = timeline_->unsupported;
        flame_ = std::make_shared<const Flame>(std::move(flame));
        flame_frame_ = frame_;
    }
}

void Player::follow_document(const Document& document, Look look) {
    if (const std::tuple file(document.path(), document.title(), document.size()); file != file_) {
        file_ = file;
        timing = {.kind = has_keyframes(document) ? MovieKind::keyframes : MovieKind::loop, .stagger = timing.stagger};
        timeline_.reset();
        seeks_selected_ = true;
        has_curves_ = false;
    }
    const bool has_curves = has_motion_curves(*document.flame(), look);
    if (std::exchange(has_curves_, has_curves) != has_curves && is_of_one_flame(timing.kind))
        timing.kind = has_curves ? MovieKind::curves : MovieKind::loop;
    seeks_selected_ |=
        std::exchange(selected_, document.index()) != document.index() || timing.kind != inputs_.timing.kind;
}

void Player::load() {
    const auto task = [this, inputs = inputs_] {
        return std::bind_front(&Player::finish_loading, this, make_timeline(inputs), "");
    };
    const auto on_error = std::bind_front(&Player::finish_loading, this, nullptr);
    loading_ = true;
    constexpr std::size_t few_flames = 8;
    if (inputs_.flames.size() > few_flames) return worker_.run(task, on_error);
    // A movie of a few flames is quick to make, and a drag would lag if it waited for another thread.
    try {
        task()();
    } catch (const std::exception& error) {
        on_error(message_of(error));
    }
}

void Player::finish_loading(const std::shared_ptr<const Timeline>& timeline, const std::string& error) {
    loading_ = false;
    if (!open_ || inputs_.timing.kind != timing.kind) return;
    // Mending the flames takes the player's own error away, but no other.
    if (!timeline || messages_.error == error_) messages_.error = error;
    error_ = error;
    // The playhead stays on the selected key when that has moved.
    seeks_selected_ |= timeline_ && !playing_ && double(frame_) == selected_mark();
    timeline_ = timeline;
    flame_frame_.reset();
    playing_ = playing_ && timeline_;
    if (!timeline_) return;
    frame_ = std::clamp(frame_, first_frame(), last_frame());
}

} // namespace kiln::viewer
