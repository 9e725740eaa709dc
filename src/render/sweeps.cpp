// A part of a render is one pass of one strip, and a sweep visits every part once. There the part loads what was saved,
// gains samples, and is then saved, or drawn, or both. A render without a checkpoint is a single sweep. The first part
// of a sweep runs by the clock and the others make as many samples as it did, so that all strips hold the same ones.

#include "render/sweeps.hpp"

#include "render/distributed_histogram.hpp"
#include "render/range_steps.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>

namespace kiln {
namespace {

constexpr double forever = HUGE_VAL;

/// How long a part may gain samples.
struct PartTime {
    double until_save = forever; ///< The last step may run past this time.
    double until_end = forever;
};

/// Holds back the first failure of some work. The last sweep both saves and draws, and if one fails the other goes on.
class DeferredFailure {
public:
    /// Skips the work after a failure. A failure is thrown at once unless it `can_wait`.
    void attempt(bool can_wait, const std::function<void()>& work) try {
        if (!failure_) work();
    } catch (const std::exception&) {
        if (!can_wait) throw;
        failure_ = std::current_exception();
    }

    bool failed() const { return failure_ != nullptr; }
    void rethrow() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::exception_ptr failure_;
};

class Sweeps {
public:
    Sweeps(ProgressiveRender& render, const Ranks& ranks, ResumeState state, std::span<const Strip> strips,
           const StripSink& sink, const RenderControl& control)
        : render_(render), ranks_(ranks), state_(std::move(state)), strips_(strips), sink_(sink), control_(control) {}

    RenderReport run() {
        if (has_checkpoint()) {
            sweep_until_saved();
            state_.goal = 0;
        }
        if (!is_stopped_ && !is_drawn_ && (sink_ || !has_checkpoint())) sweep(forever, false);
        if (state_.by_time_alone && state_.quality() > 0.999 * job_.flame.sampling.quality)
            control_.notify("the histogram is full, so the render has ended before its time");
        return report();
    }

private:
    bool has_checkpoint() const { return !job_.options.checkpoint.empty(); }
    double parts() const { return double(strips_.size()) * job_.passes(); }
    double seconds_left() const { return state_.seconds - stopwatch_.seconds(); }

    /// With several strips, a stop undoes the sweep, because the strips that it has not reached lack its samples.
    bool saves_on_stop() const { return has_checkpoint() && strips_.size() == 1; }
    /// A step that was cut short is no range of samples, so it can be drawn but not saved.
    bool must_undo() const { return (is_stopped_ && !saves_on_stop()) || (is_cut_short_ && has_checkpoint()); }

    void sweep_until_saved() {
        is_saved_ = state_.saved && !state_.must_save;
        const auto has_time = [&] { return !time_is_up_ && ranks_.leaders(steps_.next(seconds_left() / parts())) > 0; };
        while (!is_stopped_ && (!is_saved_ || (state_.missing() > 0 && has_time()))) {
            // Where a stop undoes the sweep, sweeps start short and grow, so that it undoes at most half of the work.
            const double longest = saves_on_stop() ? forever : 1 + stopwatch_.seconds();
            const bool finished = sweep(std::min(job_.options.checkpoint_seconds, longest), true);
            saving_.rethrow();
            drawing_.rethrow();
            if (!finished) break;
        }
        if (!is_stopped_ && !is_saved_ && !state_.saved) throw out_of_time();
        if (is_stopped_ && !is_saved_)
            control_.notify(fmt::format("nothing has been saved, since {}", strips_.size() > 1
                                                                                ? "not every strip had been reached"
                                                                                : "no orbit had got far enough"));
    }

    Error out_of_time() const {
        return InputError(job_.flame.info.location,
                          "the time was up before there was anything to draw; each orbit starts with {} steps that are "
                          "not plotted (fuse)",
                          job_.flame.sampling.warm_up);
    }

    /// Returns false if the sweep was undone. Only a render's last sweep draws.
    bool sweep(double interval, bool saves) {
        const std::vector<Coverage> before = state_.manifest.passes;
        const auto undo = [&] {
            state_.manifest.passes = before;
            writer_.reset();
            keeps_histogram_ = is_cut_short_ = false;
            return false;
        };
        // This sweep may turn out to be the last, which draws even if it cannot save.
        if (saves && ranks_.leads()) saving_.attempt(bool(sink_), [&] { writer_.emplace(job_.options.checkpoint); });
        u64 goal = state_.goal;
        bool is_last_sweep = !saves;
        for (const Strip& strip : strips_) {
            for (int pass = 0; pass < job_.passes(); ++pass) {
                if (!std::exchange(keeps_histogram_, parts() == 1)) histogram_.begin(strip, pass, state_.saved);
                Coverage& held = state_.manifest.passes[pass] = before[pass];
                const bool is_first_part = strip.top == 0 && pass == 0;
                const bool is_last_part = &strip == &strips_.back() && pass + 1 == job_.passes();
                fill(held, goal, is_first_part ? PartTime{interval / parts(), seconds_left() / parts()} : PartTime{});
                if (must_undo()) return undo();
                if (is_first_part) is_last_sweep = is_last_sweep || time_is_up_ || held.count() >= goal;
                goal = std::min(goal, held.count());
                with_flame_location(job_.flame, [&] { histogram_.collect(); });

                if (saves && is_first_part) last_save_seconds_ = 0;
                if (saves) save(is_last_part, is_last_sweep);
                if (is_last_sweep && sink_ && !is_stopped_) draw(strip, pass, saves && !is_last_part);
                if (is_last_part) break;
                // A render that only draws a checkpoint has no samples to show its progress by.
                const double rows_done = strip.top + strip.rows * (pass + 1.0) / job_.passes();
                show_progress(work_ > 0 ? done_ / work_ : rows_done / job_.grid().height);
                if (agree_on_stop() && must_undo()) return undo();
            }
        }
        is_drawn_ = is_last_sweep && sink_;
        return true;
    }

    /// Runs ranges of samples until the part holds `goal` of them, its time is up or a rank is stopped.
    void fill(Coverage& held, u64 goal, const PartTime& time) {
        const bool in_steps =
            std::min(time.until_save, time.until_end) < forever || saves_on_stop() || histogram_.divides_by_speed();
        Stopwatch stopwatch;
        for (bool first = true; !is_stopped_ && !is_cut_short_ && held.count() < goal; first = false) {
            const double seconds = stopwatch.seconds();
            const u64 size = in_steps ? ranks_.leaders(steps_.next(time.until_end - seconds)) : goal;
            time_is_up_ = time_is_up_ || size == 0;
            // A stop may cut a long step short, so what came before it is saved, unless saving would take most time.
            const bool wants_save =
                seconds > time.until_save || (time.until_save < forever && saves_on_stop() && steps_.is_long(size) &&
                                              seconds > 10 * last_save_seconds_);
            if (size == 0 || (!first && ranks_.leaders(int(wants_save)))) return;

            const SeededRange range = next_range(held, size, goal);
            const DistributedHistogram::Outcome outcome = run_step(range, time.until_end - seconds);
            agree_on_stop();
            if (!outcome.finished) {
                is_cut_short_ = time_is_up_ = true;
                return;
            }
            held.add(range);
            has_unsaved_ = true;
            // A range that a gap or the goal has made small says little about the speed.
            if (in_steps && range.size() >= size / 2) steps_.record(range.size(), outcome.seconds);
            // Allocating and compiling happen once, so they say nothing of the other parts' time.
            if (done_ == 0 && parts() > 1) stopwatch = {};
            done_ += double(range.size());
        }
    }

    /// The range ends between two orbits if it can, so that the range after it need not run an orbit again.
    SeededRange next_range(const Coverage& held, u64 size, u64 goal) const {
        const u64 missing = goal - held.count(), length = job_.plan->round_length();
        SeededRange range = held.first_gap(job_.options.seed, state_.first_sample, std::min(size, missing));
        if (range.size() == size && size < missing && size >= 2 * length) range.end = range.end / length * length;
        return range;
    }

    DistributedHistogram::Outcome run_step(const SeededRange& range, double seconds) {
        // A short step is finished whatever happens, so that a brief stall never costs the samples before it.
        constexpr double grace_seconds = 0.5;
        const bool may_cut = !has_unsaved_ || steps_.is_long(range.size());
        const Stopwatch stopwatch;
        std::optional<Stopwatch> overdue;
        const auto gives_up = [&] {
            if (control_.stop.stop_requested() && !saves_on_stop()) return true;
            if (!overdue && (control_.stop.stop_requested() || stopwatch.seconds() > seconds)) overdue.emplace();
            return may_cut && overdue && overdue->seconds() > grace_seconds;
        };
        const auto progress = [&](double fraction) {
            show_progress((done_ + fraction * double(range.size())) / work_);
        };
        // Motion blur rounds a pass up to whole orbits for each time sample, and always runs as one step.
        const SampleRange samples = job_.motion ? SampleRange{} : SampleRange{range.first, range.end};
        DistributedHistogram::Outcome outcome;
        with_flame_location(job_.flame, [&] { outcome = histogram_.run(samples, progress, gives_up); });
        return outcome;
    }

    bool agree_on_stop() {
        const std::vector<int> stops = ranks_.gather(int(control_.stop.stop_requested()));
        return is_stopped_ = std::ranges::count(stops, 1) > 0;
    }

    void show_progress(double fraction) const {
        control_.progress(std::min(std::max(fraction, stopwatch_.seconds() / state_.seconds), 1.0));
    }

    void save(bool is_last_part, bool is_last_sweep) {
        const Stopwatch stopwatch;
        state_.manifest.seconds_left = state_.by_time_alone && !is_last_sweep ? std::max(seconds_left(), 0.0) : 0;
        if (writer_)
            saving_.attempt(is_last_sweep && sink_ && !drawing_.failed(), [&] {
                histogram_.save(*writer_);
                if (is_last_part) commit(*writer_);
            });
        // What a failed save has written may take the disk space that the picture needs.
        if (is_last_part || saving_.failed()) writer_.reset();
        if (is_last_part) {
            is_saved_ = true;
            has_unsaved_ = false;
        }
        last_save_seconds_ += stopwatch.seconds();
        save_seconds_ += stopwatch.seconds();
    }

    void commit(CheckpointWriter& writer) {
        writer.commit(state_.manifest);
        auto saved = std::make_shared<const Checkpoint>(job_.options.checkpoint);
        // The checkpoint's lock prevents this, except on a file system without locks.
        if (saved->manifest().passes != state_.manifest.passes)
            throw make_error("another render is also saving to {}", job_.options.checkpoint.string());
        state_.saved = std::move(saved);
    }

    /// Filters a part, and hands its strip to the sink after the last pass.
    void draw(const Strip& strip, int pass, bool save_is_pending) {
        is_cut_short_ = false;
        const u64 samples = histogram_.samples();
        const bool can_wait = save_is_pending && !saving_.failed();
        if (ranks_.leads())
            drawing_.attempt(can_wait, [&] {
                if (samples == 0 && time_is_up_) throw out_of_time();
                if (samples == 0)
                    throw make_error("there is nothing to draw: pass {} of {} has no samples yet", pass + 1,
                                     job_.passes());
                with_flame_location(job_.flame, [&] { histogram_.filter(control_.stop); });
            });
        if (agree_on_stop() || pass + 1 < job_.passes() || !ranks_.leads()) return;
        drawing_.attempt(can_wait, [&] {
            PictureStrip drawn = tone_map(strip);
            filter_seconds_ += render_.post_processor().seconds();
            drawn.quality = state_.quality() > 0
                                ? state_.quality()
                                : double(samples) / samples_per_quality(job_.flame, job_.options.look, job_.grid());
            drawn_quality_ = drawn.quality;
            sink_(std::move(drawn));
        });
    }

    PictureStrip tone_map(const Strip& strip) {
        PictureStrip drawn{{strip.grid.width, strip.rows, {}, job_.options.depth}, &strip == &strips_.back()};
        if (job_.allocate_pixels && strips_.size() == 1)
            drawn.on_device = job_.allocate_pixels(drawn.image.row_bytes() * strip.rows);
        if (drawn.on_device)
            render_.image_into(static_cast<u8*>(drawn.on_device.get()), drawn.image.depth);
        else
            drawn.image = without_overlap(render_.image(), strip);
        return drawn;
    }

    RenderReport report() const {
        RenderReport report{.totals = {.pictures = 1,
                                       .strips = strips_.size(),
                                       .statistics = {.mode = job_.options.mode},
                                       .reduce_seconds = histogram_.reduce_seconds(),
                                       .checkpoint_seconds = histogram_.load_seconds() + save_seconds_},
                            .quality = state_.quality() > 0 ? state_.quality() : drawn_quality_,
                            .stopped = is_stopped_,
                            .is_saved = is_saved_};
        Statistics& sum = report.totals.statistics;
        for (const Statistics& rank : ranks_.gather(histogram_.statistics())) {
            const Statistics earlier = sum;
            if (rank.iterations > 0) sum += rank;
            sum.iterate_seconds = std::max(earlier.iterate_seconds, rank.iterate_seconds);
            sum.compile_seconds = std::max(earlier.compile_seconds, rank.compile_seconds);
            report.rank_iterations.push_back(rank.iterations);
        }
        sum.filter_seconds = filter_seconds_;
        return report;
    }

    ProgressiveRender& render_;
    const Ranks& ranks_;
    ResumeState state_;
    const RenderJob& job_ = state_.job;
    std::span<const Strip> strips_;
    const StripSink& sink_;
    const RenderControl& control_;

    DistributedHistogram histogram_{render_, job_, ranks_};
    RangeSteps steps_{ranks_.gather(render_.device().traits()), job_.plan->round_length()};
    std::optional<CheckpointWriter> writer_; ///< Open on the leader during a sweep that saves.
    DeferredFailure saving_, drawing_;
    Stopwatch stopwatch_;
    /// The samples to make and those made so far, each counted once for every strip.
    double work_ = double(state_.missing()) * double(strips_.size()), done_ = 0;
    double filter_seconds_ = 0, save_seconds_ = 0, last_save_seconds_ = 0;
    double drawn_quality_ = 0;     ///< Above 0 even if the only step was cut short, and so is not in the manifest.
    bool keeps_histogram_ = false; ///< A render of one part keeps its histogram from sweep to sweep.
    bool is_cut_short_ = false;    ///< Whether the histogram holds only part of the last step.
    bool is_saved_ = false, has_unsaved_ = false, is_drawn_ = false, is_stopped_ = false, time_is_up_ = false;
};

} // namespace

RenderReport run_sweeps(ProgressiveRender& render, const Ranks& ranks, ResumeState state, std::span<const Strip> strips,
                        const StripSink& sink, const RenderControl& control) {
    return Sweeps(render, ranks, std::move(state), strips, sink, control).run();
}

} // namespace kiln
