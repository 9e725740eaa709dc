#include "render/job.hpp"

#include "flame/motion_curves.hpp"
#include "sampling/blank.hpp"
#include "sampling/precision_trial.hpp"
#include "sampling/step_settings.hpp"
#include "util/stopwatch.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

std::string unsupported_names(std::span<const Unsupported> needs) {
    constexpr std::size_t max_named = 50;
    const std::size_t named = std::min(needs.size(), max_named);
    std::string names;
    for (const Unsupported& item : needs.first(named)) names += (names.empty() ? "" : ", ") + excerpt(item.name);
    if (named < needs.size()) names += fmt::format(" and {} more", needs.size() - named);
    return names;
}

Warning unsupported_warning(std::span<const Unsupported> needs) {
    return {
        Warning::Kind::unsupported, needs.front().location,
        fmt::format("ignoring {}, which Kiln does not support, so the picture may differ", unsupported_names(needs))};
}

void check_options(const RenderOptions& options) {
    const auto check = [](std::string_view name, double value) {
        if (!(value >= 0 && std::isfinite(value))) throw make_error("{} must be 0 or more, got {}", name, value);
    };
    check("width", options.width);
    check("height", options.height);
    check("quality", options.quality);
    check("supersample", options.supersample);
    check("jitter", options.jitter);
    check("seconds", options.seconds);
    check("checkpoint_seconds", options.checkpoint_seconds);
    if (const auto [index, count] = options.shard; index >= count || count > Shard::max_count)
        throw make_error("there is no shard {} of {}: they count from 0, and are at most {}", index, count,
                         Shard::max_count);
}

/// A side that the options leave at 0 keeps the camera's shape.
Size size_for(const Camera& camera, const RenderOptions& options) {
    const double shape = double(std::max(camera.width, 1)) / std::max(camera.height, 1);
    const auto side = [](int given, double derived) {
        return given > 0 ? given : int(std::clamp<double>(std::round(derived), 1, std::numeric_limits<int>::max()));
    };
    return {side(options.width, options.height * shape), side(options.height, options.width / shape)};
}

/// The plan of each layer at the flame's own frame.
Plans layer_plans(const RenderJob& job) {
    Plans plans{job.plan};
    if (job.flame.drawn_layers().size() == 1) return plans;
    const Components components(job.flame, job.options.look);
    SampleOptions options = job.sampling();
    options.pairing = Pairing::never;
    for (u32 layer = 1; layer < components.layers(); ++layer)
        plans.push_back(std::make_shared<const SamplePlan>(components[layer], job.options.look, job.grid(), options));
    return plans;
}

void add_plan_warnings(RenderJob& job, const Plans& layers) {
    for (const auto& plan : layers)
        for (const Warning& warning : plan->warnings)
            if (plan == job.plan || std::ranges::count(job.warnings, warning.message, &Warning::message) == 0)
                job.warnings.push_back(warning);
}

void choose_precision(RenderJob& job, const Plans& layers, bool by_trial) {
    const bool is_deep = job.plan->precision == Precision::float64;
    const bool needs_double =
        is_deep ||
        (by_trial && std::ranges::any_of(layers, [](const auto& plan) { return single_precision_shows(*plan); }));
    job.options.precision = needs_double ? Precision::float64 : Precision::float32;
    job.chose_precision = true;
    if (!needs_double || !by_trial) return;
    if (!is_deep) job.replan();
    job.warnings.push_back(
        {Warning::Kind::double_precision, job.flame.info.location,
         fmt::format("rendering in double precision, because {}; that is slower, and far slower on a GeForce",
                     is_deep ? "the zoom is too deep for single" : "single would change this flame's picture")});
}

} // namespace

Flame with_options(Flame flame, const RenderOptions& options) {
    check_options(options);
    if (const auto needs = flame.unsupported(); !needs.empty() && !options.ignore_unknown)
        throw UnsupportedError(needs.front().location.prefix("Kiln does not support " + unsupported_names(needs)));
    if (options.width > 0 || options.height > 0) resize(flame, size_for(flame.camera, options), options.fit);
    if (options.quality > 0) flame.sampling.quality = options.quality;
    if (options.supersample > 0) flame.sampling.supersample = options.supersample;
    if (options.randomness) flame.sampling.randomness = *options.randomness;
    return flame;
}

RenderJob make_job(Flame flame, const RenderOptions& options, Trials trials) {
    flame = with_options(std::move(flame), options);
    std::vector<Warning> warnings = flame.info.warnings;
    if (const auto needs = flame.unsupported(); !needs.empty()) warnings.push_back(unsupported_warning(needs));

    RenderJob job{.flame = std::move(flame), .options = options, .warnings = std::move(warnings)};
    job.options.look = look_of(job.flame, options.look);
    if (job.flame.info.app == SourceApp::jwildfire && values_of(job.options.look).app != SourceApp::jwildfire)
        job.warnings.push_back({Warning::Kind::unsupported, job.flame.info.location,
                                fmt::format("this flame is JWildfire's, and the {} look leaves out what only JWildfire "
                                            "has, so the picture will differ",
                                            name_of(job.options.look))});
    job.replan();
    job.post_process = post_process_settings(job.flame, job.options.look);
    const Plans layers = layer_plans(job);
    add_plan_warnings(job, layers);
    if (trials.blank) {
        const std::optional<Warning> blank = foresee_blank(job.flame, *job.plan);
        if (blank) job.warnings.push_back(*blank);
        job.explains_blank = !blank;
    }
    if (options.precision == Precision::automatic) choose_precision(job, layers, trials.precision);
    return job;
}

SampleOptions RenderJob::sampling(int pass) const {
    return {.seed = options.seed,
            .frame = options.frame,
            .pass = pass,
            .jitter = options.jitter,
            .box_muller_rounds = options.box_muller_rounds,
            .precision = options.precision,
            .pairing = pairing};
}

void RenderJob::replan() {
    plan = std::make_shared<const SamplePlan>(flame, options.look, make_grid(flame, options.look), sampling());
    planned.clear();
}

PlanBatch RenderJob::plans(int pass) const {
    if (pass < std::ssize(planned)) return planned[pass];
    if (motion) return plan_blur_batch(flame, options.look, grid(), sampling(pass), motion);
    const auto own = pass == 0 ? plan : std::make_shared<const SamplePlan>(flame, options.look, grid(), sampling(pass));
    const PlanBatch still = plan_still(flame, options.look, sampling(pass), own);
    return is_watched ? in_turns(still) : still;
}

void RenderJob::plan_ahead() {
    const Stopwatch stopwatch;
    for (std::size_t bytes = 0; std::ssize(planned) < passes();) {
        planned.push_back(plans(int(planned.size())));
        bytes += planned.back().bytes;
        if (planned.back().next || bytes >= max_batch_bytes || stopwatch.seconds() > max_batch_seconds) break;
    }
}

int RenderJob::channels() const {
    // Opacity may appear at any time while the shutter is open, so only a blurred pass's own plans can rule it out.
    const auto is_plain = [](const PlanBatch& pass) {
        return !pass.plans.empty() && !pass.plans[0]->format.weighted();
    };
    if (!motion) return plan->format.channels;
    return std::ranges::count_if(planned, is_plain) == passes() ? PlainBin::channels : WeightedBin::channels;
}

void resize(Flame& flame, Size size, Fit fit) {
    Camera& camera = flame.camera;
    const auto growth = [](int from, int to) { return from > 0 ? double(to) / from : 1; };
    const double across = growth(camera.width, size.width), down = growth(camera.height, size.height);
    switch (fit) {
    case Fit::width: multiply_scale(flame, across); break;
    case Fit::height: multiply_scale(flame, down); break;
    case Fit::frame: multiply_scale(flame, std::min(across, down)); break;
    case Fit::scale: break;
    }
    camera.width = size.width;
    camera.height = size.height;
}

Flame without_zoom(Flame flame, Look look) {
    flame.camera.scale *= std::exp2(zoom_of(flame, look_of(flame, look)));
    flame.camera.zoom = 0;
    return flame;
}

} // namespace kiln
