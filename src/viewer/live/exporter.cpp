#include "viewer/live/exporter.hpp"

#include "flame/validate.hpp"
#include "flame/write.hpp"
#include "image/encode.hpp"

namespace kiln::viewer {

void Exporter::start(Flame flame, const RenderSettings& settings, const std::filesystem::path& path, Report ended,
                     Report failed) {
    if (busy()) throw Error("another picture is still being exported");
    validate(flame);
    check_image_path(path, flame.width, flame.height);
    path_ = path;
    progress_ = 0;
    stop_ = {};
    worker_.run(
        [this, flame = std::move(flame), settings, path, ended = std::move(ended), stop = stop_.get_token()] {
            const auto note_progress = [this](double share) { progress_ = share; };
            const auto picture = render_picture(device_, flame, settings, note_progress, stop);
            std::string message = "Export cancelled";
            if (picture && !stop.stop_requested()) {
                write_image(path, picture->image, to_xml(flame));
                message = "Saved " + path.string();
            }
            return [ended, message] { ended(message); };
        },
        std::move(failed));
}

} // namespace kiln::viewer
