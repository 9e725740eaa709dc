#include "apps/common/interruptible_progress.hpp"
#include "apps/flam3/environment.hpp"
#include "apps/flam3/input.hpp"
#include "apps/flam3/pictures.hpp"
#include "apps/flam3/programs.hpp"
#include "flame/advice.hpp"
#include "flame/limits.hpp"
#include "render/movie/movie.hpp"
#include "util/platform/files.hpp"

namespace kiln::flam3 {
namespace {

struct Frames {
    i64 first, last, step;

    std::size_t count() const { return last < first ? 0 : std::size_t((last - first) / step + 1); }
    i64 operator[](std::size_t index) const { return first + i64(index) * step; }
};

Frames frames_of(const Animation& animation) {
    const int step = integer("dtime", 1);
    if (step < 1) throw make_error("dtime must be at least 1, got {}", step);
    if (variable("time") && variable("frame")) throw make_error("time and frame cannot be set together");
    for (const char* name : {"time", "frame"}) {
        if (!variable(name)) continue;
        if (variable("begin") || variable("end")) throw make_error("{} cannot be set together with begin or end", name);
        const int frame = integer(name, 0);
        return {frame, frame, 1};
    }
    const int first = integer("begin", int(animation.first_frame()));
    return {first, integer("end", std::max(first, int(animation.end_frame() - 1))), step};
}

/// Unlike `kiln animate`, flam3 leaves each key's scale as it is.
void give_first_size(std::vector<Flame>& keys) {
    const int width = keys.front().camera.width, height = keys.front().camera.height;
    bool has_warned = false;
    for (Flame& key : keys) {
        if ((key.camera.width != width || key.camera.height != height) && !std::exchange(has_warned, true))
            warn(key.info.location.prefix(
                fmt::format("the flames differ in size, so all get the first one's, {}x{}", width, height)));
        key.camera.width = width;
        key.camera.height = height;
    }
}

/// A frame's flame file may replace only a copy of itself.
void check_outputs(const Pictures& pictures, const Animation& animation, const Frames& frames, bool writes_genomes) {
    OutputGuard guard = Pictures::make_guard();
    pictures.check(animation.at(double(frames[0])));
    for (std::size_t index = 0; index < frames.count(); ++index) {
        const std::string path = pictures.numbered_path(frames[index]), genome = path + ".flam3";
        std::error_code absent;
        if (index == 0)
            Pictures::claim(guard, path);
        else if (pictures.share_one_path() || std::filesystem::exists(path, absent))
            guard.check(path, FileKind::picture);
        if (writes_genomes && std::filesystem::is_regular_file(genome, absent) &&
            read_file(genome, limits::file_bytes) != pictures.printer()(animation.at(double(frames[index]))))
            guard.check(genome, FileKind::flames);
    }
}

} // namespace

int animate() {
    const Pictures pictures;
    warn_if_set("fields", 0, "frames are not interlaced");
    const bool writes_genomes = integer("write_genome", 0) != 0;

    std::vector<Flame> keys = flames_of(open_input());
    for (Flame& key : keys) key = pictures.adjusted(std::move(key));
    give_first_size(keys);
    // It names flags that this program does not have.
    const std::vector<Warning> unwanted_advice = advice(keys.front(), {});
    Movie movie = make_movie(std::move(keys), {.flame = pictures.flame_options()});
    for (const Warning& warning : unwanted_advice)
        std::erase_if(movie.warnings, [&](const std::string& message) { return message.starts_with(warning.text()); });
    cli::warn(movie.warnings);
    const Frames frames = frames_of(movie.animation);
    if (frames.count() == 0) return 0;
    check_outputs(pictures, movie.animation, frames, writes_genomes);
    pictures.complete(movie.settings);
    movie.choose_kernels(frames.count());

    const auto write = [&](std::size_t index, const RenderedPicture& picture) {
        const std::string path = pictures.numbered_path(frames[index]);
        const Flame flame = movie.animation.at(double(frames[index]));
        const auto writer = pictures.open(path, flame, picture.statistics.iterate_seconds + picture.filter_seconds);
        writer->append(picture.image);
        writer->finish();
        if (writes_genomes) write_file(path + ".flam3", pictures.printer()(flame));
    };
    const FrameWork work{.count = frames.count(),
                         .plan = [&](std::size_t index) { return movie.plan(frames[index]); },
                         .deliver = write,
                         .in_order = pictures.share_one_path(),
                         .threads = pictures.threads(),
                         .warn = cli::warn};
    const std::unique_ptr<Device> device = pictures.open_device();
    cli::InterruptibleProgress progress(cli::counted(frames.count(), "frame"), pictures.verbose());
    render_frames(*device, work, std::ref(progress), progress.stop());
    return 0;
}

} // namespace kiln::flam3
