#include "render/batch.hpp"

#include "backends/device.hpp"
#include "render/batch_planner.hpp"
#include "render/mpi/ranks.hpp"
#include "util/error.hpp"
#include "util/stopwatch.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <deque>
#include <future>

namespace kiln {
namespace {

int threads_for(const Device& device, const Batch& batch) {
    // A dozen threads keep up with a GPU. Beside a render on the CPU, more than two would only take turns with it.
    return std::min(batch.threads > 0 ? batch.threads : tbb::info::default_concurrency(),
                    device.traits().runs_behind ? 12 : 2);
}

class BatchRun {
public:
    BatchRun(Renderer& renderer, const Batch& batch, const RenderControl& control)
        : renderer_(renderer), batch_(batch), control_(control), threads_(threads_for(renderer.device(), batch)) {}

    RenderTotals run() {
        for (std::size_t index = 0; index < batch_.count && !is_stopped_; ++index)
            if (std::optional<PlannedJob> planned = take_job(index)) render(index, *planned);
        while (!outputs_.empty()) finish_oldest();
        return totals_;
    }

private:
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

    /// Returns nothing if the job was refused and the batch goes on. That takes a refusal on every rank.
    std::optional<PlannedJob> take_job(std::size_t index) {
        std::optional<PlannedJob> planned;
        try {
            planned = planner_.take();
        } catch (const Error& error) {
            if (!batch_.failed || std::ranges::count(renderer_.ranks().gather(0), 1) > 0) throw;
            if (renderer_.ranks().leads()) batch_.failed(index, error);
            return std::nullopt;
        }
        renderer_.ranks().gather(1);
        return planned;
    }

    void render(std::size_t index, PlannedJob& planned) try {
        const RenderJob& job = planned.job;
        Output& output = outputs_.emplace_back(Output{index, batch_.open(index, job)});
        const auto write = [&](PictureStrip strip) {
            output.wait();
            output.bytes = strip.image.row_bytes() * strip.image.height;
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
        const StripSink sink = output.sink ? write : StripSink();
        RenderReport& report =
            output.report.emplace(planned.rendered ? replay(std::move(*planned.rendered), sink, control)
                                                   : renderer_.render_strips(job, sink, control));
        report.totals.plan_seconds = planned.seconds;
        is_stopped_ = report.stopped;
    } catch (const std::exception& error) {
        if (!batch_.failed || renderer_.ranks().size() > 1) throw;
        batch_.failed(index, error);
    }

    /// Passes on what the planner has rendered, as if it were being rendered now.
    static RenderReport replay(PlannedJob::Rendered rendered, const StripSink& sink, const RenderControl& control) {
        if (control.warn) std::ranges::for_each(rendered.warnings, control.warn);
        for (PictureStrip& strip : rendered.strips)
            if (sink) sink(std::move(strip));
        if (control.progress && !rendered.report.stopped) control.progress(1);
        return rendered.report;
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
            batch_.failed(output.index, error);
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
    BatchPlanner planner_{renderer_, batch_, control_.stop, threads_};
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
