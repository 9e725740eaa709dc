#include "apps/viewer/rendering/exporter.hpp"

namespace kiln::viewer {

void Exporter::start(const std::filesystem::path& path, FileKind kind, const std::filesystem::path& open_file,
                     Work work) {
    if (busy()) throw make_error("another export is still running");
    OutputGuard guard;
    guard.add_input(open_file);
    guard.claim(path, kind);

    path_ = path;
    progress_ = 0;
    stop_ = {};
    const auto job = [this, work = std::move(work), stop = stop_.get_token()] {
        const ProgressCallback progress = [this](double share) { progress_ = share; };
        return [this, result = device_.run([&](Device& device) { return work(device, progress, stop); })] {
            for (const std::string& warning : result.warnings) listener_.warning(warning);
            listener_.notice(result.saved ? "Saved " + path_.string() : "Export cancelled");
        };
    };
    worker_.run(job, listener_.error);
}

} // namespace kiln::viewer
