#pragma once
// Flames in time, by flam3's rules. The flames that come out hold what Kiln renders and their blending rules, but no
// <motion>, <edit> or other text that Kiln only keeps. Any number of threads may evaluate an object at once.

#include "flame/animation/key.hpp"

#include <cstdint>
#include <memory>
#include <span>

namespace kiln {

class Segment;

/// Frame numbers and keyframes' times lie within this distance of 0.
inline constexpr std::int64_t max_frames = 1'000'000'000;

struct Transition {
    double stagger = 0; ///< From 0 to 1: how far the xforms move one after another instead of together.
    bool eased = true;  ///< An edge starts and ends slowly.
    double turns = 1;   ///< Of the xforms on the way; negative for clockwise.
};

/// One flame's part of a sequence, in frames: its loop, and then the edge to the next flame.
struct Leg {
    double frames_per_turn, loop_frames, edge_frames;
    Transition transition;
};

/// Moves each flame's rotate, pitch and yaw by whole turns to within half a turn of the flame before.
void shorten_turns(std::span<Flame> flames);

/// The linear segment between two flames: `from` at 0 and `to` at 1.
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

/// From one flame's loop, at phase 0, into another's, at phase 1, spinning all the way.
class Edge {
public:
    Edge(Key from, Key to, const Transition& transition = {});
    Edge(const Flame& from, const Flame& to, const Transition& transition = {});

    Flame at(double phase) const;

private:
    Edge(std::vector<Key> keys, const Transition& transition);

    std::vector<Key> keys_;
    Transition transition_;
    std::shared_ptr<const Segment> segment_; ///< Unless motion changes the keys.
};

/// A flame for every time, counted in frames. Copies are cheap. Making one throws InputError for a fault in the flames.
class Animation {
public:
    /// Each flame stands at its `time`, and these must increase. The frames run from the first time up to the last,
    /// leaving that out. Beyond the keys the motion carries on; a lone key stands still.
    static Animation keyframes(std::vector<Flame> keys, double stagger = 0);
    /// A seamless loop of that many frames.
    static Animation loop(const Flame& flame, int frames);
    /// Each flame loops `loops` times and then turns into the next. Each loop and each edge takes `frames` frames.
    static Animation sequence(std::vector<Flame> flames, int frames, int loops = 1, const Transition& transition = {});
    /// The same with a leg for each flame. A loop may end part of the way through a turn.
    static Animation sequence(std::vector<Flame> flames, std::vector<Leg> legs);

    /// The result's `time` is the one given.
    Flame at(double time) const;

    std::int64_t first_frame() const { return first_frame_; }
    /// One past the last.
    std::int64_t end_frame() const { return end_frame_; }
    /// The frame at which each flame stands as it is.
    const std::vector<double>& marks() const { return marks_; }
    /// What the flames ask for and will not get, each with its file and line.
    const std::vector<Warning>& warnings() const { return warnings_; }

private:
    Animation() = default;

    std::function<Flame(double)> at_;
    std::int64_t first_frame_ = 0, end_frame_ = 0;
    std::vector<double> marks_;
    std::vector<Warning> warnings_;
};

} // namespace kiln
