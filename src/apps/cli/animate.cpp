#include "apps/cli/animate.hpp"

#include "apps/cli/commands.hpp"
#include "apps/cli/frame_outputs.hpp"
#include "apps/cli/json.hpp"
#include "apps/cli/ranks.hpp"
#include "apps/common/console.hpp"
#include "apps/common/interruptible_progress.hpp"
#include "flame/io/read.hpp"
#include "flame/settings.hpp"
#include "image/encode.hpp"
#include "render/picture_file.hpp"

#include <algorithm>

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// Both ends count.
struct FrameRange {
    std::optional<i64> first, last;
};

struct Shard {
    int index = 0, count = 1;
};

struct AnimateOptions {
    std::string file, output, stats;
    std::optional<std::string> which;
    bool loop = false, sequence = false, keyframes = false;
    bool skip_existing = false, transparent = false, force = false, no_metadata = false;
    FrameRange frames;
    Shard shard;
    MovieOptions movie;
    VideoOptions video;
    DeviceOptions device{.kernel = Specialise::when_it_pays};
    Mode mode = Mode::automatic;
    std::optional<int> depth;
};

std::optional<FrameRange> read_range(std::string_view text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) return std::nullopt;
    const auto end = [](std::string_view number) { return read_number<i64>(number, -max_frames, max_frames); };
    const FrameRange range{end(text.substr(0, colon)), end(text.substr(colon + 1))};
    if ((!range.first && colon > 0) || (!range.last && colon + 1 < text.size())) return std::nullopt;
    return range.first && range.last && *range.first > *range.last ? std::nullopt : std::optional(range);
}

std::optional<Shard> read_shard(std::string_view text) {
    const std::size_t slash = text.find('/');
    if (slash == std::string_view::npos) return std::nullopt;
    const auto count = read_number(text.substr(slash + 1), 1, int(max_frames));
    const auto index = read_number(text.substr(0, slash), 0, count.value_or(0) - 1);
    return count && index ? std::optional(Shard{*index, *count}) : std::nullopt;
}

FrameNames frame_names(const std::string& output) {
    const bool is_folder =
        fs::is_directory(output) || (!fs::path(output).has_extension() && output.find('%') == std::string::npos);
    if (output.empty() || (!is_folder && !names_picture(output)))
        throw make_error<UsageError>(
            "--output must be a folder, pictures such as frames/%05d.png, or a video: .mp4, .mov, .mkv or .webm");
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
void check_usage(const CLI::App& command, const AnimateOptions& options) {
    const bool is_video = names_video(options.output);
    for (const char* name : {"--shard", "--skip-existing", "--transparent", "--depth"})
        if (is_video && command.count(name) > 0)
            throw make_error<UsageError>("{} is for pictures, not for a video", name);
    if (!is_video && command.count("--crf") > 0) throw make_error<UsageError>("--crf is for a video, not for pictures");
}

MovieKind kind_of_several(std::span<const Flame> flames, const AnimateOptions& options, bool speaks) {
    if (options.sequence) return MovieKind::sequence;
    if (!options.keyframes && is_fractorium_pack(flames)) {
        if (speaks)
            say(fmt::format("{} is a pack of separate flames; playing them as a sequence (see --keyframes)",
                            options.file));
        return MovieKind::sequence;
    }
    if (options.movie.length)
        throw make_error<UsageError>("--length needs --loop or --sequence: keyframes have their own times");
    if (flames.size() > 1 && flames[0].time == flames[1].time)
        throw InputError(flames[1].info.location,
                         "these are not keyframes: the first two flames both have time {}; use --sequence for all of "
                         "them, or --loop for one",
                         flames[0].time);
    return MovieKind::keyframes;
}

Movie read_movie(const AnimateOptions& options, bool has_fps, bool speaks) {
    const FlameFile file = FlameFile::open(options.file);
    MovieOptions movie = options.movie;
    movie.frames_per_second = options.video.frames_per_second;
    const ReadAs reading = reading_for(movie.flame);
    std::vector<Flame> flames;
    if (options.loop || options.which || (file.size() == 1 && !options.sequence && !options.keyframes)) {
        if (speaks && !options.which && file.size() > 1)
            say(fmt::format("{} holds {} flames; looping the first (see --flame)", options.file, file.size()));
        movie.kind = MovieKind::loop;
        flames.push_back(file.flame(options.which ? file.find(*options.which) : 0, reading));
    } else {
        for (std::size_t index = 0; index < file.size(); ++index) flames.push_back(file.flame(index, reading));
        movie.kind = kind_of_several(flames, options, speaks);
    }
    const auto counts_seconds = [](const Flame& flame) { return flame.loop.counts_seconds(); };
    if (has_fps && !names_video(options.output) && std::ranges::none_of(flames, counts_seconds))
        throw make_error<UsageError>("--fps is for a video, or for flames that give their timing in seconds");
    return make_movie(std::move(flames), movie);
}

/// This process's place among those that take frames, and their count. Beside a GPU, a rank without one takes none: it
/// would hold the others up, and its frames would have other bits.
std::optional<Shard> place_among_ranks(const Cluster& cluster, OpeningDevice& device) {
    if (cluster.size() == 1) return Shard{};
    const std::vector<Backend> backends = cluster.gather(device.get().backend());
    const Backend best = std::ranges::count(backends, Backend::cuda) > 0 ? Backend::cuda : Backend::cpu;
    if (backends[cluster.rank()] != best) return std::nullopt;
    return Shard{int(std::count(backends.begin(), backends.begin() + cluster.rank(), best)),
                 int(std::ranges::count(backends, best))};
}

/// The range is dealt out among the shards in turn, and each shard's frames among its processes.
struct OwnFrames {
    std::vector<i64> frames;
    i64 range_size = 0;
};

OwnFrames own_frames_of(const Animation& animation, const AnimateOptions& options, std::optional<Shard> rank) {
    const i64 start = animation.first_frame(), end = animation.end_frame();
    const i64 first = options.frames.first.value_or(start),
              last = options.frames.last.value_or(std::max(first, end - 1));
    // The frame after the last may be asked for: it shows the last keyframe itself.
    if (first < start || last < start || last > end)
        throw make_error("--frames goes beyond the animation, whose frames are {}:{}", start, end - 1);
    if (!rank) return {{}, last - first + 1};
    const i64 shards = options.shard.count;
    return {frames_between(first + options.shard.index + shards * rank->index, last, shards * rank->count),
            last - first + 1};
}

void make_folder_for(const fs::path& file) {
    if (file.has_parent_path()) make_folder(file.parent_path());
}

AnimationRecord write_pictures(Movie movie, OwnFrames share, const FrameNames& names, const AnimateOptions& options,
                               const OutputGuard& guard, OpeningDevice& opening, const Cluster& cluster) {
    if (share.range_size > 1 && !names.has_number())
        throw make_error<UsageError>("--output needs a place for the frame's number, as in frames/%05d.png");
    std::vector<i64>& frames = share.frames;
    const std::size_t asked = frames.size();
    const Metadata metadata = options.no_metadata ? Metadata::none : Metadata::flame;
    const i64 sample = frames.empty() ? movie.animation.first_frame() : frames.front();
    const fs::path first = names.of(sample);
    fit_to_file(movie.settings, first, movie.animation.at(double(sample)), options.depth, metadata);
    if (cluster.leads() && movie.settings.transparent != options.transparent)
        say("warning: " + no_alpha_warning(first));
    if (!frames.empty()) {
        make_folder_for(first);
        check_image_path(first);
        keep_messages_out_of(first);
    }
    const FrameOutputs outputs{movie, names, guard, options.skip_existing, options.force};
    outputs.check(frames);
    if (cluster.leads() && !options.frames.last) outputs.check_past_end();
    // No rank starts before all have checked their frames.
    cluster.gather(0);
    if (frames.empty()) return {.skipped = asked};
    movie.choose_kernels(frames.size());

    const auto write = [&](std::size_t at, const RenderedPicture& picture) {
        const fs::path path = names.of(frames[at]);
        make_folder_for(path);
        write_picture(path, picture.image, movie.flame_of(frames[at]), movie.settings_of(frames[at]), metadata);
    };
    const FrameWork work{.count = frames.size(),
                         .plan = [&](std::size_t at) { return movie.plan(frames[at]); },
                         .deliver = write,
                         .threads = options.device.threads,
                         .warn = cluster.leads() ? warn : WarningCallback()};
    Device& device = opening.get();
    InterruptibleProgress progress(counted(frames.size(), "frame"), cluster.leads());
    return {render_frames(device, work, std::ref(progress), progress.stop()), asked - frames.size()};
}

AnimationRecord write_clip(Movie movie, std::span<const i64> frames, const AnimateOptions& options, OutputGuard& guard,
                           OpeningDevice& opening) {
    make_folder_for(options.output);
    guard.claim(options.output, FileKind::video);
    if (const std::string notice = check_video_path(options.output); !notice.empty()) say(notice);
    movie.choose_kernels(frames.size());
    Device& device = opening.get();
    InterruptibleProgress progress(counted(frames.size(), "frame"), true);
    return {write_video(device, movie, frames, options.output, options.video, options.device.threads,
                        std::ref(progress), progress.stop(), warn)};
}

void animate(const CLI::App& command, const AnimateOptions& options, const Cluster& cluster,
             const Stopwatch& stopwatch) {
    const std::optional<FrameNames> names =
        names_video(options.output) ? std::nullopt : std::optional(frame_names(options.output));
    if (!names && cluster.size() > 1)
        throw make_error<UsageError>(
            "several processes cannot write one video; have them write pictures, such as frames/%05d.png");
    OutputGuard guard(options.force);
    guard.add_input(options.file);
    if (names && !options.force && !options.stats.empty() && names->includes(options.stats))
        throw make_error<WouldReplace>("cannot write {}: it would replace a frame", options.stats);
    if (cluster.leads()) claim_output(guard, options.stats, FileKind::report);
    OpeningDevice device(options.device);

    Movie movie = read_movie(options, command.count("--fps") > 0, cluster.leads());
    movie.settings.accumulation = {.mode = options.mode, .specialise = options.device.kernel};
    movie.settings.transparent = options.transparent;
    if (cluster.leads()) warn(movie.warnings);
    OwnFrames share = own_frames_of(movie.animation, options, place_among_ranks(cluster, device));
    const AnimationRecord own =
        names ? write_pictures(std::move(movie), std::move(share), *names, options, guard, device, cluster)
              : write_clip(std::move(movie), share.frames, options, guard, device);
    AnimationRecord all;
    std::vector<u64> rank_iterations;
    for (const AnimationRecord& record : cluster.gather(own)) {
        all.totals += record.totals;
        rank_iterations.push_back(record.totals.statistics.iterations);
        all.skipped += record.skipped;
    }
    if (cluster.leads()) {
        const double seconds = stopwatch.seconds();
        if (!options.stats.empty()) write_animation_stats(options.stats, device.get(), all, rank_iterations, seconds);
        say(fmt::format("wrote {} in {:.1f} s{}", counted(all.totals.frames, "frame"), seconds,
                        all.skipped == 0 ? "" : fmt::format(", and kept {} already there", all.skipped)));
    }
    cluster.leave();
    exit_at_once(0);
}

void run(const CLI::App& command, const AnimateOptions& options) {
    const Stopwatch stopwatch;
    check_usage(command, options);
    run_on_every_rank(command.count("--shard") > 0,
                      [&](const Cluster& cluster) { animate(command, options, cluster, stopwatch); });
}

void add_motion(CLI::App& command, AnimateOptions& options) {
    MovieOptions& movie = options.movie;
    command.add_flag("--loop", options.loop, "Spins one flame through a seamless loop; the default for a file of one");
    add_option(command, "--flame", options.which, any_text("INDEX|NAME"), "The flame to loop; the first by default");
    command.add_flag("--sequence", options.sequence, "Loops each flame of the file and turns it into the next")
        ->excludes("--loop")
        ->excludes("--flame");
    command.add_flag("--keyframes", options.keyframes, "Puts each flame at its time, even those of a Fractorium pack")
        ->excludes("--loop")
        ->excludes("--flame")
        ->excludes("--sequence");
    add_option(command, "--length", movie.length, number("FRAMES", 1, int(max_frames)),
               "Of a loop or a transition; by default the flame's, or 160");
    add_option(command, "--loops", movie.loops, number("N", 0, 1'000'000),
               "Of each flame in a sequence; by default the flame's, or 1")
        ->needs("--sequence");
    add_option(command, "--stagger", movie.stagger, number("S", 0.0, 1.0),
               "From 0, xforms change together, to 1, one after another");
    add_option(command, "--time-samples", movie.time_samples, number("N", 1, max_time_samples),
               "Instants that motion blur takes in a frame, in place of the flame's; 1 turns it off");
    add_option(command, "--shutter", movie.shutter, number("FRAMES", 0.0, 1e6),
               "How long the blur lasts, in place of the flame's");
    std::vector<std::pair<std::string_view, TemporalFilter>> filters;
    for (const std::string_view name : keywords(TemporalFilter{}))
        filters.emplace_back(name, TemporalFilter(filters.size()));
    add_option(command, "--time-filter", movie.time_filter, choice(filters),
               "How the instants are weighted, in place of the flame's");
}

} // namespace

void add_animate(CLI::App& program) {
    CLI::App& command =
        *program.add_subcommand("animate", "Render keyframes, a loop or a sequence to pictures or a video");
    const auto options = std::make_shared<AnimateOptions>();
    add_option(command, "-o,--output", options->output, any_text("OUT"),
               "Pictures such as frames/%05d.png, a folder, or a video such as clip.mp4")
        ->required();
    add_picture(command, options->file, options->movie.flame);
    add_motion(command, *options);
    add_option(command, "--frames", options->frames,
               Syntax<FrameRange>{"A:B", "a first and a last frame, such as 0:99", read_range},
               "Only frames A to B, both included; either may be left out");
    add_option(command, "--shard", options->shard,
               Syntax<Shard>{"I/N", "a shard from 0 and their count, such as 0/8 to 7/8", read_shard},
               "Only every Nth of the frames, starting with the Ith, counted from 0");
    command.add_flag("--skip-existing", options->skip_existing,
                     "Keeps the pictures of this animation that are there and whole");
    add_option(command, "--fps", options->video.frames_per_second, number("F", 0.01, 1000.0),
               "Frames a second; 30 by default");
    add_option(command, "--crf", options->video.crf, number("N", 0, 51),
               "A video's loss, from 0 up; 16 by default, and 24 for WebM");
    add_option(command, "--depth", options->depth, choice<int>({{"8", 8}, {"16", 16}}),
               "Bits a channel of a PNG; 8 by default");
    command.add_flag("--transparent", options->transparent, "Writes alpha in place of the background");
    add_option(command, "--mode", options->mode, mode_syntax(), "How samples are summed; only racy loses any");
    add_option(command, "--stats", options->stats, any_text("FILE"), "Writes counts and times to this JSON file");
    add_no_metadata(command, options->no_metadata);
    add_force(command, options->force);
    add_sampling(command, options->movie.flame, options->device);
    command.callback([options, &command] { run(command, *options); });
}

} // namespace kiln::cli
