#pragma once

#include "apps/viewer/state/viewer_state.hpp"
#include "render/movie/movie.hpp"
#include "util/stopwatch.hpp"

namespace kiln::viewer {

struct Timing {
    MovieKind kind = MovieKind::loop;
    std::optional<int> length; ///< Unset, this and the stagger come from the flames.
    std::optional<double> stagger;
    double frames_per_second = VideoOptions().frames_per_second;

    bool operator==(const Timing&) const = default;
};

/// Shows the document in motion, through ViewerState::show_animation_frame(). It follows edits, and never changes the
/// document.
class Player {
public:
    /// Call it for every frame of the window, after anything that may edit.
    void update(ViewerState& state);

    bool is_open() const { return open_; }
    /// Closed, it leaves the document's own flame on show.
    void set_open(bool open);
    bool playing() const { return playing_; }
    /// These two open it. A frame beyond either end comes round from the other.
    void set_playing(bool playing);
    void go_to(i64 frame);

    /// Null until the flames have been read, and if they have a fault.
    const Animation* animation() const { return timeline_ ? &timeline_->movie.animation : nullptr; }
    i64 frame() const { return frame_; }
    /// A video of keyframes stops just short of the last one, but the timeline reaches it.
    i64 last_frame() const { return timeline_ ? timeline_->last_frame : 0; }
    /// The frames at which the flames stand.
    std::span<const double> marks() const {
        return timeline_ ? std::span(timeline_->marks) : std::span<const double>();
    }

    /// Starts the session's exporter. Throws Error if it cannot.
    void export_video(ViewerState& state, const ExportRequest& request, bool motion_blur) const;

    Timing timing;

private:
    struct Timeline {
        Movie movie;
        i64 last_frame;
        std::vector<double> marks;
        std::vector<Unsupported> unsupported;
    };
    /// All that a reel is made from. Any edit, reload or change of flame gives the document another flame.
    struct TimelineInputs {
        std::shared_ptr<const Flame> flame;
        Timing timing;
        bool operator==(const TimelineInputs&) const = default;
    };

    static Timeline make_timeline(const Document& document, const Timing& timing);
    void follow_document(const Document& document);
    void load(ViewerState& state);
    void take(ViewerState& state, std::optional<Timeline> timeline, const std::string& fault);
    double selected_mark() const { return timeline_->marks[std::min(selected_, timeline_->marks.size() - 1)]; }
    void show(ViewerState& state);

    bool open_ = false, playing_ = false, loading_ = false;
    std::optional<std::tuple<std::filesystem::path, std::string, std::size_t>> file_;
    std::size_t selected_ = 0;
    bool seeks_selected_ = false;
    TimelineInputs inputs_;
    std::optional<Timeline> timeline_;
    std::string fault_;

    i64 frame_ = 0;
    double frame_part_ = 0; ///< The time that has passed beyond `frame_`, in frames.
    Stopwatch since_update_;
    std::shared_ptr<const Flame> shown_;
    std::optional<i64> shown_frame_; ///< Empty if `shown_` is of an earlier reel.
};

} // namespace kiln::viewer
