#pragma once
// Animates flames by flam3's rules. The flames that come out hold what Kiln renders and their blend rules, but no
// <motion>, <edit> or other text that Kiln only keeps. Any number of threads may evaluate an object at once.
// Where one key states a setting that another leaves to the look, `look` supplies it; an automatic look is that of the
// first flame.

#include "flame/animation/key.hpp"

#include <cstdint>
#include <memory>
#include <span>

namespace kiln {

class Segment;

/// Frame numbers and keyframes' times lie within this distance of 0.
inline constexpr std::int64_t max_frames = 1'000'000'000;

/// How one flame of a sequence turns into the next.
struct Transition {
    double stagger = 0; ///< From 0 to 1: how far the xforms move one after another instead of together.
    bool eased = true;  ///< Whether the edge starts and ends slowly.
    double turns = 1;   ///< The turns that the xforms make on the way; negative for clockwise.
};

/// One flame's part of a sequence, in frames: its loop, and then the edge to the next flame.
struct Leg {
    double frames_per_turn, loop_frames, edge_frames;
    Transition transition;
};

/// How far a blend has come when the fraction `x` of its time has passed.
double eased(double x, Easing easing);

/// Moves each flame's rotate, pitch, yaw and bank by whole turns to within half a turn of the flame before.
void shorten_turns(std::span<Flame> flames);

/// The linear blend of two flames, which is `from` where `x` is 0 and `to` where it is 1.
Flame blend(const Flame& from, const Flame& to, double x, double stagger = 0);

/// One flame with its <motion> elements applied and its xforms spun, in the direction that it asks for. Whole phases
/// give the flame itself.
class Loop {
public:
    explicit Loop(Key key) : key_(std::move(key)) {}
    explicit Loop(const Flame& flame) : Loop(Key(flame)) {}

    Flame at(double phase) const;
    const Key& key() const { return key_; }

private:
    Key key_;
};

/// The transition from one flame's loop, at phase 0, into another's, at phase 1. The xforms spin all the way.
class Edge {
public:
    Edge(Key from, Key to, const Transition& transition = {});
    Edge(const Flame& from, const Flame& to, const Transition& transition = {});

    Flame at(double phase) const;

private:
    Edge(std::vector<Key> keys, const Transition& transition);

    std::vector<Key> keys_;
    Transition transition_;
    std::shared_ptr<const Segment> segment_; ///< Null if the keys have <motion>, which needs a segment for each phase.
};

/// A flame for every time, counted in frames. Copies are cheap. Making one throws InputError for a fault in the flames.
class Animation {
public:
    /// Each flame stands at its `time`, and these must increase. The frames run from the first time up to the last,
    /// leaving that out. Beyond the keys the motion carries on; a lone key stands still. If the first key states the
    /// length of a loop, the frames run for that long, and the last key blends back into the first.
    static Animation keyframes(std::vector<Flame> keys, double stagger = 0, Look look = Look::automatic);
    /// Each flame loops `loops` times and then turns into the next. Each loop and each edge takes `frames` frames.
    static Animation sequence(std::vector<Flame> flames, int frames, int loops = 1, const Transition& transition = {});
    /// A sequence with its own timing for each flame. A loop may end part of the way through a turn.
    static Animation sequence(std::vector<Flame> flames, std::vector<Leg> legs, Look look = Look::automatic);

    /// Plays a flame's motion curves from frame 1: for `frames` frames, or else its frame_count, or else up to the last
    /// point of any curve. Each time gives the whole flame, with its curves and with that time as its frame.
    static Animation curves(Flame flame, std::optional<int> frames = {});

    /// The flame at a time, with its own `time` set to that.
    Flame at(double time) const;

    std::int64_t first_frame() const { return first_frame_; }
    /// The frame after the last.
    std::int64_t end_frame() const { return end_frame_; }
    /// For each flame, the frame that shows it unchanged.
    const std::vector<double>& marks() const { return marks_; }
    /// Warnings about what the flames ask for and the animation cannot do.
    const std::vector<Warning>& warnings() const { return warnings_; }

private:
    /// Gathers the keys' warnings.
    explicit Animation(std::span<const Key> keys);

    std::function<Flame(double)> at_;
    std::int64_t first_frame_ = 0, end_frame_ = 0;
    std::vector<double> marks_;
    std::vector<Warning> warnings_;
};

} // namespace kiln
