#include "apps/common/interruptible_progress.hpp"
#include "apps/flam3/environment.hpp"
#include "apps/flam3/input.hpp"
#include "apps/flam3/pictures.hpp"
#include "apps/flam3/programs.hpp"
#include "flame/animation/animation.hpp"
#include "flame/limits.hpp"
#include "render/frames.hpp"
#include "util/platform/files.hpp"

namespace kiln::flam3 {
namespace {

std::vector<i64> frames_of(const Movie& movie) {
    const int step = integer("dtime", 1);
    if (step < 1) throw make_error("dtime must be at least 1, got {}", step);
    if (variable("time") && variable("frame")) throw make_error("time and frame cannot be set together");
    for (const char* name : {"time", "frame"}) {
        if (!variable(name)) continue;
        if (variable("begin") || variable("end")) throw make_error("{} cannot be set together with begin or end", name);
        return {integer(name, 0)};
    }
    const int first = integer("begin", int(movie.first_frame()));
    return frames_between(first, integer("end", std::max(first, int(movie.end_frame() - 1))), step);
}

/// A frame's flame file may replace only a copy of itself.
void check_outputs(const Pictures& pictures, const Animation& animation, std::span<const i64> frames,
                   bool writes_genomes) {
    OutputGuard guard = Pictures::make_guard();
    pictures.check(animation.at(double(frames[0])));
    for (std::size_t index = 0; index < frames.size(); ++index) {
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
    const Movie movie(std::move(keys), {}, pictures.options());
    std::ranges::for_each(movie.warnings(), show_warning);
    const std::vector<i64> frames = frames_of(movie);
    if (frames.empty()) return 0;
    check_outputs(pictures, movie.animation(), frames, writes_genomes);

    const auto open = [&](i64 frame) {
        const std::string path = pictures.numbered_path(frame);
        const Flame flame = movie.animation().at(double(frame));
        return [&, path, flame, picture = pictures.open(path, flame)](PictureStrip strip) {
            const bool is_last = strip.is_last;
            picture(std::move(strip));
            if (is_last && writes_genomes) write_file(path + ".flam3", pictures.printer()(flame));
        };
    };
    const std::unique_ptr<Device> device = pictures.open_device();
    Renderer renderer(*device);
    cli::InterruptibleProgress progress(cli::counted(frames.size(), "frame"), pictures.verbose());
    render_frames(renderer, movie, frames, {open, pictures.share_one_path(), pictures.threads()},
                  {std::ref(progress), progress.stop(), show_warning});
    return 0;
}

} // namespace kiln::flam3
