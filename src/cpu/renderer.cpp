#include "cpu/renderer.hpp"

#include "base/stopwatch.hpp"
#include "cpu/collector.hpp"
#include "cpu/schedule.hpp"

#include <algorithm>
#include <deque>

namespace kiln::cpu {
namespace {

/// A thread takes this many steps of a track, then turns to the one that has waited longest. So all tracks end
/// together.
constexpr u64 steps_per_turn = 256;

/// A flock on its way along a track.
struct Runner {
    Track track;
    std::unique_ptr<Flock> flock;
    u64 step = 0;
};

class CpuRenderer final : public Renderer {
public:
    CpuRenderer(int threads, std::function<FlockMaker(const SamplePlan&)> flocks)
        : flocks_(std::move(flocks)), team_(threads) {}

    void start(std::shared_ptr<const SamplePlan> plan, const Accumulation& accumulation) override {
        collector_.reset();
        runners_.clear();
        plan_ = std::move(plan);
        accumulation_ = accumulation;
        unrelieved_ = adopted_ = 0;
        statistics_ = {.mode = accumulation.mode == Mode::automatic ? Mode::tiled : accumulation.mode};

        const Stopwatch stopwatch;
        tables_ = plan_;
        collector_ = make_collector(statistics_.mode, *tables_, pages_, team_, accumulation.working_bytes);
        lay_tracks();
        statistics_.iterate_seconds += stopwatch.seconds();
    }

    void extend(std::shared_ptr<const SamplePlan> plan) override {
        require_same_format(plan_->format, plan->format);
        if (plan->colours.entries != tables_->colours.entries || plan->weights.weights != tables_->weights.weights)
            throw Error("cannot extend a render with another palette or other opacities");
        runners_.clear();
        plan_ = std::move(plan);
        lay_tracks();
    }

    void add(std::size_t first_total, std::span<const u64> on_host) override {
        collector_->add_totals(first_total, on_host);
        adopted_ += counts_among(on_host, first_total, plan_->format.channels);
    }

    void advance(u64 iterations) override {
        if (step_ == last_step_) return;
        const Stopwatch stopwatch;
        const u64 walkers = walkers_, left = plan_->orbits.samples - made();
        const u64 end = iterations >= left ? last_step_ : std::min(last_step_, step_ + divide_up(iterations, walkers));
        while (step_ < end) {
            if (collector_->capacity() - unrelieved_ < walkers) {
                collector_->relieve();
                unrelieved_ = 0;
            }
            const u64 before = statistics_.deposits;
            run_until(std::min(end, step_ + (collector_->capacity() - unrelieved_) / walkers));
            unrelieved_ += statistics_.deposits - before;
        }
        statistics_.iterate_seconds += stopwatch.seconds();
    }

    double progress() const override {
        if (!plan_) return 0;
        return made() == plan_->orbits.samples ? 1 : double(made()) / double(plan_->orbits.samples);
    }

    Statistics flush() override {
        if (collector_) {
            const Stopwatch stopwatch;
            statistics_.held = collector_->flush() - adopted_;
            statistics_.iterate_seconds += stopwatch.seconds();
        }
        return statistics_;
    }

    HistogramView totals() const override {
        return collector_ ? HistogramView{plan_->format, collector_->totals()} : HistogramView{};
    }

    void read(std::size_t first_total, std::span<u64> to_host) const override {
        std::copy_n(totals().totals + first_total, to_host.size(), to_host.begin());
    }

private:
    u64 made() const { return statistics_.iterations - earlier_iterations_; }

    void lay_tracks() {
        step_ = last_step_ = walkers_ = 0;
        earlier_iterations_ = statistics_.iterations;
        make_flock_ = flocks_(*plan_);
        for (const Track& track : make_tracks(*plan_, team_.size(), accumulation_.walkers)) {
            runners_.push_back({track});
            walkers_ += track.width;
            last_step_ = std::max(last_step_, track.steps());
        }
        statistics_.walkers = std::max(statistics_.walkers, walkers_);
    }

    /// Brings every track to this step, or to its end.
    void run_until(u64 end) {
        const auto has_further = [end](const Runner& runner) {
            return runner.step < std::min(end, runner.track.steps());
        };
        std::deque<Runner*> waiting;
        for (Runner& runner : runners_)
            if (has_further(runner)) waiting.push_back(&runner);
        std::mutex mutex;
        team_.run([&](int worker) {
            std::unique_lock lock(mutex);
            while (!waiting.empty()) {
                Runner& runner = *waiting.front();
                waiting.pop_front();
                lock.unlock();
                const u64 first = runner.step, deposits = take_turn(runner, end, collector_->outlet(worker));
                lock.lock();
                statistics_.deposits += deposits;
                statistics_.iterations += (runner.step - first) * runner.track.count_at(first);
                if (has_further(runner)) waiting.push_back(&runner);
            }
        });
        step_ = end;
    }

    u64 take_turn(Runner& runner, u64 end, Outlet& outlet) const {
        const Track& track = runner.track;
        const u64 into_orbit = runner.step % track.length;
        if (into_orbit == 0) {
            if (!runner.flock) runner.flock = make_flock_(plan_->moments[plan_->moment_of(track.first_orbit)]);
            runner.flock->start(track.first_at(runner.step), track.count_at(runner.step));
            runner.flock->run(plan_->orbits.warm_up + track.skipped, nullptr);
        }
        const u64 steps = std::min({steps_per_turn, track.length - into_orbit, end - runner.step});
        runner.step += steps;
        return runner.flock->run(u32(steps), &outlet);
    }

    std::function<FlockMaker(const SamplePlan&)> flocks_;
    Team team_;
    Pages pages_;
    std::shared_ptr<const SamplePlan> plan_;
    std::shared_ptr<const SamplePlan> tables_; ///< The plan whose colours and weights the collector reads.
    Accumulation accumulation_;
    std::unique_ptr<Collector> collector_;
    FlockMaker make_flock_;
    std::vector<Runner> runners_;
    u64 step_ = 0, last_step_ = 0; ///< Along every track.
    u64 unrelieved_ = 0;           ///< Deposits since the collector was last relieved.
    u64 walkers_ = 0;
    u64 earlier_iterations_ = 0; ///< Of the plans before this one.
    u64 adopted_ = 0;            ///< The counts that add() brought.
    Statistics statistics_;
};

} // namespace

std::unique_ptr<Renderer> make_renderer(int threads, std::function<FlockMaker(const SamplePlan&)> flocks) {
    return std::make_unique<CpuRenderer>(threads, std::move(flocks));
}

} // namespace kiln::cpu
