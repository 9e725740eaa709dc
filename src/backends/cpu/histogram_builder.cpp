#include "backends/cpu/histogram_builder.hpp"

#include "backends/cpu/accumulator.hpp"
#include "backends/cpu/schedule.hpp"
#include "util/error.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>
#include <deque>

namespace kiln::cpu {
namespace {

/// A thread takes this many steps of a track, then turns to the one that has waited longest. So all tracks end
/// together.
constexpr u64 steps_per_turn = 256;

/// A flock on its way along a track.
struct Runner {
    OrbitRange range;
    std::unique_ptr<WalkerBatch> walkers;
    u64 step = 0;
};

/// What a runner did in one turn. The iterations are the plotted ones.
struct Turn {
    u64 iterations, deposits;
};

class CpuHistogramBuilder final : public HistogramBuilder {
public:
    CpuHistogramBuilder(int threads, std::function<BatchFactory(const SamplePlan&)> batches)
        : batches_(std::move(batches)), pool_(threads) {}

    void start(std::shared_ptr<const SamplePlan> plan, const Accumulation& accumulation) override {
        accumulator_.reset();
        runners_.clear();
        plan_ = std::move(plan);
        accumulation_ = accumulation;
        unrelieved_ = added_counts_ = 0;
        statistics_ = {.mode = accumulation.mode == Mode::automatic ? Mode::tiled : accumulation.mode};

        const Stopwatch stopwatch;
        tables_ = plan_;
        accumulator_ = make_accumulator(statistics_.mode, *tables_, pages_, pool_, accumulation.working_bytes);
        lay_tracks();
        statistics_.iterate_seconds += stopwatch.seconds();
    }

    void extend(std::shared_ptr<const SamplePlan> plan) override {
        require_same_format(plan_->format, plan->format);
        if (plan->colours.entries != tables_->colours.entries || plan->weights.weights != tables_->weights.weights)
            throw make_error("cannot extend a render with another palette or other opacities");
        runners_.clear();
        plan_ = std::move(plan);
        lay_tracks();
    }

    void add(std::size_t first_total, std::span<const u64> on_host) override {
        accumulator_->add_totals(first_total, on_host);
        added_counts_ += counts_among(on_host, first_total, plan_->format.channels);
    }

    void advance(u64 iterations) override {
        const Stopwatch stopwatch;
        while (iterations > 0 && (step_ < last_step_ || start_next_tracks())) {
            if (accumulator_->capacity() - unrelieved_ < walkers_) {
                accumulator_->drain_full_bins();
                unrelieved_ = 0;
            }
            const u64 steps = std::min({last_step_ - step_, (iterations - 1) / walkers_ + 1,
                                        (accumulator_->capacity() - unrelieved_) / walkers_});
            const u64 before = statistics_.deposits;
            run_until(step_ + steps);
            unrelieved_ += statistics_.deposits - before;
            iterations -= std::min(iterations, steps * walkers_);
        }
        statistics_.iterate_seconds += stopwatch.seconds();
    }

    double progress() const override {
        if (!plan_) return 0;
        return made() == plan_->orbits.samples ? 1 : double(made()) / double(plan_->orbits.samples);
    }

    Statistics flush() override {
        if (accumulator_) {
            const Stopwatch stopwatch;
            statistics_.held = accumulator_->flush() - added_counts_;
            statistics_.iterate_seconds += stopwatch.seconds();
        }
        return statistics_;
    }

    HistogramView totals() const override {
        return accumulator_ ? HistogramView{plan_->format, accumulator_->totals()} : HistogramView{};
    }

    void read(std::size_t first_total, std::span<u64> to_host) const override {
        std::copy_n(totals().totals + first_total, to_host.size(), to_host.begin());
    }

private:
    u64 made() const { return statistics_.iterations - earlier_iterations_; }

    std::unique_ptr<WalkerBatch> make_batch(const OrbitRange& range) const {
        return make_batch_(plan_->time_samples[plan_->time_sample_of(range.first_orbit)]);
    }

    void lay_tracks() {
        earlier_iterations_ = statistics_.iterations;
        make_batch_ = batches_(*plan_);
        ranges_ = make_orbit_ranges(*plan_, pool_.size(), accumulation_.walkers);
        started_tracks_ = 0;
        start_next_tracks();
    }

    /// Gives runners to the next tracks, in place of those that have finished. Returns false if no track is left.
    bool start_next_tracks() {
        runners_.clear();
        step_ = last_step_ = walkers_ = 0;
        while (started_tracks_ < ranges_.size() && runners_.size() < max_running_ranges(*plan_, pool_.size())) {
            const OrbitRange& range = ranges_[started_tracks_++];
            // Malloc keeps what is freed apart for each thread, so one thread makes the many flocks of a blurred plan.
            runners_.push_back({range, plan_->time_samples.size() > 1 ? make_batch(range) : nullptr});
            walkers_ += range.width;
            last_step_ = std::max(last_step_, range.steps());
        }
        statistics_.walkers = std::max(statistics_.walkers, walkers_);
        return !runners_.empty();
    }

    /// Brings every runner to this step, or to its end.
    void run_until(u64 end) {
        const auto has_further = [end](const Runner& runner) {
            return runner.step < std::min(end, runner.range.steps());
        };
        std::deque<Runner*> waiting;
        for (Runner& runner : runners_)
            if (has_further(runner)) waiting.push_back(&runner);
        std::mutex mutex;
        pool_.run([&](int worker) {
            std::unique_lock lock(mutex);
            while (!waiting.empty()) {
                Runner& runner = *waiting.front();
                waiting.pop_front();
                lock.unlock();
                const Turn turn = take_turn(runner, end, accumulator_->accumulator(worker));
                lock.lock();
                statistics_.deposits += turn.deposits;
                statistics_.iterations += turn.iterations;
                if (has_further(runner)) waiting.push_back(&runner);
            }
        });
        step_ = end;
    }

    Turn take_turn(Runner& runner, u64 end, ThreadAccumulator& accumulator) const {
        const OrbitRange& range = runner.range;
        const u64 into_orbit = runner.step % range.orbit_steps();
        const u32 walkers = range.count_at(runner.step);
        if (into_orbit == 0) {
            if (!runner.walkers) runner.walkers = make_batch(range);
            runner.walkers->start(range.first_at(runner.step), walkers);
        }
        const u64 allowed = std::min(steps_per_turn, end - runner.step);
        const u64 lead = std::min(allowed, range.lead - std::min<u64>(range.lead, into_orbit));
        const u64 plotted = std::min(allowed - lead, range.orbit_steps() - into_orbit - lead);
        runner.step += lead + plotted;
        if (lead > 0) runner.walkers->run(u32(lead), nullptr);
        return {plotted * walkers, runner.walkers->run(u32(plotted), &accumulator)};
    }

    std::function<BatchFactory(const SamplePlan&)> batches_;
    ThreadPool pool_;
    Pages pages_;
    std::shared_ptr<const SamplePlan> plan_;
    std::shared_ptr<const SamplePlan> tables_; ///< The plan whose colours and weights the collector reads.
    Accumulation accumulation_;
    std::unique_ptr<Accumulator> accumulator_;
    BatchFactory make_batch_;
    std::vector<OrbitRange> ranges_;
    std::size_t started_tracks_ = 0;
    std::vector<Runner> runners_;
    u64 step_ = 0, last_step_ = 0; ///< Along every runner's track.
    u64 unrelieved_ = 0;           ///< Deposits since the collector was last relieved.
    u64 walkers_ = 0;
    u64 earlier_iterations_ = 0; ///< Of the plans before this one.
    u64 added_counts_ = 0;       ///< The counts that add() brought.
    Statistics statistics_;
};

} // namespace

std::unique_ptr<HistogramBuilder> make_histogram_builder(int threads,
                                                         std::function<BatchFactory(const SamplePlan&)> batches) {
    return std::make_unique<CpuHistogramBuilder>(threads, std::move(batches));
}

} // namespace kiln::cpu
