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

std::vector<Flame> movie_flames(const Document& document, MovieKind kind) {
    if (is_of_one_flame(kind)) return {document.read(document.index())};
    std::vector<Flame> flames;
    for (std::size_t index = 0; index < document.size(); ++index) flames.push_back(document.read(index));
    return flames;
}

std::shared_ptr<const Player::Timeline> Player::make_timeline(const Document& document, const TimelineInputs& inputs) {
    std::vector<Flame> flames = movie_flames(document, inputs.timing.kind);
    std::vector<Unsupported> unsupported;
    for (const Flame& flame : flames)
        if (unsupported.empty()) unsupported = flame.info.unsupported;
    const Movie movie(std::move(flames), inputs.timing, {.look = inputs.look, .ignore_unknown = true});
    const std::vector<double> marks = movie.animation().marks();
    return std::make_shared<Timeline>(
        Timeline{movie, std::max<i64>(movie.end_frame() - 1, i64(marks.back())), marks, unsupported});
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
    const i64 first = first_frame(), count = last_frame() + 1 - first;
    frame_ = first + ((frame - first) % count + count) % count;
}

void Player::update(const Document& document, Look look) {
    if (!open_) {
        flame_.reset();
        inputs_ = {};
        return;
    }
    follow_document(document, look);
    const TimelineInputs wanted{document.flame(), timing, look};
    if (!loading_ && std::exchange(inputs_, wanted) != wanted) load(document);

    const double seconds = std::exchange(since_update_, {}).seconds();
    if (playing_ && timeline_) {
        double whole = 0;
        frame_fraction_ = std::modf(frame_fraction_ + seconds * frames_per_second(), &whole);
        go_to(frame_ + i64(whole));
    }
    // Paused on the selected flame, the viewer shows that flame itself, with the editor's triangles.
    if (!timeline_ || (!playing_ && double(frame_) == selected_mark())) {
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
        timing.kind = has_keyframes(document) ? MovieKind::keyframes : MovieKind::loop;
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

void Player::load(const Document& document) {
    const auto task = [this, document, inputs = inputs_] {
        return std::bind_front(&Player::finish_loading, this, make_timeline(document, inputs), "");
    };
    const auto on_error = std::bind_front(&Player::finish_loading, this, nullptr);
    loading_ = true;
    if (!is_of_one_flame(timing.kind)) return worker_.run(task, on_error);
    // A movie of one flame is quick to make, and a drag would lag if it waited for another thread.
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
    timeline_ = timeline;
    flame_frame_.reset();
    playing_ = playing_ && timeline_;
    if (!timeline_) return;
    if (std::exchange(seeks_selected_, false)) frame_ = std::llround(selected_mark());
    frame_ = std::clamp(frame_, first_frame(), last_frame());
}

} // namespace kiln::viewer
