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
        step_ = last_step_ = unrelieved_ = 0;
        statistics_ = {.mode = accumulation.mode == Mode::automatic ? Mode::tiled : accumulation.mode};

        const Stopwatch stopwatch;
        collector_ = make_collector(statistics_.mode, *plan_, pages_, team_);
        make_flock_ = flocks_(*plan_);
        for (const Track& track : make_tracks(plan_->orbits, team_.size(), accumulation.walkers)) {
            runners_.push_back({track});
            statistics_.walkers += track.width;
            last_step_ = std::max(last_step_, track.steps());
        }
        statistics_.iterate_seconds += stopwatch.seconds();
    }

    void advance(u64 iterations) override {
        if (step_ == last_step_) return;
        const Stopwatch stopwatch;
        const u64 walkers = statistics_.walkers, left = plan_->orbits.samples - statistics_.iterations;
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
        return plan_ ? double(statistics_.iterations) / double(plan_->orbits.samples) : 0;
    }

    Statistics flush() override {
        if (collector_) {
            const Stopwatch stopwatch;
            statistics_.held = collector_->flush();
            statistics_.iterate_seconds += stopwatch.seconds();
        }
        return statistics_;
    }

    HistogramView totals() const override {
        return collector_ ? HistogramView{plan_->format, collector_->totals()} : HistogramView{};
    }

    Histogram histogram() const override {
        const auto [format, first] = totals();
        return {format, {first, first + format.grid.cells() * format.channels}};
    }

private:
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
            if (!runner.flock) runner.flock = make_flock_();
            runner.flock->start(track.first_at(runner.step), track.count_at(runner.step));
            runner.flock->run(plan_->orbits.warm_up, nullptr);
        }
        const u64 steps = std::min({steps_per_turn, track.length - into_orbit, end - runner.step});
        runner.step += steps;
        return runner.flock->run(u32(steps), &outlet);
    }

    std::function<FlockMaker(const SamplePlan&)> flocks_;
    Team team_;
    Pages pages_;
    std::shared_ptr<const SamplePlan> plan_;
    std::unique_ptr<Collector> collector_;
    FlockMaker make_flock_;
    std::vector<Runner> runners_;
    u64 step_ = 0, last_step_ = 0; ///< Along every track.
    u64 unrelieved_ = 0;           ///< Deposits since the collector was last relieved.
    Statistics statistics_;
};

} // namespace

std::unique_ptr<Renderer> make_renderer(int threads, std::function<FlockMaker(const SamplePlan&)> flocks) {
    return std::make_unique<CpuRenderer>(threads, std::move(flocks));
}

} // namespace kiln::cpu
