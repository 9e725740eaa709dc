#pragma once

#include "lab/background.hpp"
#include "viewer/live/desk.hpp"
#include "viewer/live/exporter.hpp"
#include "viewer/live/live_render.hpp"
#include "viewer/live/nursery.hpp"
#include "viewer/live/thumbnails.hpp"
#include "viewer/model/settings.hpp"

namespace kiln::viewer {

/// What the command line gives.
struct Options {
    std::string file, flame;
    std::optional<std::array<int, 2>> window_size;
    std::optional<double> quality;
    std::optional<Mode> mode;
    std::optional<Backend> backend;
    int threads = 0;
    u64 seed = 0;
    Load load;
    Overrides overrides;
};

/// The window as the session needs to know it.
struct Surface {
    int width = 0, height = 0;
    Rect stage;
    bool visible = true;
    bool through_host = true;
};

/// All of the viewer's state and what can be done to it, with no window in it. Panels draw it and call it, from the
/// window's thread. Nothing here waits for a render.
class Session {
public:
    /// Opens the options' file or, failing that, the examples. `wake` is called from other threads when update() has
    /// something to collect.
    Session(Device& device, const Options& options, Settings remembered, const std::function<void()>& wake);

    /// Takes in what the other threads have done.
    void update();
    /// Hands the render thread the scene as it now stands.
    void submit(const Surface& surface);

    void select(std::size_t index);

    /// Runs any of the editor's calls. If it refuses, the flame stays as it was, and error() says why.
    void with_editor(const std::function<void(editing::Editor&)>& act);
    /// These can be undone, under the name `what`. Edits of one name make one step while the mouse button is held.
    void edit(const std::string& what, const editing::Change& change);
    void replace_flame(const std::string& what, Flame flame);

    /// Renders this flame in place of the document's, which is untouched. Null goes back to that, and so does an edit,
    /// an undo or a change of flame.
    void show_instead(std::shared_ptr<const Flame> flame);
    const std::shared_ptr<const Flame>& shown_instead() const { return instead_; }
    /// The flame that is rendered: that one, or else the document's with its solo.
    const std::shared_ptr<const Flame>& shown() const { return instead_ ? instead_ : editor().shown(); }
    /// Where the flame's own frame is fitted: the stage, or the middle of it when pulled back.
    Rect framed(const Rect& stage) const;
    /// What the picture on show leaves out or gets wrong, a line each.
    std::vector<std::string> warnings() const;

    /// What `job` returns is called on the window's thread. What it throws goes to error().
    void in_background(Worker::Job job);

    void fit();
    void reset_camera();

    void set_mode(Mode mode);
    void set_view(View view);
    /// Splits the picture between plain += and an exact mode.
    void show_race();
    /// Runs each mode in turn, and then goes back to the chosen one.
    void measure_all_modes();

    /// Throws Error if it cannot start.
    void export_picture(const Flame& flame, bool transparent, const std::filesystem::path& path);

    void notify(const std::string& message);
    void report_error(const std::string& message) { error_ = message; }
    void dismiss_error();

    /// The settings, less what the command line set for this run alone.
    Settings settings_to_keep() const;

    Device& device() const { return device_; }
    const Document& document() const { return desk.document(); }
    const editing::Editor& editor() const { return document().editor(); }
    const Scene& scene() const { return scene_; }
    const Status& status() const { return status_; }
    View view() const { return view_; }
    /// The one that is running, which is not the chosen one while all are being measured.
    Mode mode() const { return surveyed_ ? mode_choices.at(*surveyed_).mode : settings.mode; }
    bool measuring() const { return surveyed_.has_value(); }
    double& quality() { return device_.backend() == Backend::cuda ? settings.gpu_quality : settings.cpu_quality; }
    const std::string& error() const { return error_; }
    /// Empty once it has been up for a few seconds.
    const std::string& notice() const { return notice_; }
    /// Whether something is under way that the window should keep redrawing.
    bool animated() const;

    Settings settings;
    Load load;
    double divider = 0.5; ///< Across the stage.
    double difference_gain = 8;
    double pull_back = 1;            ///< Shows this many times more of the plane each way, and leaves the camera alone.
    std::optional<Position> hovered; ///< In the window's pixels.

    Desk desk;
    LiveRender live;
    Thumbnails thumbnails;
    Nursery nursery; ///< The picture, which its grid covers, waits while it works.
    Exporter exporter;
    lab::BackgroundLab lab; ///< The picture waits while it runs, so as not to disturb its figures.

private:
    void take_new_subject();
    void continue_survey();
    Worker::Failure failure_handler();

    Device& device_;
    Options options_;
    Settings remembered_;
    std::string error_, notice_;
    std::shared_ptr<const Flame> instead_;
    u64 subject_ = 1;
    View view_ = View::picture;
    std::optional<std::size_t> surveyed_;
    Scene scene_;
    Status status_;
    Stopwatch since_notice_;
    Worker chores_;
};

} // namespace kiln::viewer
