#include "render/studio.hpp"

#include "render/slices.hpp"

#include <algorithm>

namespace kiln {

Statistics& operator+=(Statistics& sum, const Statistics& more) {
    sum.mode = more.mode;
    sum.specialised = more.specialised;
    sum.walkers = std::max(sum.walkers, more.walkers);
    sum.iterations += more.iterations;
    sum.deposits += more.deposits;
    sum.held += more.held;
    sum.iterate_seconds += more.iterate_seconds;
    sum.compile_seconds += more.compile_seconds;
    return sum;
}

std::shared_ptr<const SamplePlan> make_plan(const Flame& flame, const RenderSettings& settings, int pass) {
    Sampling sampling = settings.sampling;
    sampling.pass = pass;
    return std::make_shared<const SamplePlan>(flame, settings.look, make_grid(flame, settings.look), sampling);
}

std::shared_ptr<const SamplePlan> probe_plan(const Flame& flame, const RenderSettings& settings) {
    const Grid row = make_grid(flame, settings.look).band(0, 1);
    return std::make_shared<const SamplePlan>(flame, settings.look, row, settings.sampling);
}

void blaming(const Flame& flame, const std::function<void()>& work) try { work(); } catch (const std::bad_alloc&) {
    throw InputError(flame.location, "{}x{} at supersample {} does not fit in memory", flame.width, flame.height,
                     flame.supersample);
} catch (const InputError&) {
    throw;
} catch (const DeviceError&) {
    throw;
} catch (const Error& error) {
    throw Error("{}", flame.location.prefix(error.what()));
}

Shot plan_shot(const Flame& flame, const RenderSettings& settings, const Motion& motion) {
    Shot shot{flame, settings};
    const Grid grid = make_grid(flame, settings.look);
    for (Sampling sampling = settings.sampling; std::ssize(shot.plans) < flame.passes;) {
        sampling.pass = int(shot.plans.size());
        shot.plans.push_back(motion ? plan_motion_blur(flame, settings.look, grid, sampling, motion)
                                    : Plans{make_plan(flame, settings, sampling.pass)});
    }
    // The plans have applied the temporal filter, which the developer would apply to the passes again.
    if (motion) shot.flame.temporal_filter = TemporalFilter::box;
    return shot;
}

Studio::Studio(Device& device)
    : backend_(device.backend()), renderer_(device.make_renderer()), developer_(device.make_developer()) {}

std::optional<RenderedPicture> Studio::render(const Flame& flame, const RenderSettings& settings,
                                              const ProgressCallback& progress, const std::stop_token& stop) {
    const std::shared_ptr<const SamplePlan> first = make_plan(flame, settings);
    const auto plans_of = [&](int pass) { return Plans{pass == 0 ? first : make_plan(flame, settings, pass)}; };
    return render_passes(flame, settings, plans_of, progress, stop);
}

std::optional<RenderedPicture> Studio::render(const Shot& shot, const ProgressCallback& progress,
                                              const std::stop_token& stop) {
    return render_passes(
        shot.flame, shot.settings, [&](int pass) { return shot.plans[pass]; }, progress, stop);
}

std::optional<RenderedPicture> Studio::render_passes(const Flame& flame, const RenderSettings& settings,
                                                     const std::function<Plans(int)>& plans_of,
                                                     const ProgressCallback& progress, const std::stop_token& stop) {
    std::optional<RenderedPicture> picture;
    blaming(flame, [&] {
        developer_->reserve(flame, settings.look, make_grid(flame, settings.look), settings.depth);
        Statistics sum;
        for (int pass = 0; pass < flame.passes; ++pass) {
            const auto report = [&](double share) {
                if (progress) progress((pass + share) / flame.passes);
            };
            const auto made = accumulate(plans_of(pass), settings.accumulation, report, stop);
            if (!made) return;
            developer_->expose(renderer_->totals(), flame, settings.look, pass, made->iterations);
            sum += *made;
        }
        picture = finish(flame, settings, sum);
    });
    return picture;
}

std::optional<Statistics> Studio::accumulate(std::shared_ptr<const SamplePlan> plan, const Accumulation& accumulation,
                                             const ProgressCallback& progress, const std::stop_token& stop) {
    return accumulate(Plans{std::move(plan)}, accumulation, progress, stop);
}

std::optional<Statistics> Studio::accumulate(const Plans& plans, const Accumulation& accumulation,
                                             const ProgressCallback& progress, const std::stop_token& stop) {
    Slices slices(backend_);
    for (std::size_t index = 0; index < plans.size(); ++index) {
        if (index == 0)
            renderer_->start(plans[index], accumulation);
        else
            renderer_->extend(plans[index]);
        const auto report = [&](double share) {
            if (progress) progress((double(index) + share) / double(plans.size()));
        };
        if (!slices.run(*renderer_, report, stop)) return std::nullopt;
    }
    return renderer_->flush();
}

RenderedPicture Studio::develop(const Flame& flame, const RenderSettings& settings, const Statistics& statistics) {
    developer_->expose(renderer_->totals(), flame, settings.look, 0, statistics.iterations);
    return finish(flame, settings, statistics);
}

RenderedPicture Studio::finish(const Flame& flame, const RenderSettings& settings, const Statistics& statistics) {
    Image image = developer_->develop(flame, settings.look, settings.transparent, settings.depth);
    return {std::move(image), statistics, developer_->seconds()};
}

std::optional<RenderedPicture> render_picture(Device& device, const Flame& flame, const RenderSettings& settings,
                                              const ProgressCallback& progress, const std::stop_token& stop) {
    return Studio(device).render(flame, settings, progress, stop);
}

} // namespace kiln
