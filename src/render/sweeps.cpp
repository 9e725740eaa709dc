// A render is a series of sweeps over its parts, a part being one pass of one strip. Each part takes up what was
// saved, gains samples, and is then saved, or drawn, or both. The first part of a sweep runs by the clock and the
// others make as many samples as it did, so that strips always hold the same ones.

#include "render/sweeps.hpp"

#include "render/range_steps.hpp"
#include "render/tally.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

constexpr double forever = HUGE_VAL;

/// How long a part may gain samples.
struct PartTime {
    double until_save = forever; ///< The last step may run past this.
    double until_end = forever;
};

/// Saving and drawing share the last sweep, and the failure of one must not cost the other.
class Attempts {
public:
    /// Does nothing after a failure. A failure is thrown at once unless it `can_wait`.
    void make(bool can_wait, const std::function<void()>& work) {
        try {
            if (!failure_) work();
        } catch (const std::exception&) {
            if (!can_wait) throw;
            failure_ = std::current_exception();
        }
    }

    bool failed() const { return failure_ != nullptr; }
    void throw_failure() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::exception_ptr failure_;
};

class Sweeps {
public:
    Sweeps(const SweepTools& tools, Order order, std::span<const Strip> strips, const RenderSettings& settings,
           const PressOptions& options, const RowSink& sink, const ProgressCallback& progress,
           const std::stop_token& stop)
        : cluster_(tools.cluster), post_processor_(tools.post_processor), order_(std::move(order)), strips_(strips),
          settings_(settings), options_(options), sink_(sink), progress_(progress), stop_(stop),
          tally_(tools.builder, tools.device, cluster_, settings.accumulation),
          steps_(cluster_.gather(tools.device.backend()), flame().sampling.orbit_length),
          work_(double(order_.missing()) * double(strips_.size())) {}

    PressReport run() {
        const bool saves = !options_.checkpoint.empty();
        if (saves) {
            save_until_done();
            order_.goal = 0;
        }
        if (!stopped_ && !drawn_ && (sink_ || !saves)) sweep(forever, false);
        if (order_.by_time_alone && order_.quality() > 0.999 * order_.sampled.sampling.quality)
            notify("the histogram is full, so the render has ended before its time");
        return report();
    }

private:
    const Flame& flame() const { return order_.manifest.flame; }
    std::size_t parts() const { return strips_.size() * flame().sampling.passes; }
    double seconds_left() const { return order_.seconds.value_or(forever) - stopwatch_.seconds(); }
    template <class T> T leaders(T value) const { return cluster_.gather(value).front(); }

    /// Strips that are not finished lack the samples of those that are, so a stop undoes their sweep.
    bool saves_on_stop() const { return !options_.checkpoint.empty() && strips_.size() == 1; }
    /// A step that was cut short is no range of samples, so it can be drawn but not saved.
    bool must_undo() const { return (stopped_ && !saves_on_stop()) || (cut_short_ && !options_.checkpoint.empty()); }

    void notify(const std::string& message) const {
        if (options_.notify) options_.notify(message);
    }

    void save_until_done() {
        is_saved_ = order_.saved && !order_.must_save;
        const auto has_time = [&] {
            return !time_is_up_ && leaders(steps_.next(seconds_left() / double(parts()))) > 0;
        };
        while (!stopped_ && (!is_saved_ || (order_.missing() > 0 && has_time()))) {
            // Where a stop undoes the sweep, sweeps start short and grow, so that it undoes at most half of the work.
            const bool finished = sweep(
                std::min(options_.checkpoint_seconds, saves_on_stop() ? forever : 1 + stopwatch_.seconds()), true);
            saving_.throw_failure();
            drawing_.throw_failure();
            if (!finished) break;
        }
        if (!stopped_ && !is_saved_ && !order_.saved) throw out_of_time();
        if (!stopped_) return;
        if (is_saved_)
            notify(fmt::format("{} holds quality {:.4g}; --resume goes on from there", options_.checkpoint.string(),
                               order_.quality()));
        else
            notify(fmt::format("nothing has been saved, since {}", strips_.size() > 1
                                                                       ? "not every strip had been reached"
                                                                       : "no orbit had got far enough"));
    }

    Error out_of_time() const {
        return InputError(flame().info.location,
                          "the time was up before there was anything to draw; each orbit starts with {} steps that are "
                          "not plotted (fuse)",
                          flame().sampling.warm_up);
    }

    /// Returns false if the sweep was undone. Only a render's last sweep draws.
    bool sweep(double interval, bool saves) {
        const std::vector<Coverage> before = order_.manifest.passes;
        const auto undo = [&] {
            order_.manifest.passes = before;
            writer_.reset();
            begun_ = cut_short_ = false;
            return false;
        };
        // This sweep may turn out to be the last, which draws even if it cannot save.
        if (saves && cluster_.leads())
            saving_.make(bool(sink_), [&] { writer_ = std::make_unique<CheckpointWriter>(options_.checkpoint); });
        u64 goal = order_.goal;
        bool is_last = !saves;
        for (const Strip& strip : strips_) {
            for (int pass = 0; pass < flame().sampling.passes; ++pass) {
                if (parts() > 1 || !std::exchange(begun_, true)) tally_.begin(plan(strip, pass), pass, order_.saved);
                Coverage& held = order_.manifest.passes[pass] = before[pass];
                const bool is_first = strip.top == 0 && pass == 0;
                const bool is_final = &strip == &strips_.back() && pass + 1 == flame().sampling.passes;
                const auto share = double(parts());
                fill(held, goal, is_first ? PartTime{interval / share, seconds_left() / share} : PartTime{});
                if (must_undo()) return undo();
                if (is_first) is_last = is_last || time_is_up_ || held.count() >= goal;
                goal = std::min(goal, held.count());
                with_flame_location(flame(), [&] { tally_.collect(); });

                if (saves) save(strip, pass, is_final, is_last);
                if (is_last && sink_ && !stopped_) draw(strip, pass, before[pass], saves && !is_final);
                if (!is_final && hears_stop(strip, pass) && must_undo()) return undo();
            }
        }
        drawn_ = is_last && sink_;
        return true;
    }

    PlanPart plan(const Strip& strip, int pass) const {
        SampleOptions sampling = order_.manifest.sampling;
        sampling.pass = pass;
        return {std::make_shared<const SamplePlan>(order_.sampled, settings_.look, strip.band.whole(), sampling),
                strip.band};
    }

    /// Runs until there are `goal` samples, the time is up or a rank is stopped.
    void fill(Coverage& held, u64 goal, const PartTime& time) {
        const bool in_steps =
            std::min(time.until_save, time.until_end) < forever || saves_on_stop() || tally_.shares_by_speed();
        Stopwatch stopwatch;
        for (bool first = true; !stopped_ && !cut_short_ && held.count() < goal; first = false) {
            const double seconds = stopwatch.seconds();
            const u64 size = in_steps ? leaders(steps_.next(time.until_end - seconds)) : goal;
            time_is_up_ = time_is_up_ || size == 0;
            // A stop may cut a long step short, so what came before it is saved, unless saving would take most time.
            const bool wants_save =
                seconds > time.until_save || (time.until_save < forever && saves_on_stop() && steps_.is_long(size) &&
                                              seconds > 10 * last_save_seconds_);
            if (size == 0 || (!first && leaders(int(wants_save)))) return;

            const SeededRange range = next_range(held, size, goal);
            const Tally::Outcome outcome = run_step(range, time.until_end - seconds);
            agree_on_stop();
            if (!outcome.finished) {
                cut_short_ = time_is_up_ = true;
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

    /// Ends between two orbits if it can, so that the range after it need not run one again.
    SeededRange next_range(const Coverage& held, u64 size, u64 goal) const {
        const u64 missing = goal - held.count(), length = flame().sampling.orbit_length;
        SeededRange range = held.first_gap(order_.manifest.sampling.seed, order_.first_sample, std::min(size, missing));
        if (range.size() == size && size < missing && size >= 2 * length) range.end = range.end / length * length;
        return range;
    }

    Tally::Outcome run_step(const SeededRange& range, double seconds) {
        // A short step is finished whatever happens, so that a slow moment never costs the samples before it.
        constexpr double grace_seconds = 0.5;
        const bool may_cut = !has_unsaved_ || steps_.is_long(range.size());
        const Stopwatch stopwatch;
        std::optional<Stopwatch> overdue;
        const auto gives_up = [&] {
            if (stop_.stop_requested() && !saves_on_stop()) return true;
            if (!overdue && (stop_.stop_requested() || stopwatch.seconds() > seconds)) overdue.emplace();
            return may_cut && overdue && overdue->seconds() > grace_seconds;
        };
        Tally::Outcome outcome;
        with_flame_location(flame(), [&] {
            outcome = tally_.run(
                {range.first, range.end}, [&](double share) { show(done_ + share * double(range.size())); }, gives_up);
        });
        return outcome;
    }

    /// Between parts, which may have no samples to make.
    bool hears_stop(const Strip& strip, int pass) {
        if (work_ > 0)
            show(done_);
        else if (progress_)
            progress_((strip.top + strip.rows * (pass + 1.0) / flame().sampling.passes) / flame().camera.height);
        return agree_on_stop();
    }

    bool agree_on_stop() {
        const std::vector<int> stops = cluster_.gather(int(stop_.stop_requested()));
        return stopped_ = std::ranges::count(stops, 1) > 0;
    }

    void show(double done) const {
        const double by_time = stopwatch_.seconds() / order_.seconds.value_or(forever);
        if (progress_) progress_(std::min(std::max(done / work_, by_time), 1.0));
    }

    /// `is_final` is for a sweep's last part, and `is_last` for a render's last sweep.
    void save(const Strip& strip, int pass, bool is_final, bool is_last) {
        const Stopwatch stopwatch;
        if (strip.top == 0 && pass == 0) last_save_seconds_ = 0;
        order_.manifest.seconds_left = order_.by_time_alone && !is_last ? std::max(seconds_left(), 0.0) : 0;
        if (cluster_.leads())
            saving_.make(is_last && sink_ && !drawing_.failed(), [&] {
                tally_.save(*writer_, strip);
                if (is_final) commit(*writer_);
            });
        // What a failed save has written may be the room that the picture needs.
        if (is_final || saving_.failed()) writer_.reset();
        if (is_final) {
            is_saved_ = true;
            has_unsaved_ = false;
        }
        last_save_seconds_ += stopwatch.seconds();
        save_seconds_ += stopwatch.seconds();
    }

    void commit(CheckpointWriter& writer) {
        writer.commit(order_.manifest);
        auto saved = std::make_shared<const Checkpoint>(options_.checkpoint);
        // The lock prevents this, on every file system that has locks.
        if (saved->manifest().passes != order_.manifest.passes)
            throw make_error("another render is also saving to {}", options_.checkpoint.string());
        order_.saved = std::move(saved);
    }

    /// Exposes a part, and hands its strip to the sink after the last pass. The part began the sweep with `earlier`.
    void draw(const Strip& strip, int pass, const Coverage& earlier, bool save_is_pending) {
        u64 samples = order_.manifest.passes[pass].count();
        if (std::exchange(cut_short_, false)) {
            const std::vector<u64> made = cluster_.gather(tally_.statistics().iterations);
            samples = std::reduce(made.begin(), made.end(), earlier.count());
        }
        const bool can_wait = save_is_pending && !saving_.failed();
        drawing_.make(can_wait, [&] {
            if (samples == 0 && time_is_up_) throw out_of_time();
            if (samples == 0)
                throw make_error("there is nothing to draw: pass {} of {} has no samples yet", pass + 1,
                                 flame().sampling.passes);
            if (cluster_.leads())
                post_processor_.filter(tally_.totals(), post_process_settings(flame(), settings_.look).filter, pass,
                                       samples, stop_);
        });
        if (agree_on_stop() || pass + 1 < flame().sampling.passes || !cluster_.leads()) return;
        drawing_.make(can_wait, [&] {
            Image image = post_processor_.tone_map(post_process_settings(flame(), settings_.look).tone,
                                                   settings_.transparent, settings_.depth);
            filter_seconds_ += post_processor_.seconds();
            const double quality = order_.quality() > 0
                                       ? order_.quality()
                                       : double(samples) / samples_per_quality(flame(), settings_.look);
            sink_({std::move(image), strip.top - strip.band.above, strip.rows, quality});
        });
    }

    PressReport report() const {
        PressReport report{.stopped = stopped_,
                           .statistics = {.mode = settings_.accumulation.mode},
                           .strips = int(strips_.size()),
                           .quality = order_.quality(),
                           .filter_seconds = filter_seconds_,
                           .reduce_seconds = tally_.reduce_seconds(),
                           .checkpoint_seconds = tally_.load_seconds() + save_seconds_};
        Statistics& sum = report.statistics;
        for (const Statistics& rank : cluster_.gather(tally_.statistics())) {
            const Statistics earlier = sum;
            if (rank.iterations > 0) sum += rank;
            sum.iterate_seconds = std::max(earlier.iterate_seconds, rank.iterate_seconds);
            sum.compile_seconds = std::max(earlier.compile_seconds, rank.compile_seconds);
            report.rank_iterations.push_back(rank.iterations);
        }
        return report;
    }

    const Cluster& cluster_;
    PostProcessor& post_processor_;
    Order order_;
    std::span<const Strip> strips_;
    const RenderSettings& settings_;
    const PressOptions& options_;
    const RowSink& sink_;
    const ProgressCallback& progress_;
    const std::stop_token& stop_;

    Tally tally_;
    RangeSteps steps_;
    std::unique_ptr<CheckpointWriter> writer_;
    Attempts saving_, drawing_;
    Stopwatch stopwatch_;
    double work_, done_ = 0; ///< In samples, counted once for each strip.
    double filter_seconds_ = 0, save_seconds_ = 0, last_save_seconds_ = 0;
    bool begun_ = false;     ///< A render of one part keeps its histogram from sweep to sweep.
    bool cut_short_ = false; ///< The histogram holds part of a step.
    bool is_saved_ = false, has_unsaved_ = false, drawn_ = false, stopped_ = false, time_is_up_ = false;
};

} // namespace

PressReport run_sweeps(const SweepTools& tools, Order order, std::span<const Strip> strips,
                       const RenderSettings& settings, const PressOptions& options, const RowSink& sink,
                       const ProgressCallback& progress, const std::stop_token& stop) {
    return Sweeps(tools, std::move(order), strips, settings, options, sink, progress, stop).run();
}

} // namespace kiln
