#include "render/movie/movie.hpp"

#include "flame/io/write.hpp"
#include "flame/look.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

Leg leg_of(const Flame& flame, const MovieOptions& options) {
    constexpr double usual_frames = 160;
    const LoopRules& rules = flame.loop;
    const auto frames_in = [&](std::optional<double> seconds) -> double {
        if (options.length) return *options.length;
        return seconds ? std::round(*seconds * options.frames_per_second) : usual_frames;
    };
    const double frames_per_turn = frames_in(rules.seconds_per_rotation);
    double turns = options.loops ? *options.loops : rules.rotations.value_or(1);
    if (options.kind == MovieKind::loop && (options.length || turns == 0)) turns = 1;
    const double loop_frames = std::round(turns * frames_per_turn);
    return {
        std::max(frames_per_turn, 1.0),
        std::max(loop_frames, options.kind == MovieKind::loop ? 1.0 : 0.0),
        frames_in(rules.blend_seconds),
        {options.stagger.value_or(std::min(rules.stagger.value_or(0), 1.0)), rules.is_eased(), rules.blend_turns()}};
}

Animation animate(std::vector<Flame> flames, const MovieOptions& options) {
    if (options.kind == MovieKind::keyframes)
        return Animation::keyframes(std::move(flames), options.stagger.value_or(0));
    if (options.kind == MovieKind::loop) flames.resize(1);
    std::vector<Leg> legs;
    legs.reserve(flames.size());
    for (const Flame& flame : flames) legs.push_back(leg_of(flame, options));
    return Animation::sequence(std::move(flames), std::move(legs));
}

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

/// Says where the flames first differ in what a movie has only one of.
std::vector<std::string> differences(std::span<const Flame> flames, const FlameOptions& options) {
    std::vector<std::string> warnings;
    const Flame& first = flames.front();
    const auto warn_of = [&](const auto& differs, const std::string& message) {
        if (const auto found = std::ranges::find_if(flames, differs); found != flames.end())
            warnings.push_back(found->info.location.prefix(message));
    };
    if (!options.size)
        warn_of(
            [&](const Flame& flame) {
                return flame.camera.width != first.camera.width || flame.camera.height != first.camera.height;
            },
            fmt::format("the flames differ in size, so all get the first one's, {}x{}", first.camera.width,
                        first.camera.height));
    if (!options.look)
        warn_of([&](const Flame& flame) { return look_of(flame) != look_of(first); },
                "the flames come from different programs, so all get the first one's look");
    return warnings;
}

/// flam3 takes a blurred frame's tone from several times in its exposure, which shows in a quick zoom or fade.
Flame as_exposed(Flame flame, const Motion& motion) {
    const double width = flame.sampling.temporal_filter_width;
    // A pass opens and closes at these times, on average.
    const Flame opening = motion(-width / 2 / flame.sampling.passes),
                closing = motion(width / 2 / flame.sampling.passes);
    for (const auto setting : {&Filter::estimator_radius, &Filter::estimator_minimum, &Filter::estimator_curve})
        flame.filter.*setting = opening.filter.*setting;
    flame.camera.scale = closing.camera.scale;
    flame.tone.brightness = closing.tone.brightness;
    flame.tone.gamma_threshold = closing.tone.gamma_threshold;

    // The middles of its halves give the mean over the exposure, even with a keyframe between them.
    const Flame early = motion(-width / 4), late = motion(width / 4);
    for (const auto setting : {&Tone::gamma, &Tone::vibrancy})
        flame.tone.*setting = (early.tone.*setting + late.tone.*setting) / 2;
    for (const int i : {0, 1, 2}) flame.tone.background[i] = (early.tone.background[i] + late.tone.background[i]) / 2;
    return flame;
}

} // namespace

Flame Movie::flame_of(i64 frame) const {
    Flame flame = animation.at(double(frame));
    const std::vector<double>& marks = animation.marks();
    const auto& credit =
        credits.at(std::upper_bound(marks.begin() + 1, marks.end(), double(frame)) - marks.begin() - 1);
    flame.info.other_attributes.insert(flame.info.other_attributes.end(), credit.begin(), credit.end());
    return flame;
}

RenderSettings Movie::settings_of(i64 frame) const {
    RenderSettings own = settings;
    own.sampling.frame = u64(frame);
    return own;
}

Shot Movie::plan(i64 frame) const {
    const Flame flame = animation.at(double(frame));
    const RenderSettings own = settings_of(frame);
    const bool blurs =
        (flame.sampling.temporal_samples > 1 || flame.sampling.passes > 1) && flame.sampling.temporal_filter_width != 0;
    if (!blurs) return plan_shot(flame, own);
    const Motion motion = [this, frame](double later) { return animation.at(double(frame) + later); };
    return plan_shot(as_exposed(flame, motion), own, motion);
}

void Movie::choose_kernels(std::size_t frames) {
    Specialise& specialise = settings.accumulation.specialise;
    if (specialise != Specialise::when_it_pays) return;
    // The general kernel makes this many samples in less time than a compile takes.
    constexpr double few_samples = 0x1p30;
    const double samples =
        double(frames) * double(make_plan(animation.at(double(animation.first_frame())), settings)->pass_samples);
    // Each flame may need kernels of its own, or all may share one.
    if (samples > few_samples)
        specialise = samples > few_samples * double(flame_count) ? Specialise::always : Specialise::in_background;
}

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

Movie make_movie(std::vector<Flame> flames, const MovieOptions& options) {
    if (flames.empty()) throw make_error("a movie needs at least one flame");
    std::vector<std::string> warnings = differences(flames, options.flame);
    FlameOptions common = options.flame;
    common.size = common.size.value_or(Size{flames.front().camera.width, flames.front().camera.height});
    common.look = common.look.value_or(look_of(flames.front()));
    common.settles_precision = false;

    RenderSettings settings;
    for (Flame& flame : flames) {
        flame.sampling.temporal_samples = options.time_samples.value_or(flame.sampling.temporal_samples);
        flame.sampling.temporal_filter_width = options.shutter.value_or(flame.sampling.temporal_filter_width);
        flame.sampling.temporal_filter = options.time_filter.value_or(flame.sampling.temporal_filter);
        const bool is_first = &flame == &flames.front();
        Job job = make_job(std::move(flame), common);
        if (is_first) add_advice(job, options.flame);
        warnings.insert(warnings.end(), job.warnings.begin(), job.warnings.end());
        flame = std::move(job.flame);
        settings = job.settings;
    }
    const std::size_t count = flames.size();
    std::vector<std::vector<Attribute>> credits(count);
    std::ranges::transform(flames, credits.begin(), credit_of);
    Animation animation = animate(std::move(flames), options);
    for (const Warning& warning : animation.warnings()) warnings.push_back(warning.text());

    // A file with a key for every frame would repeat each warning thousands of times.
    constexpr std::size_t max_warnings = 20;
    if (warnings.size() > max_warnings + 1) {
        warnings[max_warnings] = fmt::format("and {} more", warnings.size() - max_warnings);
        warnings.resize(max_warnings + 1);
    }
    return {std::move(animation), settings, std::move(warnings), count, options.kind, std::move(credits)};
}

std::vector<i64> frames_between(i64 first, i64 last, i64 step) {
    constexpr i64 max_at_once = 10'000'000;
    if (const i64 count = (last - first) / step + 1; count > max_at_once)
        throw make_error("{} frames are past the limit of {} for one run", count, max_at_once);
    std::vector<i64> frames;
    for (i64 frame = first; frame <= last; frame += step) frames.push_back(frame);
    return frames;
}

FrameTotals write_video(Device& device, const Movie& movie, std::span<const i64> frames,
                        const std::filesystem::path& path, const VideoOptions& options, int threads,
                        const ProgressCallback& progress, const std::stop_token& stop, const WarningCallback& warn) {
    const Flame first = movie.animation.at(double(movie.animation.first_frame()));
    VideoWriter video(path, first.camera.width, first.camera.height, options, stop);
    const FrameWork work{.count = frames.size(),
                         .plan = [&](std::size_t index) { return movie.plan(frames[index]); },
                         .deliver = [&](std::size_t, const RenderedPicture& picture) { video.append(picture.image); },
                         .in_order = true,
                         .threads = threads,
                         .warn = warn};
    FrameTotals totals = render_frames(device, work, progress, stop);
    if (totals.frames != frames.size() || !video.finish()) return {};
    return totals;
}

} // namespace kiln
