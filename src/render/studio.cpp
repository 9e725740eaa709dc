#include "render/studio.hpp"

#include "render/step_sizer.hpp"
#include "sampling/precision_trial.hpp"
#include "util/error.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>

namespace kiln {
namespace {

PlanBatch plan_still(const Flame& flame, const RenderSettings& settings, int pass) {
    const auto plan = make_plan(flame, settings, pass);
    // The plan's one moment holds most of its tables a second time.
    return {{plan}, 2 * plan_bytes(*plan)};
}

} // namespace

std::shared_ptr<const SamplePlan> make_plan(const Flame& flame, const RenderSettings& settings, int pass) {
    SampleOptions sampling = settings.sampling;
    sampling.pass = pass;
    return std::make_shared<const SamplePlan>(flame, settings.look, make_grid(flame, settings.look), sampling);
}

std::shared_ptr<const SamplePlan> probe_plan(const Flame& flame, const RenderSettings& settings) {
    const Grid row = make_grid(flame, settings.look);
    return std::make_shared<const SamplePlan>(flame, settings.look, row, settings.sampling);
}

std::optional<std::string> settle_precision(const Flame& flame, RenderSettings& settings) {
    Precision& precision = settings.sampling.precision;
    if (precision != Precision::automatic) return std::nullopt;
    const auto plan = probe_plan(flame, settings);
    const bool is_deep = plan->precision == Precision::float64;
    precision = is_deep || single_precision_shows(*plan) ? Precision::float64 : Precision::float32;
    settings.chose_precision = true;
    if (precision == Precision::float32) return std::nullopt;
    return flame.info.location.prefix(
        fmt::format("rendering in double precision, because {}; that is slower, and far slower on a GeForce",
                    is_deep ? "the zoom is too deep for single" : "single would change this flame's picture"));
}

void with_flame_location(const Flame& flame, const std::function<void()>& work) try {
    work();
} catch (const std::bad_alloc&) {
    throw InputError(flame.info.location, "{}x{} at supersample {} does not fit in memory", flame.camera.width,
                     flame.camera.height, flame.sampling.supersample);
} catch (const InputError&) {
    throw;
} catch (const DeviceError&) {
    throw;
} catch (const Error& error) {
    throw make_error("{}", flame.info.location.prefix(error.what()));
}

Shot plan_shot(const Flame& flame, const RenderSettings& settings, const Motion& motion) {
    Shot shot{flame, settings};
    if (auto warning = settle_precision(flame, shot.settings)) shot.warnings.push_back(std::move(*warning));
    const auto plan_pass = [settings = shot.settings, motion](const Flame& planned, int pass) {
        if (!motion) return plan_still(planned, settings, pass);
        SampleOptions sampling = settings.sampling;
        sampling.pass = pass;
        return plan_blur_batch(planned, settings.look, make_grid(planned, settings.look), sampling, motion);
    };
    const Stopwatch stopwatch;
    for (std::size_t bytes = 0; std::ssize(shot.plans) < flame.sampling.passes;) {
        PlanBatch batch = plan_pass(flame, int(shot.plans.size()));
        shot.plans.push_back(std::move(batch.plans));
        shot.rest_of_pass = std::move(batch.next);
        bytes += batch.bytes;
        if (shot.rest_of_pass || bytes >= max_batch_bytes || stopwatch.seconds() > max_batch_seconds) break;
    }
    if (std::ssize(shot.plans) < flame.sampling.passes) shot.plan_pass = std::bind_front(plan_pass, flame);
    // The plans have applied the temporal filter, which the developer would apply to the passes again.
    if (motion) shot.flame.sampling.temporal_filter = TemporalFilter::box;
    return shot;
}

Studio::Studio(Device& device)
    : backend_(device.backend()), builder_(device.make_histogram_builder()),
      post_processor_(device.make_post_processor()) {}

std::optional<RenderedPicture> Studio::render(const Flame& flame, const RenderSettings& settings,
                                              const ProgressCallback& progress, const std::stop_token& stop) {
    const PlanBatch first = plan_still(flame, settings, 0);
    const auto plan_pass = [&](int pass) { return pass == 0 ? first : plan_still(flame, settings, pass); };
    return render_passes(flame, settings, plan_pass, progress, stop);
}

std::optional<RenderedPicture> Studio::render(const Shot& shot, const ProgressCallback& progress,
                                              const std::stop_token& stop) {
    const auto plan_pass = [&](int pass) {
        const auto planned = int(shot.plans.size());
        if (pass >= planned) return shot.plan_pass(pass);
        return PlanBatch{.plans = shot.plans[pass], .next = pass + 1 == planned ? shot.rest_of_pass : nullptr};
    };
    return render_passes(shot.flame, shot.settings, plan_pass, progress, stop);
}

std::optional<RenderedPicture> Studio::render_passes(const Flame& flame, const RenderSettings& settings,
                                                     const std::function<PlanBatch(int)>& plan_pass,
                                                     const ProgressCallback& progress, const std::stop_token& stop) {
    std::optional<RenderedPicture> picture;
    with_flame_location(flame, [&] {
        const PostProcessSettings post = post_process_settings(flame, settings.look);
        post_processor_->reserve(post.filter, post.filter.grid, settings.depth);
        Statistics sum;
        for (int pass = 0; pass < flame.sampling.passes; ++pass) {
            const auto report = [&](double share) {
                if (progress) progress((pass + share) / flame.sampling.passes);
            };
            const auto made = accumulate(plan_pass(pass), settings.accumulation, report, stop);
            if (!made) return;
            post_processor_->filter(builder_->totals(), post.filter, pass, made->iterations, stop);
            if (stop.stop_requested()) return;
            sum += *made;
        }
        picture = finish(flame, settings, sum);
    });
    return picture;
}

std::optional<Statistics> Studio::accumulate(std::shared_ptr<const SamplePlan> plan, const Accumulation& accumulation,
                                             const ProgressCallback& progress, const std::stop_token& stop) {
    return accumulate(PlanBatch{{std::move(plan)}}, accumulation, progress, stop);
}

std::optional<Statistics> Studio::accumulate(PlanBatch batch, const Accumulation& accumulation,
                                             const ProgressCallback& progress, const std::stop_token& stop) {
    const auto stopped = [&] { return stop.stop_requested(); };
    double done = 0; // As a share of the pass, or of the range if the pass has one plan.
    for (bool started = false;; batch = batch.next()) {
        const bool is_whole = !started && batch.plans.size() == 1 && !batch.next;
        for (const auto& plan : std::exchange(batch.plans, {})) {
            if (std::exchange(started, true))
                builder_->extend(plan);
            else
                builder_->start(plan, accumulation);
            const double part = is_whole ? 1 : double(plan->orbits.samples) / double(plan->pass_samples);
            const auto report = [&](double share) {
                if (progress) progress(std::min(done + share * part, 1.0));
            };
            if (!run_in_slices(*builder_, first_slice(*plan, accumulation, backend_, latest_), report, stopped))
                return std::nullopt;
            done += part;
        }
        if (!batch.next) return latest_ = builder_->flush();
        // Callers look for interrupts when they hear of progress.
        if (progress) progress(std::min(done, 1.0));
        if (stopped()) return std::nullopt;
    }
}

RenderedPicture Studio::tone_map(const Flame& flame, const RenderSettings& settings, const Statistics& statistics) {
    post_processor_->filter(builder_->totals(), post_process_settings(flame, settings.look).filter, 0,
                            statistics.iterations);
    return finish(flame, settings, statistics);
}

RenderedPicture Studio::finish(const Flame& flame, const RenderSettings& settings, const Statistics& statistics) {
    Image image = post_processor_->tone_map(post_process_settings(flame, settings.look).tone, settings.transparent,
                                            settings.depth);
    return {std::move(image), statistics, post_processor_->seconds()};
}

std::optional<RenderedPicture> render_picture(Device& device, const Flame& flame, const RenderSettings& settings,
                                              const ProgressCallback& progress, const std::stop_token& stop) {
    return Studio(device).render(flame, settings, progress, stop);
}

} // namespace kiln
