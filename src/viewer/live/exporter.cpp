#include "viewer/live/exporter.hpp"

#include "flame/validate.hpp"
#include "flame/write.hpp"
#include "image/encode.hpp"

namespace kiln::viewer {

void Exporter::start(Flame flame, const RenderSettings& settings, const std::filesystem::path& path, Report ended,
                     Report failed) {
    validate(flame);
    check_image_path(path, flame.width, flame.height);
    const auto work = [this, flame = std::move(flame), settings, path](const ProgressCallback& progress,
                                                                       const std::stop_token& stop) {
        const auto picture = render_picture(device_, flame, settings, progress, stop);
        if (!picture || stop.stop_requested()) return false;
        write_image(path, picture->image, to_xml(flame));
        return true;
    };
    start(path, work, std::move(ended), std::move(failed));
}

void Exporter::start(const std::filesystem::path& path, Work work, Report ended, Report failed) {
    if (busy()) throw Error("another export is still running");
    path_ = path;
    progress_ = 0;
    stop_ = {};
    worker_.run(
        [this, work = std::move(work), path, ended = std::move(ended), stop = stop_.get_token()] {
            const bool saved = work([this](double share) { progress_ = share; }, stop);
            return [ended, message = saved ? "Saved " + path.string() : "Export cancelled"] { ended(message); };
        },
        std::move(failed));
}

} // namespace kiln::viewer
