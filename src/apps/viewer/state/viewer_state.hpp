#pragma once

#include "apps/viewer/rendering/breeding_grid.hpp"
#include "apps/viewer/rendering/live_render.hpp"
#include "apps/viewer/state/document_controller.hpp"
#include "apps/viewer/state/exporter.hpp"
#include "apps/viewer/state/player.hpp"
#include "apps/viewer/state/settings.hpp"
#include "lab/background.hpp"

namespace kiln::viewer {

/// Create is the editor, and always uses a lossless mode. Accumulation compares the modes.
enum class Workspace { create, accumulation };

/// All of the viewer's state and what can be done to it, without the window. Panels draw it and call it, on the
/// window's thread. Nothing here waits for a render.
class ViewerState {
public:
    /// Other threads call `wake` when update() has something to collect.
    ViewerState(Device& device, const Options& given, const Settings& stored, std::function<void()> wake);

    /// Collects what the other threads have done.
    void update();
    /// Hands the render thread a ViewSpec of the present state, for a window of this size and viewport.
    void submit(Size window, const Rect& viewport, bool visible = true, bool through_host = true);
    /// Whether something is under way for which the window should keep redrawing.
    bool animated() const;

    const Document& document() const { return documents.document(); }
    const editing::Editor& editor() const { return document().editor(); }
    /// The document's selected flame.
    const Flame& flame() const { return *document().flame(); }
    const Layer& layer() const { return editor().layer(); }
    Look look() const { return look_of(flame(), options.look); }
    /// The flame that is rendered: the player's frame, or else the selected flame with its solo applied.
    const std::shared_ptr<const Flame>& shown() const;
    void select(std::size_t index);

    bool has_second_pack() const { return !second_pack.document().path().empty(); }
    /// The pack that the pack's commands act on, which is the one whose list was used last.
    DocumentController& active_pack() { return second_is_active && has_second_pack() ? second_pack : documents; }
    /// Runs any calls of a pack's document. If it refuses, the pack stays as it was and an error message says why.
    void with_pack(DocumentController& pack, const std::function<void(Document&)>& act);
    /// Calls Document::rearrange().
    void rearrange(const std::string& what, const std::vector<PackFlame>& flames, std::size_t selected);
    /// The open pack that has the step to undo, or to redo.
    DocumentController& pack_to_undo();
    DocumentController& pack_to_redo();
    void undo() { with_pack(pack_to_undo(), &Document::undo); }
    void redo() { with_pack(pack_to_redo(), &Document::redo); }

    /// Runs any calls of the editor. If it refuses, the flame stays as it was and an error message says why.
    void with_editor(const std::function<void(editing::Editor&)>& act);
    /// Makes an edit that can be undone under the name `what`. Edits of one name merge while a mouse button is held.
    void edit(const std::string& what, const editing::Change& change);
    void edit_layer(const std::string& what, const std::function<void(Layer&)>& change);
    void replace_flame(const std::string& what, Flame flame);

    /// What the live picture leaves out or gets wrong, a line for each.
    std::vector<std::string> warnings() const;
    void dismiss_error();
    /// Runs a task on another thread, and shows what it throws as the error.
    void in_background(Worker::Task task) { background.run(std::move(task), messages.error_handler()); }

    /// Moves the viewpoint so that the whole flame is in view.
    void fit();
    bool views_frame() const { return viewpoint == Viewpoint{}; }
    /// Makes what is in view the flame's frame. Unlike moving the viewpoint, this is an edit.
    void set_frame_to_view();

    Workspace workspace() const {
        return settings.sidebar_tab == accumulation_tab ? Workspace::accumulation : Workspace::create;
    }
    /// Going to Create ends any comparison, lossy mode and added load. Starting one of the first two goes to
    /// Accumulation.
    void set_workspace(Workspace workspace);

    /// The running mode, which differs from the chosen one while all modes are being measured.
    Mode mode() const { return measured_mode_ ? mode_choices.at(*measured_mode_).mode : settings.mode; }
    void set_mode(Mode mode);
    /// Goes back to the last lossless mode.
    void leave_lossy_mode() { set_mode(lossless_mode_); }
    Comparison comparison() const { return comparison_; }
    /// Ending a comparison also leaves a lossy mode.
    void set_comparison(Comparison comparison);
    /// Splits a built-in flame that has crowded bins between plain += and an exact mode. The document stays as it is.
    void show_race();
    bool shows_race_flame() const { return bool(race_flame_); }
    /// Goes back to the document's flame, and keeps the comparison.
    void leave_race_flame();
    /// Runs each mode in turn, and then goes back to the chosen one.
    void measure_all_modes();
    bool measuring() const { return measured_mode_.has_value(); }

    /// Each of these queues an export, or throws Error. A picture is of the shown flame, without its solo.
    void export_picture(const ExportRequest& request);
    void export_marked_flames(const ExportRequest& request, const std::string& extension);
    void export_video(const ExportRequest& request, bool motion_blur);

    /// Runs the lab's experiments from `first` to before `end`. The live render pauses, so as not to disturb them.
    void run_lab(std::size_t first, std::size_t end);
    lab::BackgroundLab& lab() const { return *lab_; }

    /// Closes the viewer, after asking the user about a running export and then about unsaved edits.
    void quit();
    bool asking_to_stop_export() const { return asking_to_stop_export_; }
    /// Whatever the answer, the export goes on until the viewer really closes.
    void answer_about_export(bool quit_anyway);

    /// The settings without a lossy mode, and without what the command line set for this run alone.
    Settings settings_to_keep() const;

    Device& device() const { return devices.current(); }
    /// The spec that was last submitted.
    const ViewSpec& spec() const { return spec_; }
    const LiveStatus& status() const { return status_; }
    double& quality() { return is_gpu(device()) ? settings.gpu_quality : settings.cpu_quality; }

    const Options command_line;
    Settings settings;
    RenderOptions options; ///< The look, seed and load for every flame. None of it is written into a flame.
    double resolution = 1; ///< See ViewSpec::resolution.
    double divider = 0.5;  ///< The split view's divider, as a fraction of the viewport's width.
    double difference_gain = 8;
    Viewpoint viewpoint;
    std::optional<Position> hovered; ///< The window's pixel under the pointer, while that is over the picture.

    Messages messages;
    const std::shared_ptr<UiQueue> queue;
    DeviceFailover devices;
    DocumentController documents;
    DocumentController second_pack; ///< A pack beside the document, to drag flames from and to.
    bool second_is_active = false;
    LiveRender live;
    ThumbnailRenderer thumbnail_renderer{devices};
    ThumbnailCache thumbnails{thumbnail_renderer, *queue};
    BreedingGrid breeding_grid{thumbnail_renderer, *queue};
    Exporter exporter{devices, *queue, messages};
    Worker background{*queue};
    Player player{background, messages};

private:
    const std::shared_ptr<const Flame>& without_solo() const {
        return race_flame_ ? race_flame_ : player.flame() ? player.flame() : document().flame();
    }
    ExportRequest completed(ExportRequest request) const;
    void apply_recipe();
    void remember_file(const std::filesystem::path& path);
    void close();
    void start_on_another_flame();
    void continue_measuring();

    std::unique_ptr<lab::BackgroundLab> lab_;
    const Device* lab_device_;
    Settings stored_;
    std::optional<RenderOptions> recipe_; ///< The recipe that `options` were last set from.
    Mode lossless_mode_ = Mode::automatic;
    bool asking_to_stop_export_ = false;
    u64 flame_id_ = 1;
    std::string create_tab_ = Settings{}.sidebar_tab; ///< The tab that Create was left on.
    std::shared_ptr<const Flame> race_flame_;
    /// What shown() last made of a flame with motion curves.
    mutable struct { std::shared_ptr<const Flame> source, flame; } with_curves_applied_;
    Comparison comparison_ = Comparison::none;
    std::optional<std::size_t> measured_mode_;
    ViewSpec spec_;
    LiveStatus status_;
};

} // namespace kiln::viewer
