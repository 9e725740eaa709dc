#include "apps/cli/commands.hpp"
#include "apps/cli/frame_outputs.hpp"
#include "apps/cli/json.hpp"
#include "apps/cli/options.hpp"
#include "apps/cli/ranks.hpp"
#include "apps/common/console.hpp"
#include "apps/common/interruptible_progress.hpp"
#include "flame/animation/animation.hpp"
#include "flame/motion_curves.hpp"
#include "flame/settings.hpp"
#include "image/video.hpp"
#include "image/writer.hpp"
#include "render/frames.hpp"
#include "render/picture_file.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// The value of --frames. Both ends are included.
struct FrameRange {
    std::optional<i64> first, last;
};

struct AnimateArguments : PictureArguments {
    bool loop = false, sequence = false, keyframes = false, skip_existing = false;
    FrameRange frames;
    Shard shard;
    MovieOptions movie;
    std::optional<int> crf;
};

std::optional<FrameRange> read_range(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    const auto end = [](std::string_view number) { return read_number<i64>(number, -max_frames, max_frames); };
    const FrameRange range{end(text.substr(0, colon)), end(text.substr(colon + 1))};
    if ((!range.first && colon > 0) || (!range.last && colon + 1 < text.size())) return std::nullopt;
    return range.first && range.last && *range.first > *range.last ? std::nullopt : std::optional(range);
}

FrameNames frame_names(const std::string& output) {
    const bool is_folder =
        fs::is_directory(output) || (!fs::path(output).has_extension() && output.find('%') == std::string::npos);
    if (output.empty() || (!is_folder && !names_picture(output)))
        throw make_error<UsageError>("--output must be a folder, pictures such as frames/%05d.png, or a video: {}",
                                     video_endings);
    if (!is_folder) try {
            return FrameNames(output);
        } catch (const Error& error) {
            throw make_error<UsageError>("{}", error.what());
        }
    std::string pattern;
    for (const char c : output) pattern.append(c == '%' ? 2 : 1, c);
    return FrameNames(fs::path(pattern) / "%05d.png");
}

/// Refuses the options that would otherwise do nothing.
void check_usage(const CLI::App& command, const AnimateArguments& arguments) {
    const bool is_video = names_video(arguments.output);
    for (const char* name : {"--shard", "--skip-existing", "--transparent", "--depth"})
        if (is_video && command.count(name) > 0)
            throw make_error<UsageError>("{} is for pictures, not for a video", name);
    if (!is_video && command.count("--crf") > 0) throw make_error<UsageError>("--crf is for a video, not for pictures");
    if (command.count("--crf") > 0 && lower_case(fs::path(arguments.output).extension().native()) == ".gif")
        throw make_error<UsageError>("--crf does not apply to a GIF");
}

MovieKind kind_of_several(std::span<const Flame> flames, const AnimateArguments& arguments, bool speaks) {
    if (arguments.sequence) return MovieKind::sequence;
    if (!arguments.keyframes && is_fractorium_pack(flames)) {
        if (speaks)
            say(fmt::format("{} is a pack of separate flames; playing them as a sequence (see --keyframes)",
                            arguments.file));
        return MovieKind::sequence;
    }
    if (arguments.movie.length)
        throw make_error<UsageError>("--length needs --loop or --sequence: keyframes have their own times");
    if (flames.size() > 1 && flames[0].time == flames[1].time)
        throw InputError(flames[1].info.location,
                         "these are not keyframes: the first two flames both have time {}; use --sequence for all of "
                         "them, or --loop for one",
                         flames[0].time);
    return MovieKind::keyframes;
}

Movie read_movie(const AnimateArguments& arguments, bool has_fps, bool speaks) {
    const FlameFile file = FlameFile::open(arguments.file);
    MovieOptions movie = arguments.movie;
    const ReadAs reading = reading_for(arguments.options);
    std::vector<Flame> flames;
    if (arguments.loop || arguments.which || (file.size() == 1 && !arguments.sequence && !arguments.keyframes)) {
        if (speaks && !arguments.which && file.size() > 1)
            say(fmt::format("{} holds {} flames; looping the first (see --flame)", arguments.file, file.size()));
        flames.push_back(file.flame(arguments.which ? file.find(*arguments.which) : 0, reading));
        const bool plays_curves = !arguments.loop && has_motion_curves(flames.front(), arguments.options.look);
        movie.kind = plays_curves ? MovieKind::curves : MovieKind::loop;
    } else {
        for (std::size_t index = 0; index < file.size(); ++index) flames.push_back(file.flame(index, reading));
        movie.kind = kind_of_several(flames, arguments, speaks);
    }
    const auto counts_seconds = [](const Flame& flame) { return flame.loop.counts_seconds(); };
    if (has_fps && !names_video(arguments.output) && std::ranges::none_of(flames, counts_seconds))
        throw make_error<UsageError>("--fps is for a video, or for flames that give their timing in seconds");
    const std::vector<Warning> advice = advice_on(flames.front(), arguments.options);
    Movie made(std::move(flames), movie, arguments.options);
    if (speaks) warn(made.warnings());
    if (speaks) warn(advice);
    return made;
}

/// Returns this rank's shard among the ranks that render frames. If any rank has a GPU, those without one get no shard,
/// because they would hold the others up and their frames would differ in their bits.
std::optional<Shard> place_among_ranks(const Ranks& ranks, OpeningDevice& device) {
    if (ranks.size() == 1) return Shard{};
    const std::vector<Backend> backends = ranks.gather(device.get().backend());
    const Backend best = std::ranges::count(backends, Backend::cuda) > 0 ? Backend::cuda : Backend::cpu;
    if (backends[ranks.rank()] != best) return std::nullopt;
    return Shard{u32(std::count(backends.begin(), backends.begin() + ranks.rank(), best)),
                 u32(std::ranges::count(backends, best))};
}

/// The frames of the range are divided among the shards in turn, and each shard's frames among its processes.
struct OwnFrames {
    std::vector<i64> frames;
    i64 range_size = 0;
};

OwnFrames own_frames_of(const Movie& movie, const AnimateArguments& arguments, std::optional<Shard> rank) {
    const i64 start = movie.first_frame(), end = movie.end_frame();
    const i64 first = arguments.frames.first.value_or(start),
              last = arguments.frames.last.value_or(std::max(first, end - 1));
    // The frame after the last may be asked for: it shows the last keyframe itself.
    if (first < start || last < start || last > end)
        throw make_error("--frames goes beyond the animation, whose frames are {}:{}", start, end - 1);
    if (!rank) return {{}, last - first + 1};
    const i64 shards = arguments.shard.count;
    return {frames_between(first + arguments.shard.index + shards * rank->index, last, shards * rank->count),
            last - first + 1};
}

void make_folder_for(const fs::path& file) {
    if (file.has_parent_path()) make_folder(file.parent_path());
}

/// Checks the files that the frames will go to, and drops the frames that may be kept.
void check_pictures(Movie& movie, OwnFrames& own, const FrameNames& names, const AnimateArguments& arguments,
                    const OutputGuard& guard, const Ranks& ranks) {
    if (own.range_size > 1 && !names.has_number())
        throw make_error<UsageError>("--output needs a place for the frame's number, as in frames/%05d.png");
    const i64 sample = own.frames.empty() ? movie.first_frame() : own.frames.front();
    const fs::path first = names.of(sample);
    fit_to_file(movie.options, first, movie.flame(sample), arguments.bits, arguments.metadata());
    if (ranks.leads() && movie.options.transparent != arguments.options.transparent) warn(no_alpha_warning(first));
    if (!own.frames.empty()) {
        make_folder_for(first);
        check_image_path(first);
        keep_messages_out_of(first);
    }
    const FrameFileCheck files{movie, names, guard, arguments.skip_existing, arguments.force};
    files.check(own.frames);
    if (ranks.leads() && !arguments.frames.last) files.check_past_end();
    // No rank starts before all have checked their frames.
    ranks.gather(0);
}

/// Writes pictures if there are `names` for them, and otherwise a video.
RenderTotals write_frames(const Movie& movie, std::span<const i64> frames, const std::optional<FrameNames>& names,
                          const AnimateArguments& arguments, Device& device, bool speaks) {
    Renderer renderer(device);
    InterruptibleProgress progress(counted(frames.size(), "frame"), speaks);
    const RenderControl control =
        speaks ? console_control(std::ref(progress), progress.stop()) : RenderControl{.stop = progress.stop()};
    const int threads = arguments.device.threads;
    if (!names) return write_video(renderer, movie, frames, arguments.output, control, arguments.crf, threads);
    const auto open = [&](i64 frame) {
        make_folder_for(names->of(frame));
        return picture_file(names->of(frame), movie.flame(frame), movie.options_of(frame), arguments.metadata());
    };
    return render_frames(renderer, movie, frames, {.open = open, .threads = threads}, control);
}

void animate(const CLI::App& command, const AnimateArguments& arguments, const Ranks& ranks,
             const Stopwatch& stopwatch) {
    const std::optional<FrameNames> names =
        names_video(arguments.output) ? std::nullopt : std::optional(frame_names(arguments.output));
    if (!names && ranks.size() > 1)
        throw make_error<UsageError>(
            "several processes cannot write one video; have them write pictures, such as frames/%05d.png");
    OutputGuard guard(arguments.force);
    guard.add_input(arguments.file);
    if (names && !arguments.force && !arguments.stats.empty() && names->includes(arguments.stats))
        throw make_error<WouldReplace>("cannot write {}: it would replace a frame", arguments.stats);
    if (ranks.leads()) claim_output(guard, arguments.stats, FileKind::report);
    OpeningDevice device(arguments.device);

    Movie movie = read_movie(arguments, command.count("--fps") > 0, ranks.leads());
    OwnFrames own = own_frames_of(movie, arguments, place_among_ranks(ranks, device));
    const std::size_t asked = own.frames.size();
    if (names) {
        check_pictures(movie, own, *names, arguments, guard, ranks);
    } else {
        make_folder_for(arguments.output);
        guard.claim(arguments.output, FileKind::video);
        if (const std::string notice = check_video_path(arguments.output); !notice.empty()) say(notice);
    }
    AnimationRecord done{.skipped = asked - own.frames.size()};
    if (!names || !own.frames.empty())
        done.totals = write_frames(movie, own.frames, names, arguments, device.get(), ranks.leads());

    AnimationRecord all;
    std::vector<u64> rank_iterations;
    for (const AnimationRecord& record : ranks.gather(done)) {
        all.totals += record.totals;
        rank_iterations.push_back(record.totals.statistics.iterations);
        all.skipped += record.skipped;
    }
    if (ranks.leads()) {
        const double seconds = stopwatch.seconds();
        if (!arguments.stats.empty())
            write_animation_stats(arguments.stats, device.get(), all, rank_iterations, seconds);
        say(fmt::format("wrote {} in {:.1f} s{}", counted(all.totals.pictures, "frame"), seconds,
                        all.skipped == 0 ? "" : fmt::format(", and kept {} already there", all.skipped)));
    }
    ranks.leave();
    exit_at_once(0);
}

void run(const CLI::App& command, const AnimateArguments& arguments) {
    const Stopwatch stopwatch;
    check_usage(command, arguments);
    run_on_every_rank(command.count("--shard") > 0,
                      [&](const Ranks& ranks) { animate(command, arguments, ranks, stopwatch); });
}

void add_motion(CLI::App& command, AnimateArguments& arguments) {
    MovieOptions& movie = arguments.movie;
    command.add_flag("--loop", arguments.loop,
                     "Spins one flame through a seamless loop; the default for one without motion curves");
    add_option(command, "--flame", arguments.which, any_text("INDEX|NAME"),
               "The one flame to animate; the first by default");
    command.add_flag("--sequence", arguments.sequence, "Loops each flame of the file and turns it into the next")
        ->excludes("--loop")
        ->excludes("--flame");
    command
        .add_flag("--keyframes", arguments.keyframes, "Puts each flame at its time, even those of a Fractorium pack")
        ->excludes("--loop")
        ->excludes("--flame")
        ->excludes("--sequence");
    add_option(command, "--length", movie.length, number("FRAMES", 1, int(max_frames)),
               "Of a loop, a transition or the motion curves; by default the flame's, or 160");
    add_option(command, "--loops", movie.loops, number("N", 0, 1'000'000),
               "Of each flame in a sequence; by default the flame's, or 1")
        ->needs("--sequence");
    add_option(command, "--stagger", movie.stagger, number("S", 0.0, 1.0),
               "From 0, xforms change together, to 1, one after another");
    add_option(command, "--time-samples", movie.time_samples, number("N", 1, max_time_samples),
               "Instants that motion blur takes in a frame, in place of the flame's; 1 turns it off");
    add_option(command, "--shutter", movie.shutter, number("FRAMES", 0.0, 1e6),
               "How long the blur lasts, in place of the flame's");
    add_option(command, "--time-filter", movie.time_filter, one_of<TemporalFilter>(keywords(TemporalFilter{})),
               "How the instants are weighted, in place of the flame's");
}

} // namespace

void add_animate(CLI::App& program) {
    CLI::App& command = *program.add_subcommand(
        "animate", "Render keyframes, a loop, a sequence or motion curves to pictures or a video");
    const auto arguments = std::make_shared<AnimateArguments>();
    add_option(command, "-o,--output", arguments->output, any_text("OUT"),
               "Pictures such as frames/%05d.png, a folder, or a video such as clip.mp4 or loop.gif")
        ->required();
    add_picture(command, arguments->file, arguments->options);
    add_motion(command, *arguments);
    add_option(command, "--frames", arguments->frames,
               Syntax<FrameRange>{"A:B", "a first and a last frame, such as 0:99", read_range},
               "Only frames A to B, both included; either may be left out");
    add_option(command, "--shard", arguments->shard, shard_syntax(max_frames),
               "Only every Nth of the frames, starting with the Ith, counted from 0");
    command.add_flag("--skip-existing", arguments->skip_existing,
                     "Keeps the pictures of this animation that are there and whole");
    add_option(command, "--fps", arguments->movie.frames_per_second, number("F", 0.01, 1000.0),
               "Frames a second; by default the flame's, or 30");
    add_option(command, "--crf", arguments->crf, number("N", 0, 51),
               "A video's loss, from 0 up; 16 by default, 24 for WebM and 10 for WebP");
    add_rendering(command, *arguments);
    command.callback([arguments, &command] { run(command, *arguments); });
}

} // namespace kiln::cli
