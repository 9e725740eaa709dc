#include "render/movie/pipeline.hpp"

#include "util/stopwatch.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <deque>
#include <future>

namespace kiln {
namespace {

struct PlannedShot {
    Shot shot;
    double seconds;
};

class Pipeline {
public:
    Pipeline(Device& device, const FrameWork& work) : device_(device), work_(work) {
        // These keep up with a GPU. On the CPU they would only take turns with the renderer.
        constexpr int max_for_gpu = 12, max_for_cpu = 2;
        const int threads = work.threads > 0 ? work.threads : tbb::info::default_concurrency();
        threads_ = std::size_t(std::min(threads, device.backend() == Backend::cuda ? max_for_gpu : max_for_cpu));
    }

    FrameTotals run(const ProgressCallback& progress, const std::stop_token& stop) {
        Studio studio(device_);
        for (std::size_t index = 0; index < work_.count && !stop.stop_requested(); ++index) {
            const PlannedShot planned = take_shot(index);
            if (work_.warn && !planned.shot.warnings.empty() && !std::exchange(has_warned_, true))
                work_.warn(planned.shot.warnings);
            const auto report = [&](double share) {
                if (progress) progress((double(index) + share) / double(work_.count));
            };
            std::optional<RenderedPicture> picture = studio.render(planned.shot, report, stop);
            if (!picture) break;
            wait_for_writers(max_writers(picture->image) - 1);
            writing_.push_back(
                std::async(std::launch::async, &Pipeline::deliver, this, index, std::move(*picture), planned.seconds));
        }
        wait_for_writers(0);
        return totals_;
    }

private:
    PlannedShot take_shot(std::size_t index) {
        while (planning_.size() < std::min(threads_ + 1, work_.count - index))
            planning_.push_back(std::async(std::launch::async, &Pipeline::plan, this, index + planning_.size()));
        PlannedShot planned = planning_.front().get();
        planning_.pop_front();
        return planned;
    }

    PlannedShot plan(std::size_t index) const {
        const Stopwatch stopwatch;
        Shot shot = work_.plan(index);
        for (const Plans& pass : shot.plans)
            for (const auto& stretch : pass) device_.prepare(stretch, shot.settings.accumulation);
        return {std::move(shot), stopwatch.seconds()};
    }

    /// Takes the picture over, so that its memory is freed here and not by the rendering thread.
    FrameTotals deliver(std::size_t index, RenderedPicture&& rendered, double plan_seconds) const {
        const Stopwatch stopwatch;
        const RenderedPicture picture = std::move(rendered);
        work_.deliver(index, picture);
        return {1, picture.statistics, plan_seconds, picture.filter_seconds, stopwatch.seconds()};
    }

    std::size_t max_writers(const Image& image) const {
        constexpr std::size_t max_bytes = std::size_t(256) << 20;
        return work_.in_order ? 1 : std::clamp(max_bytes / image.rgba.size(), std::size_t(1), threads_);
    }

    /// Also collects those that have finished, so that a failure shows soon.
    void wait_for_writers(std::size_t max_left) {
        while (!writing_.empty() && (writing_.size() > max_left ||
                                     writing_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
            totals_ += writing_.front().get();
            writing_.pop_front();
        }
    }

    Device& device_;
    const FrameWork& work_;
    std::size_t threads_;
    FrameTotals totals_;
    bool has_warned_ = false;
    // A future's destructor waits for its thread.
    std::deque<std::future<PlannedShot>> planning_;
    std::deque<std::future<FrameTotals>> writing_;
};

} // namespace

FrameTotals& FrameTotals::operator+=(const FrameTotals& more) {
    if (more.frames == 0) return *this;
    const bool mixed = frames > 0 && statistics.mode != more.statistics.mode;
    frames += more.frames;
    statistics += more.statistics;
    if (mixed) statistics.mode = Mode::automatic;
    plan_seconds += more.plan_seconds;
    filter_seconds += more.filter_seconds;
    encode_seconds += more.encode_seconds;
    return *this;
}

FrameTotals render_frames(Device& device, const FrameWork& work, const ProgressCallback& progress,
                          const std::stop_token& stop) {
    return Pipeline(device, work).run(progress, stop);
}

} // namespace kiln
