#pragma once
// From flames as they were read, and what the user asks, to frames that are ready to render.

#include "flame/animation/animation.hpp"
#include "image/video.hpp"
#include "render/job.hpp"
#include "render/movie/pipeline.hpp"

namespace kiln {

enum class MovieKind { keyframes, loop, sequence };

/// What is unset comes from the flames.
struct MovieOptions {
    MovieKind kind = MovieKind::keyframes;
    std::optional<int> length; ///< Frames in a turn of a loop, and in an edge of a sequence; else 160.
    std::optional<int> loops;  ///< Of each flame in a sequence; else 1.
    std::optional<double> stagger;
    std::optional<int> time_samples;
    std::optional<double> shutter; ///< In frames.
    std::optional<TemporalFilter> time_filter;
    FlameOptions flame;
    double frames_per_second = VideoOptions().frames_per_second; ///< For flames that give their timing in seconds.
};

struct Movie {
    Animation animation;
    RenderSettings settings;
    std::vector<std::string> warnings;
    std::size_t flame_count = 1;
    MovieKind kind = MovieKind::keyframes;
    std::vector<std::vector<Attribute>> credits; ///< Of each flame.

    /// The flame for a frame's file to carry, with the credit of the last flame that it has passed.
    Flame flame_of(i64 frame) const;
    RenderSettings settings_of(i64 frame) const;

    /// With its motion blur. It does not depend on which other frames are rendered. Any thread may call it.
    Shot plan(i64 frame) const;

    /// Turns Specialise::when_it_pays, which looks at one picture, into what pays over that many frames.
    void choose_kernels(std::size_t frames);
};

/// Whether these are a Fractorium pack of separate flames. Fractorium numbers those with `time`, like keyframes.
bool is_fractorium_pack(std::span<const Flame> flames);

/// All flames get the first one's look and size. A loop takes just one. Throws InputError as make_job() does.
Movie make_movie(std::vector<Flame> flames, const MovieOptions& options);

/// The numbers from `first` up to `last`, in steps. Throws Error if they are too many for one run.
std::vector<i64> frames_between(i64 first, i64 last, i64 step = 1);

/// Renders the frames into a video, which appears only if it is finished: after a stop, the totals count no frames.
/// Throws as VideoWriter does.
FrameTotals write_video(Device& device, const Movie& movie, std::span<const i64> frames,
                        const std::filesystem::path& path, const VideoOptions& options, int threads = 0,
                        const ProgressCallback& progress = {}, const std::stop_token& stop = {},
                        const WarningCallback& warn = {});

} // namespace kiln
