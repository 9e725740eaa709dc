#pragma once

#include "apps/viewer/document/document.hpp"
#include "apps/viewer/rendering/camera.hpp"
#include "apps/viewer/rendering/device_failover.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "apps/viewer/state/messages.hpp"
#include "render/movie.hpp"
#include "util/platform/output_guard.hpp"

namespace kiln::viewer {

struct ExportRequest {
    std::filesystem::path path;
    RenderOptions options;
    Viewpoint viewpoint;        ///< The default exports the flame's own frame.
    std::vector<Warning> known; ///< Warnings that the window shows already, and that the export does not repeat.
};

/// Renders one picture or video at a time to a file, in the background.
/// An export throws Error at once if its file cannot be written, is the document's own, or is of another kind.
class Exporter {
public:
    Exporter(DeviceFailover& devices, UiQueue& queue, Messages& messages)
        : devices_(devices), queue_(queue), messages_(messages), worker_(queue) {}
    ~Exporter() { cancel(); }

    void export_picture(const Document& document, Flame flame, const ExportRequest& request);
    void export_video(const Document& document, const MovieOptions& movie, const ExportRequest& request);
    /// Stops the export, and leaves any existing file of its name as it was.
    void cancel() { stop_.request_stop(); }

    bool busy() const { return worker_.busy(); }
    double progress() const { return progress_; }
    const std::filesystem::path& path() const { return path_; }

private:
    /// Returns whether the file was written. If the device fails, it runs again on the CPU.
    using Work = std::function<bool(Renderer, const RenderControl&)>;
    void start(const Document& document, const ExportRequest& request, FileKind kind, const Work& work);

    DeviceFailover& devices_;
    UiQueue& queue_;
    Messages& messages_;
    std::filesystem::path path_;
    std::atomic<double> progress_ = 0;
    std::stop_source stop_;
    Worker worker_;
};

} // namespace kiln::viewer
