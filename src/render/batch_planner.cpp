#include "render/batch_planner.hpp"

#include "backends/device.hpp"
#include "render/mpi/ranks.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// A small picture has too few orbits to fill a GPU, and an orbit's steps cannot run side by side. So this many such
/// pictures are rendered at once, each on its own streams.
constexpr std::size_t small_pictures_at_once = 24;
/// Finished ones may queue up this far behind one that is waiting for its kernel to compile.
constexpr std::size_t max_small_pictures_ahead = 512;

std::size_t bytes_of(const PlannedJob& planned) {
    std::size_t bytes = plan_bytes(*planned.job.plan);
    for (const PlanBatch& pass : planned.job.planned) bytes += pass.bytes;
    if (planned.rendered)
        for (const PictureStrip& strip : planned.rendered->strips)
            bytes += strip.image.row_bytes() * strip.image.height;
    return bytes;
}

} // namespace

std::size_t max_waiting_bytes(const RenderJob& job) {
    // An encoder makes up to three more copies of its pixels.
    constexpr std::size_t usual = std::size_t(256) << 20;
    return job.options.memory > 0 ? std::min(job.options.memory / 32, usual) : usual;
}

BatchPlanner::BatchPlanner(const Renderer& renderer, const Batch& batch, const std::stop_token& stop, int threads)
    : renderer_(renderer), batch_(batch), planning_threads_(threads + 1), free_bytes_(renderer.device().free_bytes()),
      on_callers_stop_(stop, [this] { stop_.request_stop(); }) {}

BatchPlanner::~BatchPlanner() {
    stop_.request_stop();
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
    may_work_.notify_all();
}

PlannedJob BatchPlanner::take() {
    std::unique_lock lock(mutex_);
    work_ahead(std::max(max_ahead_, std::size_t(1)), 1);
    job_is_ready_.wait(lock, [&] { return ready_.contains(taken_); });
    PlannedJob planned = ready_.extract(taken_++).mapped().get();
    ready_bytes_ -= bytes_of(planned);
    max_bytes_ = max_waiting_bytes(planned.job);
    if (planned.rendered) {
        work_ahead(max_small_pictures_ahead, batch_.threads > 0 ? batch_.threads : small_pictures_at_once);
    } else {
        const auto jobs = std::clamp<std::size_t>(max_bytes_ / max_batch_bytes, 1, planning_threads_);
        work_ahead(jobs, jobs);
    }
    return planned;
}

void BatchPlanner::work_ahead(std::size_t jobs, std::size_t threads) {
    max_ahead_ = jobs;
    while (threads_.size() < std::min(threads, batch_.count - taken_)) threads_.emplace_back([this] { work(); });
    if (may_start()) may_work_.notify_all();
}

bool BatchPlanner::may_start() const {
    return started_ < std::min(batch_.count, taken_ + max_ahead_) && (started_ == taken_ || ready_bytes_ < max_bytes_);
}

void BatchPlanner::work() {
    std::optional<Renderer> own;
    std::unique_lock lock(mutex_);
    while (true) {
        may_work_.wait(lock, [&] { return is_closing_ || may_start(); });
        if (is_closing_) return;
        const std::size_t index = started_++;
        lock.unlock();
        std::size_t bytes = 0;
        std::packaged_task<PlannedJob()> task([&] {
            PlannedJob planned = plan(index, own);
            bytes = bytes_of(planned);
            return planned;
        });
        task();
        lock.lock();
        ready_.emplace(index, task.get_future());
        ready_bytes_ += bytes;
        job_is_ready_.notify_one();
    }
}

bool BatchPlanner::is_small(const RenderJob& job) const {
    const Device& device = renderer_.device();
    const RenderOptions& options = job.options;
    const bool is_plain = !job.motion && options.seconds == 0 && options.memory == 0 && options.checkpoint.empty() &&
                          options.resume.empty() && !options.shares_device && renderer_.ranks().size() == 1;
    // The tiled mode takes all of a multiprocessor's shared memory, which would keep other pictures off it.
    return batch_.count > 1 && is_plain && device.traits().runs_behind && options.mode != Mode::tiled &&
           job.plan->orbits.count() * job.plan->component.count * 8 <= device.traits().orbits_to_fill &&
           device.bytes_for(job.plan->format, options.mode, options.depth) * small_pictures_at_once <= free_bytes_ / 4;
}

PlannedJob BatchPlanner::plan(std::size_t index, std::optional<Renderer>& own) const {
    const Stopwatch stopwatch;
    PlannedJob planned{batch_.job(index)};
    RenderJob& job = planned.job;
    job.plan_ahead();
    planned.seconds = stopwatch.seconds();
    if (is_small(job)) planned.rendered = render(job, own);
    // A lone still has one kernel, and no earlier render to hide its compile behind.
    if (!planned.rendered && (batch_.count > 1 || job.motion))
        for (const PlanBatch& pass : job.planned)
            for (const auto& plan : pass.plans) renderer_.device().prepare(plan, job.accumulation());
    return planned;
}

std::optional<PlannedJob::Rendered> BatchPlanner::render(const RenderJob& job, std::optional<Renderer>& own) const try {
    RenderJob packed = job;
    if (job.options.mode == Mode::automatic) packed.options.mode = Mode::packed;
    if (!own) own.emplace(renderer_.device());
    PlannedJob::Rendered made;
    made.report = own->render_strips(
        packed, [&](PictureStrip strip) { made.strips.push_back(std::move(strip)); },
        {.stop = stop_.get_token(), .warn = [&](const Warning& warning) { made.warnings.push_back(warning); }});
    return made;
} catch (const Error&) {
    // The batch's own renderer may have the memory that this one lacked, and otherwise reports the same fault.
    own.reset();
    return std::nullopt;
}

} // namespace kiln
