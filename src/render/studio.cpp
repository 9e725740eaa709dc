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

Studio::Studio(Device& device)
    : backend_(device.backend()), renderer_(device.make_renderer()), developer_(device.make_developer()) {}

std::optional<RenderedPicture> Studio::render(const Flame& flame, const RenderSettings& settings,
                                              const ProgressCallback& progress, const std::stop_token& stop) {
    const std::shared_ptr<const SamplePlan> first = make_plan(flame, settings);
    try {
        developer_->reserve(flame, settings.look);
        Statistics sum;
        for (int pass = 0; pass < flame.passes; ++pass) {
            const auto report = [&](double share) {
                if (progress) progress((pass + share) / flame.passes);
            };
            const auto made =
                accumulate(pass == 0 ? first : make_plan(flame, settings, pass), settings.accumulation, report, stop);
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
    renderer_->start(std::move(plan), accumulation);
    for (Slices slices(backend_); renderer_->progress() < 1;) {
        if (stop.stop_requested()) return std::nullopt;
        renderer_->advance(slices.take());
        if (progress) progress(renderer_->progress());
    }
    return renderer_->flush();
}

RenderedPicture Studio::develop(const Flame& flame, const RenderSettings& settings, const Statistics& statistics) {
    developer_->expose(renderer_->totals(), flame, settings.look, 0, statistics.iterations);
    return finish(flame, settings, statistics);
}

RenderedPicture Studio::finish(const Flame& flame, const RenderSettings& settings, const Statistics& statistics) {
    Image image = developer_->develop(flame, settings.look, settings.transparent);
    return {std::move(image), statistics, developer_->seconds()};
}

std::optional<RenderedPicture> render_picture(Device& device, const Flame& flame, const RenderSettings& settings,
                                              const ProgressCallback& progress, const std::stop_token& stop) {
    return Studio(device).render(flame, settings, progress, stop);
}

} // namespace kiln
