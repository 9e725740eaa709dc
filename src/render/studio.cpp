#include "render/studio.hpp"

#include "base/stopwatch.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// Sizes the calls to Renderer::advance(): short enough to stop promptly, and long enough to keep the device full.
class Slices {
public:
    explicit Slices(Backend backend) : next_(backend == Backend::cuda ? 0x1p32 : 0x1p23) {}

    u64 take() {
        constexpr double slice_seconds = 0.08, smallest = 0x1p16;
        // A GPU's calls return before their work is done, so only the mean since the start tells its speed.
        if (taken_ > 0) next_ = std::max(std::min(2 * next_, taken_ * slice_seconds / stopwatch_.seconds()), smallest);
        taken_ += next_;
        return u64(next_);
    }

private:
    double next_, taken_ = 0;
    Stopwatch stopwatch_;
};

} // namespace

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
    try {
        developer_->reserve(flame, settings.look);
        Statistics sum;
        for (int pass = 0; pass < flame.passes; ++pass) {
            const auto report = [&](double share) {
                if (progress) progress((pass + share) / flame.passes);
            };
            const auto made = accumulate(plans_of(pass), settings.accumulation, report, stop);
            if (!made) return std::nullopt;
            developer_->expose(renderer_->totals(), flame, settings.look, pass, made->iterations);
            sum += *made;
        }
        return finish(flame, settings, sum);
    } catch (const std::bad_alloc&) {
        throw InputError(flame.location, "{}x{} at supersample {} does not fit in memory", flame.width, flame.height,
                         flame.supersample);
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        throw Error("{}", flame.location.prefix(error.what()));
    }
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
        while (renderer_->progress() < 1) {
            if (stop.stop_requested()) return std::nullopt;
            renderer_->advance(slices.take());
            if (progress) progress((double(index) + renderer_->progress()) / double(plans.size()));
        }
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
