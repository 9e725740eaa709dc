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

std::string unsupported_names(const Flame& flame) {
    constexpr std::size_t max_named = 50;
    const std::size_t named = std::min(flame.info.unsupported.size(), max_named);
    std::string names;
    for (const Unsupported& item : std::span(flame.info.unsupported).first(named))
        names += (names.empty() ? "" : ", ") + excerpt(item.name);
    if (named < flame.info.unsupported.size())
        names += fmt::format(" and {} more", flame.info.unsupported.size() - named);
    return names;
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

void choose_precision(RenderJob& job, bool by_trial) {
    const bool is_deep = job.plan->precision == Precision::float64;
    const bool needs_double = is_deep || (by_trial && single_precision_shows(*job.plan));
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

RenderJob make_job(Flame flame, const RenderOptions& options, Trials trials) {
    check_options(options);
    std::vector<Warning> warnings = flame.info.warnings;
    if (!flame.info.unsupported.empty()) {
        if (!options.ignore_unknown)
            throw UnsupportedError(flame.info.unsupported[0].location, "Kiln does not support {}",
                                   unsupported_names(flame));
        warnings.push_back(unsupported_warning(flame));
    }
    if (options.width > 0 || options.height > 0) resize(flame, size_for(flame.camera, options), options.fit);
    if (options.quality > 0) flame.sampling.quality = options.quality;
    if (options.supersample > 0) flame.sampling.supersample = options.supersample;
    if (options.randomness) flame.sampling.randomness = *options.randomness;

    RenderJob job{.flame = std::move(flame), .options = options, .warnings = std::move(warnings)};
    job.options.look = look_of(job.flame, options.look);
    if (job.flame.info.app == SourceApp::jwildfire && values_of(job.options.look).app != SourceApp::jwildfire)
        job.warnings.push_back({Warning::Kind::unsupported, job.flame.info.location,
                                fmt::format("this flame is JWildfire's, and the {} look leaves out what only JWildfire "
                                            "has, so the picture will differ",
                                            name_of(job.options.look))});
    job.replan();
    job.post_process = post_process_settings(job.flame, job.options.look);
    job.warnings.insert(job.warnings.end(), job.plan->warnings.begin(), job.plan->warnings.end());
    if (trials.blank) {
        const std::optional<Warning> blank = foresee_blank(job.flame, *job.plan);
        if (blank) job.warnings.push_back(*blank);
        job.explains_blank = !blank;
    }
    if (options.precision == Precision::automatic) choose_precision(job, trials.precision);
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
    // The plan's one time sample holds most of its tables a second time.
    return {{own}, 2 * plan_bytes(*own)};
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

Warning unsupported_warning(const Flame& flame) {
    return {
        Warning::Kind::unsupported, flame.info.unsupported.at(0).location,
        fmt::format("ignoring {}, which Kiln does not support, so the picture may differ", unsupported_names(flame))};
}

} // namespace kiln
