#pragma once

#include "apps/viewer/live/session.hpp"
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

/// Shows the document in motion, through Session::show_instead(). It follows edits, and never changes the document.
class Player {
public:
    /// Call it for every frame of the window, after anything that may edit.
    void update(Session& session);

    bool is_open() const { return open_; }
    /// Closed, it leaves the document's own flame on show.
    void set_open(bool open);
    bool playing() const { return playing_; }
    /// These two open it. A frame beyond either end comes round from the other.
    void set_playing(bool playing);
    void go_to(i64 frame);

    /// Null until the flames have been read, and if they have a fault.
    const Animation* animation() const { return reel_ ? &reel_->movie.animation : nullptr; }
    i64 frame() const { return frame_; }
    /// A video of keyframes stops just short of the last one, but the timeline reaches it.
    i64 last_frame() const { return reel_ ? reel_->last_frame : 0; }
    /// The frames at which the flames stand.
    std::span<const double> marks() const { return reel_ ? std::span(reel_->marks) : std::span<const double>(); }

    /// Starts the session's exporter. Throws Error if it cannot.
    void export_video(Session& session, const ExportRequest& request, bool motion_blur) const;

    Timing timing;

private:
    struct Reel {
        Movie movie;
        i64 last_frame;
        std::vector<double> marks;
        std::vector<Unsupported> unsupported;
    };
    /// All that a reel is made from. Any edit, reload or change of flame gives the document another flame.
    struct Source {
        std::shared_ptr<const Flame> flame;
        Timing timing;
        bool operator==(const Source&) const = default;
    };

    static Reel make_reel(const Document& document, const Timing& timing);
    void follow_document(const Document& document);
    void load(Session& session);
    void take(Session& session, std::optional<Reel> reel, const std::string& fault);
    double selected_mark() const { return reel_->marks[std::min(selected_, reel_->marks.size() - 1)]; }
    void show(Session& session);

    bool open_ = false, playing_ = false, loading_ = false;
    std::optional<std::tuple<std::filesystem::path, std::string, std::size_t>> file_;
    std::size_t selected_ = 0;
    bool seeks_selected_ = false;
    Source source_;
    std::optional<Reel> reel_;
    std::string fault_;

    i64 frame_ = 0;
    double frame_part_ = 0; ///< The time that has passed beyond `frame_`, in frames.
    Stopwatch since_update_;
    std::shared_ptr<const Flame> shown_;
    std::optional<i64> shown_frame_; ///< Empty if `shown_` is of an earlier reel.
};

} // namespace kiln::viewer
