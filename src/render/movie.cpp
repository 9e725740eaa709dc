#include "render/movie.hpp"

#include "flame/animation/animation.hpp"
#include "flame/io/write.hpp"
#include "flame/motion_curves.hpp"
#include "render/frames.hpp"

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
    const bool has_own_length = !options.length && rules.frames >= 1;
    const double frames_per_turn = has_own_length ? std::round(*rules.frames) : frames_in(rules.seconds_per_rotation);
    double turns = options.loops ? *options.loops : rules.rotations.value_or(1);
    if (options.kind == MovieKind::loop && (options.length || has_own_length || turns == 0)) turns = 1;
    const double loop_frames = std::round(turns * frames_per_turn);
    return {
        std::max(frames_per_turn, 1.0),
        std::max(loop_frames, options.kind == MovieKind::loop ? 1.0 : 0.0),
        frames_in(rules.blend_seconds),
        {options.stagger.value_or(std::min(rules.stagger.value_or(0), 1.0)), rules.is_eased(), rules.blend_turns()}};
}

Animation animate(std::vector<Flame> flames, const MovieOptions& options, Look look) {
    if (options.kind == MovieKind::curves) return Animation::curves(std::move(flames.front()), options.length);
    if (options.kind == MovieKind::keyframes)
        return Animation::keyframes(std::move(flames), options.stagger.value_or(0), look);
    std::vector<Leg> legs;
    legs.reserve(flames.size());
    for (const Flame& flame : flames) legs.push_back(leg_of(flame, options));
    return Animation::sequence(std::move(flames), std::move(legs), look);
}

/// Warns where the flames first differ in size or in look, of which a movie has only one.
std::vector<Warning> differences(std::span<const Flame> flames, const RenderOptions& options) {
    std::vector<Warning> warnings;
    const auto warn_of = [&](const auto& property, const std::string& message) {
        const auto differs = [&](const Flame& flame) { return property(flame) != property(flames.front()); };
        if (const auto found = std::ranges::find_if(flames, differs); found != flames.end())
            warnings.push_back({.location = found->info.location, .message = message});
    };
    const Camera& first = flames.front().camera;
    if (options.width == 0 && options.height == 0)
        warn_of([](const Flame& flame) { return std::pair(flame.camera.width, flame.camera.height); },
                fmt::format("the flames differ in size, so all get the first one's, {}x{}", first.width, first.height));
    if (options.look == Look::automatic)
        warn_of([](const Flame& flame) { return look_of(flame); },
                "the flames come from different programs, so all get the first one's look");
    return warnings;
}

void check_timing(const MovieOptions& timing) {
    const auto check = [](std::string_view name, auto value, double min, double max) {
        if (value && !(*value >= min && *value <= max))
            throw make_error("{} must be from {} to {}, got {}", name, min, max, *value);
    };
    check("length", timing.length, 1, max_frames);
    check("loops", timing.loops, 0, 1e6);
    check("stagger", timing.stagger, 0, 1);
    check("frames_per_second", std::optional(timing.frames_per_second), 0.01, 1000);
}

double own_frame_rate(const Flame& flame, MovieKind kind) {
    constexpr double usual_rate = 30;
    if (flame.loop.frames_per_second > 0) return *flame.loop.frames_per_second;
    return kind == MovieKind::curves && flame.animation.fps > 0 ? flame.animation.fps : usual_rate;
}

/// Curves have JWildfire's motion blur, unless the options ask for flam3's or for none.
void choose_blur_of_curves(Flame& flame, const MovieOptions& timing) {
    // JWildfire's copies are kept, since they brighten the picture, but they no longer move.
    if (timing.time_samples || timing.shutter) flame.animation.blur_step = 0;
    flame.sampling.temporal_samples = timing.shutter ? Sampling().temporal_samples : 1;
}

/// flam3 takes a blurred frame's filter and tone from several times while the shutter is open, which shows in a quick
/// zoom or fade.
Flame with_blurred_tone(Flame flame, const Motion& motion, int passes) {
    const double width = flame.sampling.temporal_filter_width;
    // A pass opens and closes at these times, on average.
    const Flame opening = motion(-width / 2 / passes), closing = motion(width / 2 / passes);
    for (const auto setting : {&Filter::estimator_radius, &Filter::estimator_minimum, &Filter::estimator_curve})
        flame.filter.*setting = opening.filter.*setting;
    flame.camera.scale = closing.camera.scale;
    flame.tone.brightness = closing.tone.brightness;
    flame.tone.gamma_threshold = closing.tone.gamma_threshold;

    // The middles of the shutter's halves give its mean, even with a keyframe between them.
    const Flame early = motion(-width / 4), late = motion(width / 4);
    for (const auto setting : {&Tone::gamma, &Tone::vibrancy})
        flame.tone.*setting = (early.tone.*setting + late.tone.*setting) / 2;
    for (const int i : {0, 1, 2}) flame.tone.background[i] = (early.tone.background[i] + late.tone.background[i]) / 2;
    return flame;
}

} // namespace

Movie::Movie(std::vector<Flame> flames, const MovieOptions& timing, const RenderOptions& asked)
    : options(asked), timing_(timing) {
    if (flames.empty()) throw make_error("a movie needs at least one flame");
    if (timing.frames_per_second == 0) timing_.frames_per_second = own_frame_rate(flames.front(), timing.kind);
    check_timing(timing_);
    if (is_of_one_flame(timing.kind)) flames.resize(1);
    if (timing.kind == MovieKind::curves) choose_blur_of_curves(flames.front(), timing);
    warnings_ = differences(flames, asked);
    for (Flame& flame : flames) {
        Sampling& sampling = flame.sampling;
        sampling.temporal_samples = timing.time_samples.value_or(sampling.temporal_samples);
        sampling.temporal_filter_width = timing.shutter.value_or(sampling.temporal_filter_width);
        sampling.temporal_filter = timing.time_filter.value_or(sampling.temporal_filter);
        // Each frame chooses its own precision.
        RenderJob key = make_job(std::move(flame), options, {.precision = false});
        flame = std::move(key.flame);
        options.width = flame.camera.width;
        options.height = flame.camera.height;
        options.look = key.options.look;
        warnings_.insert(warnings_.end(), key.warnings.begin(), key.warnings.end());
        credits_.push_back(credit_of(flame));
    }
    options.quality = options.width = options.height = options.supersample = 0;
    animation_ = std::make_shared<const Animation>(animate(std::move(flames), timing_, options.look));
    warnings_.insert(warnings_.end(), animation_->warnings().begin(), animation_->warnings().end());

    // A file with a key for every frame would repeat each warning thousands of times.
    constexpr std::size_t max_warnings = 20;
    if (warnings_.size() > max_warnings + 1) {
        warnings_[max_warnings] = {.message = fmt::format("and {} more", warnings_.size() - max_warnings)};
        warnings_.resize(max_warnings + 1);
    }
}

std::int64_t Movie::first_frame() const { return animation_->first_frame(); }
std::int64_t Movie::end_frame() const { return animation_->end_frame(); }

Flame Movie::flame(std::int64_t frame) const {
    Flame flame = animation_->at(double(frame));
    const std::vector<double>& marks = animation_->marks();
    const auto& credit =
        credits_.at(std::upper_bound(marks.begin() + 1, marks.end(), double(frame)) - marks.begin() - 1);
    flame.info.other_attributes.insert(flame.info.other_attributes.end(), credit.begin(), credit.end());
    return flame;
}

RenderOptions Movie::options_of(std::int64_t frame) const {
    RenderOptions own = options;
    own.frame = u64(frame);
    return own;
}

RenderJob Movie::job(std::int64_t frame) const {
    const Motion motion = [animation = animation_, frame, look = options.look](double later) {
        const double time = double(frame) + later;
        return at_frame(animation->at(time), time, look);
    };
    Flame flame = animation_->at(double(frame));
    const int passes = passes_of(flame.sampling, options.look);
    const bool blurs = (flame.sampling.temporal_samples > 1 || passes > 1) && flame.sampling.temporal_filter_width != 0;
    if (blurs) flame = with_blurred_tone(motion(0), motion, passes);
    RenderJob job = make_job(std::move(flame), options_of(frame), {.blank = false});
    // The movie's own warnings have covered the rest.
    std::erase_if(job.warnings, [](const Warning& warning) { return warning.kind != Warning::Kind::double_precision; });
    if (!blurs) return job;
    job.motion = motion;
    // The plans apply the temporal filter, so the post-processor must not weight the passes by it again.
    std::ranges::fill(job.post_process.filter.pass_weights, 1);
    return job;
}

bool Movie::save_video(Renderer& renderer, const std::filesystem::path& file, const ProgressCallback& progress,
                       const std::stop_token& stop) const {
    const std::vector<i64> frames = frames_between(first_frame(), end_frame() - 1);
    return write_video(renderer, *this, frames, file, {progress, stop}).pictures == frames.size();
}

} // namespace kiln
