#pragma once

#include "apps/viewer/document/document.hpp"
#include "apps/viewer/rendering/camera.hpp"
#include "apps/viewer/rendering/device_failover.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "apps/viewer/state/messages.hpp"
#include "render/movie.hpp"
#include "util/platform/output_guard.hpp"

#include <list>

namespace kiln::viewer {

struct ExportRequest {
    std::filesystem::path path;
    RenderOptions options;
    Viewpoint viewpoint;        ///< The default exports the flame's own frame.
    std::vector<Warning> known; ///< Warnings that the window shows already, and that the export does not repeat.
    Metadata metadata = Metadata::flame;
    std::vector<std::filesystem::path> inputs; ///< The open files, which the export must not replace.
};

/// A queue of pictures and videos, which are rendered to their files one after another, in the background. Each keeps
/// the flames as they were when it was queued.
/// Queueing throws Error if the file cannot be written, is an input, is queued already or is of another kind.
class Exporter {
public:
    struct Entry {
        std::filesystem::path path, checkpoint;
        std::stop_source stop;
        std::atomic<double> progress = 0;
        std::atomic<double> seconds_left = 0; ///< 0 until enough has been rendered to tell.
    };

    Exporter(DeviceFailover& devices, UiQueue& queue, Messages& messages)
        : devices_(devices), queue_(queue), messages_(messages), worker_(queue) {}
    ~Exporter() { cancel_all(); }

    void export_picture(Flame flame, const ExportRequest& request);
    /// Queues a picture of each flame in the folder `request.path`. Each is named after its flame, with a number if
    /// that name is taken, so none replaces a file.
    void export_flames(std::span<const PackFlame> flames, const std::string& extension, const ExportRequest& request);
    void export_video(const Document& document, const MovieOptions& movie, const ExportRequest& request);

    /// The running export and then the waiting ones, without those that were cancelled.
    std::vector<const Entry*> entries() const;
    bool busy() const { return !entries_.empty(); }
    /// Cancelling leaves any existing file of the export's name as it was.
    void cancel(const Entry& entry) { std::stop_source(entry.stop).request_stop(); }
    void cancel_all();

    bool paused() const { return paused_; }
    /// A paused export keeps its samples, and gives the same picture in the end.
    void set_paused(bool paused);
    /// Makes the running export leave the device to the live picture for a moment.
    void give_way() { gives_way_ = true; }

private:
    /// Returns whether the file was written. If the device fails, it runs again on the CPU.
    using Work = std::function<bool(Renderer, const RenderControl&)>;

    static Work picture_work(const std::function<Flame()>& read, const ExportRequest& request);
    void claim(const ExportRequest& request, FileKind kind) const;
    void enqueue(const ExportRequest& request, FileKind kind, const Work& work);
    bool run(Entry& entry, const std::vector<Warning>& known, const Work& work);
    /// Returns the seconds for which the export was paused.
    double wait_for_turn(const std::stop_token& stop);
    void finish_first(bool saved, const std::string& error);

    DeviceFailover& devices_;
    UiQueue& queue_;
    Messages& messages_;
    std::list<Entry> entries_;
    std::size_t saved_ = 0, failed_ = 0; ///< Counted since the queue was last empty.
    std::filesystem::path last_saved_;

    std::mutex mutex_; ///< Guards changes to `paused_`, which only the window's thread makes.
    std::condition_variable_any resumed_;
    bool paused_ = false;
    std::atomic<bool> gives_way_ = false;
    Worker worker_;
};

} // namespace kiln::viewer
