#include "backends/cpu/histogram_builder.hpp"

#include "backends/cpu/accumulator.hpp"
#include "backends/cpu/schedule.hpp"
#include "util/error.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>
#include <deque>

namespace kiln::cpu {
namespace {

/// A thread takes this many steps of a range, then turns to the one that has waited longest. So all ranges end
/// together.
constexpr u64 steps_per_turn = 256;

/// An orbit range that is under way.
struct RunningRange {
    OrbitRange range;
    std::unique_ptr<WalkerBatch> batch;
    u64 step = 0;
};

/// What a thread did in one turn at a range. The iterations are the plotted ones.
struct Turn {
    u64 iterations, deposits;
};

class CpuHistogramBuilder final : public HistogramBuilder {
public:
    CpuHistogramBuilder(int threads, BatchFactory make_batch) : make_batch_(std::move(make_batch)), pool_(threads) {}

    void start(const PlanPart& part, const Accumulation& accumulation) override {
        accumulator_.reset();
        running_.clear();
        part_ = part;
        accumulation_ = accumulation;
        undrained_ = added_counts_ = 0;
        statistics_ = {.mode = accumulation.mode == Mode::automatic ? Mode::tiled : accumulation.mode};

        const Stopwatch stopwatch;
        tables_ = part.plan;
        accumulator_ = make_accumulator(statistics_.mode, part, pages_, pool_, accumulation.working_bytes);
        cut_into_ranges();
        statistics_.iterate_seconds += stopwatch.seconds();
    }

    void extend(const PlanPart& part) override {
        require_same_format(part_.format, part.format);
        if (part.plan->colours.entries != tables_->colours.entries ||
            part.plan->class_weights != tables_->class_weights)
            throw make_error("cannot extend a render with another palette or other opacities");
        running_.clear();
        part_ = part;
        cut_into_ranges();
    }

    void add(std::size_t first_total, std::span<const u64> on_host) override {
        accumulator_->add_totals(first_total, on_host);
        added_counts_ += counts_among(on_host, first_total, part_.format.channels);
    }

    void advance(u64 iterations) override {
        const Stopwatch stopwatch;
        while (iterations > 0 && (step_ < last_step_ || start_next_ranges())) {
            if (accumulator_->capacity() - undrained_ < walkers_) {
                accumulator_->drain_full_bins();
                undrained_ = 0;
            }
            const u64 steps = std::min({last_step_ - step_, (iterations - 1) / walkers_ + 1,
                                        (accumulator_->capacity() - undrained_) / walkers_});
            const u64 before = statistics_.deposits;
            run_until(step_ + steps);
            undrained_ += statistics_.deposits - before;
            iterations -= std::min(iterations, steps * walkers_);
        }
        statistics_.iterate_seconds += stopwatch.seconds();
    }

    double progress() const override {
        if (!part_.plan) return 0;
        return made() == part_.orbits.samples ? 1 : double(made()) / double(part_.orbits.samples);
    }

    Statistics flush() override {
        if (accumulator_) {
            const Stopwatch stopwatch;
            statistics_.lost = statistics_.deposits + added_counts_ - accumulator_->flush();
            statistics_.iterate_seconds += stopwatch.seconds();
        }
        return statistics_;
    }

    HistogramView totals() const override {
        return accumulator_ ? HistogramView{part_.format, accumulator_->totals()} : HistogramView{};
    }

    void read(std::size_t first_total, std::span<u64> to_host) const override {
        std::copy_n(totals().totals + first_total, to_host.size(), to_host.begin());
    }

private:
    u64 made() const { return statistics_.iterations - earlier_iterations_; }

    std::unique_ptr<WalkerBatch> make_batch(const OrbitRange& range) const {
        return make_batch_(part_, part_.plan->time_samples[part_.time_sample_of(range.first_orbit)]);
    }

    void cut_into_ranges() {
        earlier_iterations_ = statistics_.iterations;
        ranges_ = make_orbit_ranges(part_, pool_.size(), accumulation_.walkers);
        started_ranges_ = 0;
        start_next_ranges();
    }

    /// Starts the next ranges, in place of those that have finished. Returns false if no range is left.
    bool start_next_ranges() {
        running_.clear();
        step_ = last_step_ = walkers_ = 0;
        while (started_ranges_ < ranges_.size() && running_.size() < max_running_ranges(*part_.plan, pool_.size())) {
            const OrbitRange& range = ranges_[started_ranges_++];
            // Malloc keeps what is freed apart for each thread, so one thread makes the many batches of a blurred plan.
            running_.push_back({range, part_.plan->time_samples.size() > 1 ? make_batch(range) : nullptr});
            walkers_ += range.width;
            last_step_ = std::max(last_step_, range.steps());
        }
        statistics_.walkers = std::max(statistics_.walkers, walkers_);
        return !running_.empty();
    }

    /// Brings every running range to this step, or to its end.
    void run_until(u64 end) {
        const auto has_further = [end](const RunningRange& running) {
            return running.step < std::min(end, running.range.steps());
        };
        std::deque<RunningRange*> waiting;
        for (RunningRange& running : running_)
            if (has_further(running)) waiting.push_back(&running);
        std::mutex mutex;
        pool_.run([&](int worker) {
            std::unique_lock lock(mutex);
            while (!waiting.empty()) {
                RunningRange& running = *waiting.front();
                waiting.pop_front();
                lock.unlock();
                const Turn turn = take_turn(running, end, accumulator_->for_thread(worker));
                lock.lock();
                statistics_.deposits += turn.deposits;
                statistics_.iterations += turn.iterations;
                if (has_further(running)) waiting.push_back(&running);
            }
        });
        step_ = end;
    }

    Turn take_turn(RunningRange& running, u64 end, ThreadAccumulator& accumulator) const {
        const OrbitRange& range = running.range;
        const u64 into_orbit = running.step % range.orbit_steps();
        const u32 walkers = range.count_at(running.step);
        if (into_orbit == 0) {
            if (!running.batch) running.batch = make_batch(range);
            running.batch->start(range.first_at(running.step), walkers);
        }
        const u64 allowed = std::min(steps_per_turn, end - running.step);
        const u64 lead = std::min(allowed, range.lead - std::min<u64>(range.lead, into_orbit));
        const u64 plotted = std::min(allowed - lead, range.orbit_steps() - into_orbit - lead);
        running.step += lead + plotted;
        if (lead > 0) running.batch->run(u32(lead), nullptr);
        return {plotted * walkers, running.batch->run(u32(plotted), &accumulator)};
    }

    BatchFactory make_batch_;
    ThreadPool pool_;
    Pages pages_;
    PlanPart part_;
    std::shared_ptr<const SamplePlan> tables_; ///< The plan whose colours and weights the accumulator reads.
    Accumulation accumulation_;
    std::unique_ptr<Accumulator> accumulator_;
    std::vector<OrbitRange> ranges_;
    std::size_t started_ranges_ = 0;
    std::vector<RunningRange> running_;
    u64 step_ = 0, last_step_ = 0; ///< Counted within each running range.
    u64 undrained_ = 0;            ///< Deposits since the last drain_full_bins().
    u64 walkers_ = 0;
    u64 earlier_iterations_ = 0; ///< Of the parts before this one.
    u64 added_counts_ = 0;       ///< The counts that add() brought.
    Statistics statistics_;
};

} // namespace

std::unique_ptr<HistogramBuilder> make_histogram_builder(int threads, BatchFactory make_batch) {
    return std::make_unique<CpuHistogramBuilder>(threads, std::move(make_batch));
}

} // namespace kiln::cpu
