#pragma once

#include "apps/viewer/document/document.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "apps/viewer/state/messages.hpp"
#include "render/movie.hpp"

namespace kiln::viewer {

/// The flames that a movie of the document is made of: the selected one for a loop or its curves, and otherwise all.
std::vector<PackFlame> movie_flames(const Document& document, MovieKind kind);
/// Throws InputError if a flame has a fault.
std::vector<Flame> read_all(std::span<const PackFlame> flames);

/// Plays the document as an animation. It follows edits, and never changes the document.
class Player {
public:
    Player(Worker& worker, Messages& messages) : worker_(worker), messages_(messages) {}

    /// Call this for every frame of the window, after anything that may edit the document.
    void update(const Document& document, Look look);
    /// The current frame's flame; null while the player is closed, or paused on the selected flame.
    const std::shared_ptr<const Flame>& flame() const { return flame_; }

    bool is_open() const { return open_; }
    void toggle_open();
    bool playing() const { return playing_; }
    /// Opens the player, and plays or pauses.
    void set_playing(bool playing);
    /// Opens the player at a frame. A frame beyond either end wraps round.
    void go_to(i64 frame);

    /// False until the flames have been read, and if one has a fault.
    bool is_ready() const { return timeline_ != nullptr; }
    i64 frame() const { return frame_; }
    i64 first_frame() const { return timeline_ ? timeline_->movie.first_frame() : 0; }
    /// The timeline reaches the last keyframe, although a video stops one frame short of it.
    i64 last_frame() const { return timeline_ ? timeline_->last_frame : 0; }
    /// The frames of a video.
    i64 frame_count() const { return timeline_ ? timeline_->movie.end_frame() - first_frame() : 0; }
    double frames_per_second() const {
        return (timeline_ && timing.frames_per_second == 0 ? timeline_->movie.timing() : timing).frames_per_second;
    }
    /// Whether the selected flame has motion curves to play.
    bool has_curves() const { return has_curves_; }
    /// The frames at which the document's flames stand.
    std::span<const double> marks() const { return timeline_ ? timeline_->marks : std::span<const double>(); }
    /// How the blend that starts at one of those flames is eased.
    Easing easing_after(std::size_t mark) const { return timeline_->easings.at(mark); }
    /// Whether the keyframes lead back into their first key.
    bool keys_loop() const {
        return timeline_ && timing.kind == MovieKind::keyframes &&
               double(timeline_->movie.end_frame()) > marks().back();
    }

    MovieOptions timing{.kind = MovieKind::loop};

private:
    struct Timeline {
        Movie movie;
        i64 last_frame;
        std::vector<double> marks;
        std::vector<Easing> easings;
        std::vector<Unsupported> unsupported; ///< Copied into each frame's flame, so that its warning stays up.
    };
    /// What a timeline is made from.
    struct TimelineInputs {
        std::vector<PackFlame> flames;
        MovieOptions timing;
        Look look = Look::automatic;
        bool operator==(const TimelineInputs&) const = default;
    };

    static std::shared_ptr<const Timeline> make_timeline(const TimelineInputs& inputs);
    void follow_document(const Document& document, Look look);
    void load();
    void finish_loading(const std::shared_ptr<const Timeline>& timeline, const std::string& error);
    i64 wrapped(i64 frame) const;
    double selected_mark() const { return marks()[std::min(selected_, marks().size() - 1)]; }

    Worker& worker_;
    Messages& messages_;
    bool open_ = false, playing_ = false, loading_ = false, has_curves_ = false;
    std::optional<std::tuple<std::filesystem::path, std::string, std::size_t>> file_; ///< Path, title and flame count.
    std::size_t selected_ = 0;
    bool seeks_selected_ = false; ///< Whether to go to the selected flame once the timeline is up to date.
    TimelineInputs inputs_;
    std::shared_ptr<const Timeline> timeline_;
    std::string error_;

    i64 frame_ = 0;
    double frame_fraction_ = 0; ///< The time that has passed beyond `frame_`, in frames.
    Stopwatch since_update_;
    std::shared_ptr<const Flame> flame_;
    std::optional<i64> flame_frame_; ///< The frame that `flame_` shows; empty if it is from an earlier timeline.
};

} // namespace kiln::viewer
