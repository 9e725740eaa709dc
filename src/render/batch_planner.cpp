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
/// A GPU idles while a picture's first launches are sized, and while its results go to the host. That counts if the
/// picture has no more than these samples, so other such pictures are rendered beside it and fill the gaps.
constexpr u64 max_quick_samples = 1ULL << 33;
constexpr std::size_t quick_pictures_at_once = 3;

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
      on_callers_stop_(stop, [this] { stop_.request_stop(); }),
      for_small_pictures_(renderer.device(), small_pictures_at_once),
      for_quick_pictures_(renderer.device(), quick_pictures_at_once) {}

BatchPlanner::~BatchPlanner() {
    stop_.request_stop();
    resume_rendering();
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
    may_work_.notify_all();
}

void BatchPlanner::resume_rendering() {
    for_small_pictures_.resume();
    for_quick_pictures_.resume();
}

PlannedJob BatchPlanner::take() {
    resume_rendering();
    std::unique_lock lock(mutex_);
    if (taken_ == 0) work_ahead(1, 1);
    job_is_ready_.wait(lock, [&] { return ready_.contains(taken_); });
    std::future<PlannedJob> next = std::move(ready_.extract(taken_++).mapped());
    // The threads wake when the lock is released, even if the job has failed.
    may_work_.notify_all();
    PlannedJob planned = next.get();
    ready_bytes_ -= bytes_of(planned);
    lock.unlock();
    // The batch's own renderer counts on all the memory that was free at the start.
    if (!planned.rendered && device_bytes_of(planned.job) > free_bytes_ / 4) {
        for_small_pictures_.pause();
        for_quick_pictures_.pause();
    }
    return planned;
}

void BatchPlanner::work_ahead(std::size_t jobs, std::size_t threads) {
    max_ahead_ = jobs;
    while (threads_.size() < std::min(threads, batch_.count - taken_)) threads_.emplace_back([this] { work(); });
    if (may_start()) may_work_.notify_all();
}

void BatchPlanner::work_ahead_of(const RenderJob& job) {
    const std::scoped_lock lock(mutex_);
    if (is_closing_) return;
    max_bytes_ = max_waiting_bytes(job);
    if (is_small(job))
        return work_ahead(max_small_pictures_ahead, batch_.threads > 0 ? batch_.threads : small_pictures_at_once);
    const auto jobs = std::clamp<std::size_t>(max_bytes_ / max_batch_bytes, 1, planning_threads_);
    work_ahead(jobs, jobs);
}

bool BatchPlanner::may_start() const {
    return started_ < std::min(batch_.count, taken_ + max_ahead_) && (started_ == taken_ || ready_bytes_ < max_bytes_);
}

void BatchPlanner::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        may_work_.wait(lock, [&] { return is_closing_ || may_start(); });
        if (is_closing_) return;
        const std::size_t index = started_++;
        lock.unlock();
        std::size_t bytes = 0;
        std::packaged_task<PlannedJob()> task([&] {
            PlannedJob planned = plan(index);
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

std::size_t BatchPlanner::device_bytes_of(const RenderJob& job) const {
    return renderer_.device().bytes_for({job.grid(), job.channels()}, job.options.mode, job.options.depth);
}

bool BatchPlanner::may_share_device(const RenderJob& job) const {
    const RenderOptions& options = job.options;
    return batch_.count > 1 && renderer_.device().traits().runs_behind && renderer_.ranks().size() == 1 &&
           options.seconds == 0 && options.memory == 0 && options.checkpoint.empty() && options.resume.empty() &&
           !options.shares_device;
}

bool BatchPlanner::is_small(const RenderJob& job) const {
    // The tiled mode takes all of a multiprocessor's shared memory, which would keep other pictures off it.
    return may_share_device(job) && !job.motion && job.options.mode != Mode::tiled &&
           job.plan->orbits.count() * job.plan->component.count * 8 <= renderer_.device().traits().orbits_to_fill &&
           device_bytes_of(job) * small_pictures_at_once <= free_bytes_ / 4;
}

bool BatchPlanner::is_quick(const RenderJob& job) const {
    const std::size_t pixel_bytes = Image{job.grid().width, 0, {}, job.options.depth}.row_bytes() * job.grid().height;
    return may_share_device(job) && job.plan->pass_samples <= max_quick_samples / job.passes() &&
           pixel_bytes <= max_waiting_bytes(job) / 4 &&
           device_bytes_of(job) * quick_pictures_at_once <= free_bytes_ / 4;
}

PlannedJob BatchPlanner::plan(std::size_t index) {
    const Stopwatch stopwatch;
    PlannedJob planned{batch_.job(index)};
    RenderJob& job = planned.job;
    job.plan_ahead();
    planned.seconds = stopwatch.seconds();
    work_ahead_of(job);
    // A lone still has one kernel, and no earlier render to hide its compile behind.
    if (!is_small(job) && (batch_.count > 1 || job.motion))
        for (const PlanBatch& pass : job.planned)
            for (const auto& plan : pass.plans) renderer_.device().prepare(plan, job.accumulation());
    if (is_small(job) || is_quick(job)) planned.rendered = render(index, job);
    return planned;
}

std::optional<PlannedJob::Rendered> BatchPlanner::render(std::size_t index, const RenderJob& job) try {
    RenderJob shared = job;
    if (is_small(job) && job.options.mode == Mode::automatic) shared.options.mode = Mode::packed;
    shared.working_bytes = free_bytes_ / 4 / quick_pictures_at_once;
    shared.runs_beside_others = !is_small(job);
    PlannedJob::Rendered made;
    (is_small(job) ? for_small_pictures_ : for_quick_pictures_).run(index, [&](Renderer& renderer) {
        made.report = renderer.render_strips(
            shared, [&](PictureStrip strip) { made.strips.push_back(std::move(strip)); },
            {.stop = stop_.get_token(), .warn = [&](const Warning& warning) { made.warnings.push_back(warning); }});
    });
    return made;
} catch (const Error&) {
    // The batch's own renderer may have the memory that this one lacked, and otherwise reports the same fault.
    return std::nullopt;
}

} // namespace kiln
