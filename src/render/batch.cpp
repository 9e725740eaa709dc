#include "render/batch.hpp"

#include "backends/device.hpp"
#include "render/mpi/ranks.hpp"
#include "util/error.hpp"
#include "util/stopwatch.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <deque>
#include <future>

namespace kiln {
namespace {

class BatchRun {
public:
    BatchRun(Renderer& renderer, const Batch& batch, const RenderControl& control)
        : renderer_(renderer), batch_(batch), control_(control),
          threads_(batch.threads > 0 ? batch.threads : tbb::info::default_concurrency()) {
        // A dozen threads keep up with a GPU. Beside a render on the CPU, more than two would only take turns with it.
        threads_ = std::min(threads_, renderer.device().traits().runs_behind ? 12 : 2);
    }

    RenderTotals run() {
        for (std::size_t index = 0; index < batch_.count && !is_stopped_; ++index)
            if (const std::optional<PlannedJob> planned = take_job(index)) render(index, *planned);
        while (!outputs_.empty()) finish_oldest();
        return totals_;
    }

private:
    struct PlannedJob {
        RenderJob job;
        double seconds;
    };

    /// A picture that is being rendered or written.
    struct Output {
        std::size_t index;
        StripSink sink;
        std::optional<RenderReport> report; ///< Empty if the render failed.
        double encode_seconds = 0;
        std::future<double> writing; ///< The sink's work on the last strip. Destroying it waits for that work.
        std::size_t bytes = 0;       ///< The size of that strip.

        void wait() {
            if (writing.valid()) encode_seconds += writing.get();
        }
        bool is_busy() const {
            return writing.valid() && writing.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
        }
    };

    /// The bytes that waiting jobs may take, and likewise the pixels that are being written. An encoder makes up to
    /// three more copies of its pixels.
    static std::size_t max_waiting_bytes(const RenderJob& job) {
        constexpr std::size_t usual = std::size_t(256) << 20;
        return job.options.memory > 0 ? std::min(job.options.memory / 32, usual) : usual;
    }

    PlannedJob plan(std::size_t index) const {
        const Stopwatch stopwatch;
        RenderJob job = batch_.job(index);
        job.plan_ahead();
        // A lone still has one kernel, and no earlier render to hide its compile behind.
        if (batch_.count > 1 || job.motion)
            for (const PlanBatch& pass : job.planned)
                for (const auto& plan : pass.plans) renderer_.device().prepare(plan, job.accumulation());
        return {std::move(job), stopwatch.seconds()};
    }

    void start_planning(std::size_t first, std::size_t max_jobs) {
        while (planning_.size() < std::min(max_jobs, batch_.count - first))
            planning_.push_back(std::async(std::launch::async, &BatchRun::plan, this, first + planning_.size()));
    }

    /// Returns nothing if the job was refused and the batch goes on. That takes a refusal on every rank.
    std::optional<PlannedJob> take_job(std::size_t index) {
        start_planning(index, 1);
        std::future<PlannedJob> next = std::move(planning_.front());
        planning_.pop_front();
        std::optional<PlannedJob> planned;
        try {
            planned = next.get();
        } catch (const Error& error) {
            if (!batch_.failed || std::ranges::count(renderer_.ranks().gather(0), 1) > 0) throw;
            if (renderer_.ranks().leads()) batch_.failed(error);
            return std::nullopt;
        }
        renderer_.ranks().gather(1);
        start_planning(index + 1,
                       std::clamp<std::size_t>(max_waiting_bytes(planned->job) / max_batch_bytes, 1, threads_ + 1));
        return planned;
    }

    void render(std::size_t index, const PlannedJob& planned) try {
        const RenderJob& job = planned.job;
        Output& output = outputs_.emplace_back(Output{index, batch_.open(index, job)});
        const auto write = [&](PictureStrip strip) {
            output.wait();
            output.bytes = strip.image.rgba.size();
            const bool is_alone = batch_.in_order || strip.image.height < job.grid().height;
            make_room(is_alone ? 0 : max_waiting_bytes(job));
            // The writing thread takes the strip over, so that the rendering thread does not spend time on freeing it.
            output.writing = std::async(std::launch::async, [&sink = output.sink, own = std::move(strip)]() mutable {
                const Stopwatch stopwatch;
                sink(std::move(own));
                return stopwatch.seconds();
            });
        };
        RenderControl control = control_;
        if (control_.progress)
            control.progress = [&](double done) { control_.progress((double(index) + done) / double(batch_.count)); };
        RenderReport& report =
            output.report.emplace(renderer_.render_strips(job, output.sink ? write : StripSink(), control));
        report.totals.plan_seconds = planned.seconds;
        is_stopped_ = report.stopped;
    } catch (const std::exception& error) {
        if (!batch_.failed || renderer_.ranks().size() > 1) throw;
        batch_.failed(error);
    }

    /// Finishes earlier pictures until the newest may be written beside the rest. Those that have been written are
    /// finished in any case, so that a failure shows soon.
    void make_room(std::size_t max_bytes) {
        const auto is_full = [&] {
            std::size_t bytes = 0;
            for (const Output& output : outputs_) bytes += output.bytes;
            return bytes > max_bytes || std::ssize(outputs_) > threads_;
        };
        while (outputs_.size() > 1 && (is_full() || !outputs_.front().is_busy())) finish_oldest();
    }

    void finish_oldest() {
        Output& output = outputs_.front();
        try {
            output.wait();
        } catch (const std::exception& error) {
            if (!batch_.failed) throw;
            batch_.failed(error);
            output.report.reset();
        }
        if (output.report) {
            output.report->totals.encode_seconds = output.encode_seconds;
            if (!output.report->stopped) totals_ += output.report->totals;
            if (batch_.done) batch_.done(output.index, *output.report);
        }
        outputs_.pop_front();
    }

    Renderer& renderer_;
    const Batch& batch_;
    const RenderControl& control_;
    int threads_;
    RenderTotals totals_;
    bool is_stopped_ = false;
    std::deque<std::future<PlannedJob>> planning_;
    std::deque<Output> outputs_;
};

} // namespace

RenderTotals& RenderTotals::operator+=(const RenderTotals& more) {
    if (more.pictures == 0) return *this;
    const bool has_mixed_modes = pictures > 0 && statistics.mode != more.statistics.mode;
    pictures += more.pictures;
    strips += more.strips;
    statistics += more.statistics;
    if (has_mixed_modes) statistics.mode = Mode::automatic;
    plan_seconds += more.plan_seconds;
    reduce_seconds += more.reduce_seconds;
    checkpoint_seconds += more.checkpoint_seconds;
    encode_seconds += more.encode_seconds;
    return *this;
}

RenderTotals render_batch(Renderer& renderer, const Batch& batch, const RenderControl& control) {
    return BatchRun(renderer, batch, control).run();
}

} // namespace kiln
