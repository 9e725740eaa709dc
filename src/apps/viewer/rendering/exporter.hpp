#pragma once

#include "apps/viewer/rendering/camera.hpp"
#include "apps/viewer/rendering/render_device.hpp"
#include "apps/viewer/rendering/worker.hpp"
#include "render/job.hpp"
#include "util/platform/output_guard.hpp"

#include <atomic>

namespace kiln::viewer {

/// What the user chooses for a picture or a video. The size and quality mean what `--size` and `--quality` do.
struct ExportRequest {
    std::filesystem::path path;
    Size size;
    double quality = 1;
    int supersample = 1;
    Viewpoint viewpoint; ///< The default takes the flame's own frame.
};

/// Renders one picture or video at a time to a file, in the background.
class Exporter {
public:
    /// `wake` is called from the export's thread, and the others by deliver().
    struct Listener {
        std::function<void()> wake;
        std::function<void(const std::string&)> notice, warning, error;
    };
    struct Result {
        bool saved = false; ///< False if the work was stopped.
        std::vector<std::string> warnings;
    };
    /// If the device is lost, the work starts again on the CPU.
    using Work = std::function<Result(Device&, const ProgressCallback&, const std::stop_token&)>;

    Exporter(RenderDevice& device, Listener listener)
        : device_(device), listener_(std::move(listener)), worker_(listener_.wake) {}
    ~Exporter() { cancel(); }

    /// Starts work that writes `path`. Throws Error at once if that cannot be written, or if it would replace
    /// `open_file` or a file of another kind.
    void start(const std::filesystem::path& path, FileKind kind, const std::filesystem::path& open_file, Work work);
    /// Leaves any file of that name as it was.
    void cancel() { stop_.request_stop(); }
    void deliver() { worker_.deliver(); }

    bool busy() const { return worker_.busy(); }
    double progress() const { return progress_; }
    const std::filesystem::path& path() const { return path_; }

private:
    RenderDevice& device_;
    Listener listener_;
    std::filesystem::path path_;
    std::atomic<double> progress_ = 0;
    std::stop_source stop_;
    Worker worker_;
};

} // namespace kiln::viewer
