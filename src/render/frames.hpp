#pragma once
// Rendering many frames of a movie as one batch.

#include "render/batch.hpp"
#include "render/movie.hpp"

namespace kiln {

/// Whether these are a Fractorium pack of separate flames. Fractorium numbers those with `time`, like keyframes.
bool is_fractorium_pack(std::span<const Flame> flames);

/// The numbers from `first` up to `last`, in steps. Throws Error if they are too many for one run.
std::vector<i64> frames_between(i64 first, i64 last, i64 step = 1);

/// Where frames go. The fields are those of a Batch, except that `open` takes a frame's number.
struct FrameOutput {
    std::function<StripSink(i64)> open;
    bool in_order = false;
    int threads = 0;
};

/// The control hears each kind of warning once, and one notice, because later frames would repeat them.
RenderTotals render_frames(Renderer& renderer, const Movie& movie, std::span<const i64> frames,
                           const FrameOutput& output, const RenderControl& control = {});

/// Renders the frames into a video, which appears only if it is finished: after a stop, the totals count no pictures.
/// `crf` is as in VideoOptions.
RenderTotals write_video(Renderer& renderer, const Movie& movie, std::span<const i64> frames,
                         const std::filesystem::path& path, const RenderControl& control = {},
                         std::optional<int> crf = {}, int threads = 0);

} // namespace kiln
