#include "flame/animation/animation.hpp"

#include "flame/animation/blend.hpp"
#include "flame/animation/segment.hpp"
#include "flame/motion_curves.hpp"
#include "util/error.hpp"

#include <cmath>
#include <mutex>
#include <numbers>
#include <numeric>

namespace kiln {
namespace {

/// Keeps the segments or edges that were used lately. A file may have a key for every frame, too many to keep them all.
template <class Part> class RecentCache {
public:
    std::shared_ptr<const Part> get(std::size_t index, const auto& make) {
        const std::scoped_lock lock(mutex_);
        auto& [held_index, part] = slots_[index % slots_.size()];
        if (!part || held_index != index) {
            part = std::make_shared<const Part>(make());
            held_index = index;
        }
        return part;
    }

private:
    std::mutex mutex_;
    std::array<std::pair<std::size_t, std::shared_ptr<const Part>>, 64> slots_;
};

void check_stagger(double stagger) {
    if (!(stagger >= 0 && stagger <= 1)) throw make_error("stagger must be from 0 to 1, got {}", stagger);
}

/// Gives all keys the same number of layers, without changing the picture of any.
void equalise_layers(std::span<Key> keys) {
    constexpr std::size_t max_repeated_layers = 24;
    std::size_t count = keys.front().flame().layers.size();
    for (const Key& key : keys) {
        const std::size_t own = key.flame().layers.size();
        if (own != count && std::lcm(count, own) > max_repeated_layers)
            throw InputError(key.flame().info.location,
                             "this flame's {} layers cannot be blended with those of the flames before it: that would "
                             "take {} layers, past the limit of {}",
                             own, std::lcm(count, own), max_repeated_layers);
        count = std::lcm(count, own);
    }
    for (Key& key : keys) key.repeat_layers(count);
}

std::vector<Key> keys_of(std::vector<Flame> flames, Look look = Look::automatic) {
    if (flames.empty()) throw make_error("an animation needs at least one flame");
    shorten_turns(flames);
    look = look_of(flames.front(), look);
    std::vector<Key> keys;
    keys.reserve(flames.size());
    for (Flame& flame : flames) keys.emplace_back(std::move(flame), look);
    equalise_layers(keys);
    return keys;
}

constexpr std::size_t keys_before_loop = 2, keys_after_loop = 3;

/// Repeats the last keys before the first, and the first keys after the last, one loop away. The splines and the motion
/// blur then pass through the loop's ends as they do through any other key.
std::vector<Flame> repeated_round_loop(const std::vector<Flame>& keys, double loop_frames) {
    std::vector<Flame> repeated;
    const std::size_t count = keys.size();
    for (std::size_t place = count - keys_before_loop; place < 2 * count + keys_after_loop; ++place) {
        const std::size_t round = place / count;
        repeated.emplace_back(keys[place % count]).time += (double(round) - 1) * loop_frames;
    }
    return repeated;
}

class Keyframes {
public:
    Keyframes(std::vector<Key> keys, double stagger) : keys_(std::move(keys)), stagger_(stagger) {}

    Flame at(double time) {
        if (keys_.size() == 1) return keys_[0].flame();
        const auto time_of = [](const Key& key) { return key.flame().time; };
        // A time on a key belongs to the segment that ends there.
        const auto next = std::ranges::lower_bound(keys_.begin() + 1, keys_.end() - 1, time, {}, time_of);
        const auto index = std::size_t(next - keys_.begin()) - 1;
        const auto segment = segments_.get(index, [&] {
            const Key* start = &keys_[index];
            return is_smooth(index) ? Segment(std::array{start - 1, start, start + 1, start + 2})
                                    : Segment(std::array{start, start + 1});
        });
        const double x = 1 - (time_of(*next) - time) / (time_of(*next) - time_of(keys_[index]));
        return segment->at(eased(x, keys_[index].loop_rules().easing.value_or(Easing::none)), stagger_);
    }

    bool is_smooth(std::size_t index) const {
        return keys_[index].rules().interpolation == Interpolation::smooth && index > 0 && index + 2 < keys_.size();
    }
    const std::vector<Key>& keys() const { return keys_; }

private:
    std::vector<Key> keys_;
    double stagger_;
    RecentCache<Segment> segments_;
};

class Sequence {
public:
    Sequence(std::vector<Key> keys, std::vector<Leg> legs, std::vector<double> starts)
        : flames_(std::make_move_iterator(keys.begin()), std::make_move_iterator(keys.end())), legs_(std::move(legs)),
          starts_(std::move(starts)) {}

    Flame at(double time) {
        const auto index =
            std::size_t(std::upper_bound(starts_.begin() + 1, starts_.end(), time) - starts_.begin()) - 1;
        const Leg& leg = legs_[index];
        const double since_start = time - starts_[index], into_edge = since_start - leg.loop_frames;
        if (into_edge < 0 || index + 1 == flames_.size()) {
            const double whole_turns = std::floor(since_start / leg.frames_per_turn);
            return flames_[index].at((since_start - whole_turns * leg.frames_per_turn) / leg.frames_per_turn);
        }
        // The edge takes up where the loop has left the xforms, and arrives with the next flame's unturned.
        const auto from = [&] {
            const Key& key = flames_[index].key();
            return key.turned(key.loop_rules().direction() * leg.loop_frames / leg.frames_per_turn);
        };
        if (into_edge == 0) return from().moved(0);
        const auto make_edge = [&] {
            return Edge(from(), flames_[index + 1].key().turned(-leg.transition.turns), leg.transition);
        };
        return edges_.get(index, make_edge)->at(into_edge / leg.edge_frames);
    }

private:
    std::vector<Loop> flames_;
    std::vector<Leg> legs_;
    std::vector<double> starts_;
    RecentCache<Edge> edges_;
};

} // namespace

double eased(double x, Easing easing) {
    if (easing == Easing::in) return x * x;
    if (easing == Easing::out) return x * (2 - x);
    return easing == Easing::in_out ? smooth_step(x) : x;
}

void shorten_turns(std::span<Flame> flames) {
    const auto shorten = [](double& angle, double previous, double turn) {
        const double excess = std::abs(angle - previous) - turn / 2;
        if (excess > 0) angle -= std::copysign(turn * std::ceil(excess / turn), angle - previous);
    };
    for (std::size_t i = 1; i < flames.size(); ++i) {
        const Flame& previous = flames[i - 1];
        if (previous.blend.is_legacy()) continue;
        shorten(flames[i].camera.rotate, previous.camera.rotate, 360);
        for (const auto angle : {&Camera3d::pitch, &Camera3d::yaw, &Camera3d::bank})
            shorten(flames[i].camera.view3d.*angle, previous.camera.view3d.*angle, 2 * std::numbers::pi);
    }
}

Flame blend(const Flame& from, const Flame& to, double x, double stagger) {
    check_stagger(stagger);
    const std::vector<Key> keys = keys_of({from, to});
    return Segment(std::array{&keys[0], &keys[1]}).at(x, stagger);
}

Flame Loop::at(double phase) const {
    Flame flame = key_.moved(phase);
    spin_xforms(flame, key_.loop_rules().direction() * phase);
    flame.blend = BlendRules{.affines = flame.blend.affines}.normalised();
    return flame;
}

Edge::Edge(Key from, Key to, const Transition& transition) : Edge({std::move(from), std::move(to)}, transition) {}

Edge::Edge(const Flame& from, const Flame& to, const Transition& transition) : Edge(keys_of({from, to}), transition) {}

Edge::Edge(std::vector<Key> keys, const Transition& transition) : keys_(std::move(keys)), transition_(transition) {
    check_stagger(transition.stagger);
    if (std::ranges::none_of(keys_, &Key::has_motion))
        segment_ = std::make_shared<const Segment>(std::array<const Key*, 2>{&keys_[0], &keys_[1]});
}

Flame Edge::at(double phase) const {
    const double x = transition_.eased ? smooth_step(phase) : phase;
    const auto spin = transition_.turns != 0 ? std::optional(phase * transition_.turns) : std::nullopt;
    if (segment_) return segment_->at(x, transition_.stagger, spin);
    return Segment(std::array{&keys_[0], &keys_[1]}, phase).at(x, transition_.stagger, spin);
}

Animation::Animation(std::span<const Key> keys) {
    for (const Key& key : keys) warnings_.insert(warnings_.end(), key.warnings().begin(), key.warnings().end());
}

Animation Animation::keyframes(std::vector<Flame> keys, double stagger, Look look) {
    check_stagger(stagger);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const Flame& key = keys[i];
        if (!(std::abs(key.time) <= double(max_frames)))
            throw InputError(key.info.location, "time is {}, past the limit of {}", key.time, max_frames);
        if (i > 0 && !(key.time > keys[i - 1].time))
            throw InputError(key.info.location,
                             "keyframes' times must increase, but this flame's is {} and the one before has {}",
                             key.time, keys[i - 1].time);
    }
    const std::size_t count = keys.size();
    const double loop_frames = count > 1 ? std::round(keys[0].loop.frames.value_or(0)) : 0;
    const bool loops = loop_frames > 0 && keys.front().time + loop_frames > keys.back().time;
    if (loops) {
        look = look_of(keys.front(), look);
        keys = repeated_round_loop(keys, loop_frames);
    }
    const auto track = std::make_shared<Keyframes>(keys_of(std::move(keys), look), stagger);
    const auto made = std::span(track->keys()).subspan(loops ? keys_before_loop : 0, count);
    Animation animation(made);
    if (loop_frames > 0 && !loops)
        animation.warnings_.push_back({Warning::Kind::general, made.front().flame().info.location,
                                       "kiln_loop_frames does not reach past the last keyframe, so there is no loop"});
    for (std::size_t i = 0; i + 1 < made.size() && !loops; ++i)
        if (made[i].rules().interpolation == Interpolation::smooth && !track->is_smooth(i))
            animation.warnings_.push_back(
                {Warning::Kind::general, made[i].flame().info.location,
                 "smooth interpolation needs one keyframe before this and two after it, so linear is used"});
    for (const Key& key : made) animation.marks_.push_back(key.flame().time);
    animation.first_frame_ = std::int64_t(made.front().flame().time);
    animation.end_frame_ = loops ? animation.first_frame_ + std::int64_t(loop_frames)
                                 : std::max(std::int64_t(made.back().flame().time), animation.first_frame_ + 1);
    animation.at_ = [track](double time) { return track->at(time); };
    return animation;
}

Animation Animation::sequence(std::vector<Flame> flames, int frames, int loops, const Transition& transition) {
    if (frames < 1 || loops < 0) throw make_error("a sequence cannot have {} loops of {} frames", loops, frames);
    std::vector<Leg> legs(flames.size(), {double(frames), double(loops) * frames, double(frames), transition});
    return sequence(std::move(flames), std::move(legs));
}

Animation Animation::sequence(std::vector<Flame> flames, std::vector<Leg> legs, Look look) {
    std::vector<Key> keys = keys_of(std::move(flames), look);
    Animation animation(keys);
    double length = 0;
    for (const Leg& leg : legs) {
        check_stagger(leg.transition.stagger);
        animation.marks_.push_back(length);
        length += leg.loop_frames + (&leg == &legs.back() ? 0 : leg.edge_frames);
    }
    if (length > double(max_frames))
        throw make_error("the sequence has {} frames, past the limit of {}", length, max_frames);
    const auto track = std::make_shared<Sequence>(std::move(keys), std::move(legs), animation.marks_);
    animation.end_frame_ = std::int64_t(length);
    animation.at_ = [track](double time) { return track->at(time); };
    return animation;
}

Animation Animation::curves(Flame flame, std::optional<int> frames) {
    double last = frames ? *frames : flame.animation.frame_count;
    if (last < 1) {
        last = 1;
        for (const MotionCurve* curve : motion_curves_of(flame))
            if (!curve->spline.points.empty()) last = std::max(last, curve->spline.points.back()[0]);
    }
    if (last > double(max_frames))
        throw InputError(flame.info.location, "the motion curves last {} frames, past the limit of {}", last,
                         max_frames);
    Animation animation{std::span<const Key>()};
    animation.first_frame_ = 1;
    animation.end_frame_ = std::int64_t(last) + 1;
    animation.marks_ = {std::clamp(flame.animation.frame, 0.0, last + 1)};
    animation.at_ = [shared = std::make_shared<const Flame>(std::move(flame))](double time) {
        Flame moved = *shared;
        moved.animation.frame = time;
        return moved;
    };
    return animation;
}

Flame Animation::at(double time) const {
    Flame flame = at_(time);
    flame.time = time;
    return flame;
}

} // namespace kiln
