#include "render/frames.hpp"

#include "flame/animation/animation.hpp"
#include "image/video.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace kiln {
namespace {

/// Whether the second flame could be the frame after the first: the same xforms, which have moved only a little.
bool is_next_frame(const Flame& first, const Flame& second) {
    return std::ranges::equal(
        first.first_layer().xforms, second.first_layer().xforms, [](const Xform& one, const Xform& other) {
            const Affine<double>&p = one.affine, &q = other.affine;
            const auto length = [](double a, double b, double c, double d) {
                return std::hypot(a, b, std::hypot(c, d));
            };
            return length(p.a - q.a, p.b - q.b, p.d - q.d, p.e - q.e) <= length(p.a, p.b, p.d, p.e) / 2;
        });
}

/// Specialise::when_it_pays looks at one picture. This gives what pays over all the frames.
Specialise kernels_for(const Movie& movie, std::size_t frames) {
    if (movie.options.specialise != Specialise::when_it_pays) return movie.options.specialise;
    // The general kernel makes this many samples in less time than a compile takes.
    constexpr double few_samples = 0x1p30;
    const RenderJob first =
        make_job(movie.flame(movie.first_frame()), movie.options, {.precision = false, .blank = false});
    const double samples = double(frames) * double(first.plan->pass_samples);
    if (samples <= few_samples) return Specialise::when_it_pays;
    // Each flame may need kernels of its own, or all may share one.
    return samples > few_samples * double(movie.animation().marks().size()) ? Specialise::always
                                                                            : Specialise::in_background;
}

} // namespace

bool is_fractorium_pack(std::span<const Flame> flames) {
    // The sequences that Fractorium generates have the same times, but their flames are frames, named by number.
    std::size_t frames = 0;
    for (std::size_t index = 1; index < flames.size(); ++index) {
        const Flame &before = flames[index - 1], &flame = flames[index];
        if (flame.info.app != SourceApp::fractorium || flame.time > before.time + 1) return false;
        frames += flame.info.name.find_first_not_of("0123456789.") == std::string::npos && is_next_frame(before, flame);
    }
    return 2 * frames + 1 < flames.size();
}

std::vector<i64> frames_between(i64 first, i64 last, i64 step) {
    constexpr i64 max_at_once = 10'000'000;
    if (const i64 count = (last - first) / step + 1; count > max_at_once)
        throw make_error("{} frames are past the limit of {} for one run", count, max_at_once);
    std::vector<i64> frames;
    for (i64 frame = first; frame <= last; frame += step) frames.push_back(frame);
    return frames;
}

RenderTotals render_frames(Renderer& renderer, const Movie& movie, std::span<const i64> frames,
                           const FrameOutput& output, const RenderControl& control) {
    std::set<Warning::Kind> heard;
    bool has_notified = false;
    RenderControl once = control;
    once.warn = [&](const Warning& warning) {
        if (control.warn && heard.insert(warning.kind).second) control.warn(warning);
    };
    once.notify = [&](const std::string& notice) {
        if (control.notify && !std::exchange(has_notified, true)) control.notify(notice);
    };
    const auto make = [&, specialise = kernels_for(movie, frames.size())](std::size_t index) {
        RenderJob job = movie.job(frames[index]);
        job.options.specialise = specialise;
        return job;
    };
    const auto open = [&](std::size_t index, const RenderJob& job) {
        std::ranges::for_each(job.warnings, once.warn);
        return output.open(frames[index]);
    };
    return render_batch(
        renderer,
        {.count = frames.size(), .job = make, .open = open, .in_order = output.in_order, .threads = output.threads},
        once);
}

RenderTotals write_video(Renderer& renderer, const Movie& movie, std::span<const i64> frames,
                         const std::filesystem::path& path, const RenderControl& control, std::optional<int> crf,
                         int threads) {
    const Camera camera = movie.flame(movie.first_frame()).camera;
    VideoWriter video(path, camera.width, camera.height, {movie.timing().frames_per_second, crf}, control.stop);
    const auto open = [&](i64) { return [&](const PictureStrip& strip) { video.append(strip.image); }; };
    const RenderTotals totals = render_frames(renderer, movie, frames, {open, true, threads}, control);
    return totals.pictures == frames.size() && video.finish() ? totals : RenderTotals{};
}

} // namespace kiln
