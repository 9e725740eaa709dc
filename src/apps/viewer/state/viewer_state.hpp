#pragma once

#include "apps/viewer/rendering/breeding_grid.hpp"
#include "apps/viewer/rendering/exporter.hpp"
#include "apps/viewer/rendering/live_render.hpp"
#include "apps/viewer/rendering/thumbnails.hpp"
#include "apps/viewer/state/document_controller.hpp"
#include "apps/viewer/state/settings.hpp"
#include "lab/background.hpp"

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
    LoadControls load;
    Overrides overrides;
};

/// The window as the session needs to know it.
struct WindowInfo {
    int width = 0, height = 0;
    Rect viewport;
    bool visible = true;
    bool through_host = true;
};

/// All of the viewer's state and what can be done to it, with no window in it. Panels draw it and call it, from the
/// window's thread. Nothing here waits for a render.
class ViewerState {
public:
    /// Opens the options' file or, failing that, the examples. `wake` is called from other threads when update() has
    /// something to collect.
    ViewerState(Device& device, const Options& options, Settings remembered, const std::function<void()>& wake);

    /// Takes in what the other threads have done.
    void update();
    /// Hands the render thread the scene as it now stands.
    void submit(const WindowInfo& surface);

    void select(std::size_t index);

    /// Runs any of the editor's calls. If it refuses, the flame stays as it was, and error() says why.
    void with_editor(const std::function<void(editing::Editor&)>& act);
    /// These can be undone, under the name `what`. Edits of one name make one step while the mouse button is held.
    void edit(const std::string& what, const editing::Change& change);
    void replace_flame(const std::string& what, Flame flame);

    /// Renders this flame in place of the document's, which is untouched. Null goes back to that, and so does an edit,
    /// an undo or a change of flame.
    void show_animation_frame(std::shared_ptr<const Flame> flame);
    const std::shared_ptr<const Flame>& animation_frame() const { return animation_frame_; }
    /// The flame that is rendered: that one, or else the document's with its solo.
    const std::shared_ptr<const Flame>& shown() const { return animation_frame_ ? animation_frame_ : editor().shown(); }
    /// What the picture on show leaves out or gets wrong, a line each.
    std::vector<std::string> warnings() const;

    /// What `job` returns is called on the window's thread. What it throws goes to error().
    void in_background(Worker::Task task);

    /// Moves the viewpoint so that the whole of the flame is in view.
    void fit();
    bool views_frame() const { return viewpoint == Viewpoint{}; }
    /// Makes what is in view the flame's frame. Of all that moves the view, only this is an edit.
    void set_frame_to_view();

    void set_mode(Mode mode);
    /// Goes back to the last mode that lost nothing.
    void leave_lossy_mode() { set_mode(lossless_mode_); }
    /// Leaving a comparison also leaves a lossy mode.
    void set_comparison(Comparison view);
    /// Splits the picture between plain += and an exact mode.
    void show_race();
    /// Runs each mode in turn, and then goes back to the chosen one.
    void measure_all_modes();

    /// Exports the flame on show, with all of its xforms. Throws Error if it cannot start.
    void export_picture(const ExportRequest& request, bool transparent);
    FlameOptions export_options(const ExportRequest& request, Look look) const;

    /// Runs the lab's experiments from `first` to before `end`. The picture waits, so as not to disturb their figures.
    void run_lab(std::size_t first, std::size_t end);
    lab::BackgroundLab& lab() const { return *lab_; }

    /// Waits for an answer if an export is running, and then if there are unsaved edits.
    void quit();
    bool asking_to_stop_export() const { return asking_to_stop_export_; }
    /// The export goes on until the viewer really closes.
    void answer_about_export(bool quit_anyway);

    void notify(const std::string& message);
    void report_error(const std::string& message) { error_ = message; }
    void dismiss_error();
    /// Warnings that are not about the flame on show, but about the device or an export. They stay until dismissed.
    const std::vector<std::string>& alerts() const { return alerts_; }
    void dismiss_alerts() { alerts_.clear(); }

    /// The settings, less what the command line set for this run alone, and less a lossy mode.
    Settings settings_to_keep() const;

    Device& device() const { return render_device.current(); }
    const Document& document() const { return documents.document(); }
    const editing::Editor& editor() const { return document().editor(); }
    const ViewSpec& spec() const { return spec_; }
    const LiveStatus& status() const { return status_; }
    Comparison comparison() const { return comparison_; }
    /// The one that is running, which is not the chosen one while all are being measured.
    Mode mode() const { return measured_mode_ ? mode_choices.at(*measured_mode_).mode : settings.mode; }
    bool measuring() const { return measured_mode_.has_value(); }
    double& quality() { return device().backend() == Backend::cuda ? settings.gpu_quality : settings.cpu_quality; }
    const std::string& error() const { return error_; }
    /// Empty once it has been up for a few seconds.
    const std::string& notice() const { return notice_; }
    /// Whether something is under way that the window should keep redrawing.
    bool animated() const;

    Settings settings;
    LoadControls load;
    double divider = 0.5; ///< Across the viewport.
    double difference_gain = 8;
    Viewpoint viewpoint;
    std::optional<Position> hovered; ///< In the window's pixels.

    RenderDevice render_device;
    DocumentController documents;
    LiveRender live;
    Thumbnails thumbnails;
    BreedingGrid breeding_grid; ///< The picture, which its grid covers, waits while it works.
    Exporter exporter;

private:
    const std::shared_ptr<const Flame>& without_solo() const {
        return animation_frame_ ? animation_frame_ : document().flame();
    }
    void alert(const std::string& message);
    void alert_about_export(const std::string& warning);
    void start_on_another_flame();
    void continue_measuring();
    Worker::ErrorHandler failure_handler();

    std::unique_ptr<lab::BackgroundLab> lab_;
    const Device* lab_device_;
    Options options_;
    Settings remembered_;
    Mode lossless_mode_ = Mode::automatic;
    std::string error_, notice_;
    std::vector<std::string> alerts_;
    bool asking_to_stop_export_ = false;
    std::shared_ptr<const Flame> animation_frame_;
    u64 flame_id_ = 1;
    Comparison comparison_ = Comparison::none;
    std::optional<std::size_t> measured_mode_;
    ViewSpec spec_;
    LiveStatus status_;
    Stopwatch since_notice_;
    Worker background_;
};

} // namespace kiln::viewer
