#include "apps/cli/frame_outputs.hpp"

#include "apps/common/console.hpp"
#include "image/whole_picture.hpp"
#include "render/picture_file.hpp"
#include "util/error.hpp"

#include <tbb/parallel_for.h>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

bool is_frame_of(const WholePicture& picture, const Movie& movie, i64 frame) try {
    const Flame flame = movie.flame(frame);
    return picture.width == flame.camera.width && picture.height == flame.camera.height &&
           may_show(picture.bytes, flame, movie.options_of(frame));
} catch (const InputError&) {
    return false;
}

} // namespace

void FrameFileCheck::check(std::vector<i64>& frames) const {
    constexpr i64 finished = std::numeric_limits<i64>::min();
    const std::optional<fs::path> folder = names.folder();
    // In an empty folder there is no need to look for each frame.
    if (std::error_code absent; folder && fs::is_empty(*folder, absent)) return;
    tbb::parallel_for(std::size_t(0), frames.size(), [&](std::size_t at) {
        const fs::path path = names.of(frames[at]);
        if (std::error_code absent; !fs::exists(path, absent)) return;
        if (const auto picture = skips_existing ? whole_picture(path) : std::nullopt) {
            if (is_frame_of(*picture, movie, frames[at])) {
                frames[at] = finished;
                return;
            }
            if (!force)
                throw make_error<WouldReplace>(
                    "cannot keep {}: it shows another flame, size or setting, and should be replaced", path.string());
        }
        guard.check(path, FileKind::picture);
    });
    std::erase(frames, finished);
}

void FrameFileCheck::check_past_end() const {
    if (!names.has_number()) return;
    // The frame right after the last may be this animation's own, since --frames can ask for it.
    const i64 end = movie.end_frame();
    for (const i64 frame : {end, end + 1}) {
        const fs::path path = names.of(frame);
        const auto picture = whole_picture(path);
        if (!picture) return;
        if (frame == end && is_frame_of(*picture, movie, frame)) {
            // The frames from here on may be a second clip that starts at this one's last keyframe.
            if (movie.timing().kind == MovieKind::keyframes) return;
            continue;
        }
        const std::string fault =
            fmt::format("{} is left from another animation, and would play after this one's last frame", path.string());
        if (force) return say("warning: " + fault);
        throw make_error("{}; remove the old frames, write elsewhere, or leave them there with --force", fault);
    }
}

} // namespace kiln::cli
