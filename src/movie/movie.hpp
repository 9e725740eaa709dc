#pragma once
// From flames as they were read, and what the user asks, to frames that are ready to render.

#include "animation/animation.hpp"
#include "image/video.hpp"
#include "movie/pipeline.hpp"
#include "render/job.hpp"

namespace kiln {

enum class MovieKind { keyframes, loop, sequence };

/// What is unset comes from the flames.
struct MovieOptions {
    MovieKind kind = MovieKind::keyframes;
    int length = 160; ///< Frames in a loop, and in an edge of a sequence.
    int loops = 1;    ///< Of each flame in a sequence.
    double stagger = 0;
    std::optional<int> time_samples;
    std::optional<double> shutter; ///< In frames.
    std::optional<TemporalFilter> time_filter;
    FlameOptions flame;
};

struct Movie {
    Animation animation;
    RenderSettings settings; ///< Each frame sets its own number in the sampling.
    std::vector<std::string> warnings;
    std::size_t flame_count = 1;

    /// With its motion blur. It does not depend on which other frames are rendered. Any thread may call it.
    Shot plan(i64 frame) const;

    /// Turns Specialise::when_it_pays, which looks at one picture, into what pays over that many frames.
    void choose_kernels(std::size_t frames);
};

/// All flames get the first one's look and size. A loop takes just one. Throws InputError as make_job() does.
Movie make_movie(std::vector<Flame> flames, const MovieOptions& options);

/// The numbers from `first` up to `last`, in steps. Throws Error if they are too many for one run.
std::vector<i64> frames_between(i64 first, i64 last, i64 step = 1);

/// Renders the frames into a video, which appears only if it is finished: after a stop, the totals count no frames.
/// Throws as VideoWriter does.
FrameTotals write_video(Device& device, const Movie& movie, std::span<const i64> frames,
                        const std::filesystem::path& path, const VideoOptions& options, int threads = 0,
                        const ProgressCallback& progress = {}, const std::stop_token& stop = {});

} // namespace kiln
