#pragma once

#include "render/studio.hpp"
#include "viewer/live/worker.hpp"

#include <atomic>
#include <filesystem>

namespace kiln::viewer {

/// Renders one picture or video at a time to a file, in the background.
class Exporter {
public:
    Exporter(Device& device, std::function<void()> wake) : device_(device), worker_(std::move(wake)) {}
    ~Exporter() { cancel(); }

    using Report = std::function<void(const std::string& message)>;

    /// Throws Error at once if the file cannot be written. Otherwise a later deliver() calls `ended` or `failed`.
    void start(Flame flame, const RenderSettings& settings, const std::filesystem::path& path, Report ended,
               Report failed);
    /// The same for any work that writes `path`. It returns false if it was stopped.
    using Work = std::function<bool(const ProgressCallback&, const std::stop_token&)>;
    void start(const std::filesystem::path& path, Work work, Report ended, Report failed);
    /// Leaves any file of that name as it was.
    void cancel() { stop_.request_stop(); }
    void deliver() { worker_.deliver(); }

    bool busy() const { return worker_.busy(); }
    double progress() const { return progress_; }
    const std::filesystem::path& path() const { return path_; }

private:
    Device& device_;
    std::filesystem::path path_;
    std::atomic<double> progress_ = 0;
    std::stop_source stop_;
    Worker worker_;
};

} // namespace kiln::viewer
