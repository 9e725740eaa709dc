// A render is a series of sweeps over its parts, a part being one pass of one strip. Each part takes up what was
// saved, gains samples, and is then saved or drawn. The first part of a sweep runs by the clock and the others make as
// many samples as it did, so that strips always hold the same ones.

#include "render/press.hpp"

#include "base/stopwatch.hpp"
#include "cpu/pages.hpp"
#include "render/order.hpp"
#include "render/tally.hpp"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

constexpr double forever = HUGE_VAL;

/// Sizes the steps between which a render can stop with whole samples.
class Pace {
public:
    Pace(Backend backend, const Flame& flame, int ranks)
        : orbit_(flame.orbit_length), least_(orbit_ * ranks * (backend == Backend::cuda ? 1 << 17 : 1 << 9)) {}

    u64 step(double most_seconds) const {
        constexpr double step_seconds = 0.4;
        return std::max(round_up(u64(rate_ * std::clamp(most_seconds, 0.0, step_seconds)), orbit_), least_);
    }

    void note(u64 samples, double seconds) { rate_ = double(samples) / seconds; }

private:
    u64 orbit_, least_; ///< The least step has enough orbits to fill the devices.
    double rate_ = 0;
};

struct Tools {
    Backend backend;
    const Cluster& cluster;
    Renderer& renderer;
    Developer& developer;
};

class Run {
public:
    Run(const Tools& tools, Order order, const StripLayout& layout, const RenderSettings& settings,
        const PressOptions& options, const ProgressCallback& progress, const std::stop_token& stop)
        : cluster_(tools.cluster), developer_(tools.developer), order_(std::move(order)), strips_(layout.strips),
          settings_(settings), options_(options), progress_(progress), stop_(stop),
          tally_(tools.renderer, tools.backend, cluster_, settings.accumulation, flame().orbit_length),
          pace_(tools.backend, flame(), cluster_.size()), work_(double(order_.missing()) * double(strips_.size())) {}

    PressReport finish(const RowSink& sink) {
        if (!options_.checkpoint.empty()) {
            save_until_done();
            order_.goal = 0;
        }
        if (!stopped_ && (sink || options_.checkpoint.empty())) sweep(seconds_left(), nullptr, sink);
        if (order_.sampled.quality != flame().quality && order_.quality() > 0.999 * order_.sampled.quality)
            notify("the histogram is full, so the render has ended before its time");
        return report();
    }

private:
    const Flame& flame() const { return order_.manifest.flame; }
    std::size_t parts() const { return strips_.size() * flame().passes; }
    double seconds_left() const { return options_.seconds.value_or(forever) - stopwatch_.seconds(); }
    template <class T> T leaders(T value) const { return cluster_.gather(value).front(); }

    /// Strips that are not finished lack the samples of those that are, so a stop undoes their sweep.
    bool saves_on_stop() const { return !options_.checkpoint.empty() && strips_.size() == 1; }
    bool abandoned() const { return stopped_ && !saves_on_stop(); }

    void notify(const std::string& message) const {
        if (options_.notify) options_.notify(message);
    }

    void save_until_done() {
        bool is_saved = order_.saved && !order_.must_save;
        for (bool last = is_saved && order_.missing() == 0; !last;) {
            const double left = leaders(seconds_left());
            // Where a stop undoes the sweep, sweeps start short and grow, so that it undoes at most half of the work.
            const double interval =
                leaders(std::min(options_.checkpoint_seconds, saves_on_stop() ? forever : 1 + stopwatch_.seconds()));
            std::optional<CheckpointWriter> writer;
            if (cluster_.leads()) writer.emplace(options_.checkpoint);
            sweep(std::min(left, interval), writer ? &*writer : nullptr, {});
            if (abandoned()) break;
            if (writer) commit(*writer);
            is_saved = true;
            last = stopped_ || order_.missing() == 0 || left <= interval;
        }
        if (!stopped_) return;
        notify(is_saved ? fmt::format("{} holds quality {:.4g}; --resume goes on from there",
                                      options_.checkpoint.string(), order_.quality())
                        : "nothing has been saved, since not every strip had been reached");
    }

    void commit(CheckpointWriter& writer) {
        const Stopwatch stopwatch;
        writer.commit(order_.manifest);
        order_.saved = parts() > 1 ? std::make_shared<const Checkpoint>(options_.checkpoint) : nullptr;
        if (order_.saved && order_.saved->manifest().passes != order_.manifest.passes)
            throw Error("another render is also saving to {}", options_.checkpoint.string());
        save_seconds_ += stopwatch.seconds();
    }

    void sweep(double seconds, CheckpointWriter* writer, const RowSink& sink) {
        const std::vector<Coverage> before = order_.manifest.passes;
        u64 goal = order_.goal;
        for (const Strip& strip : strips_) {
            for (int pass = 0; pass < flame().passes; ++pass) {
                if (parts() > 1 || !std::exchange(begun_, true)) tally_.begin(planner(strip, pass), pass, order_.saved);
                Coverage& held = order_.manifest.passes[pass] = before[pass];
                const bool is_first = strip.top == 0 && pass == 0;
                fill(held, goal, is_first ? seconds / double(parts()) : forever);
                if (abandoned()) {
                    order_.manifest.passes = before;
                    return;
                }
                goal = std::min(goal, held.count());
                blaming(flame(), [&] { tally_.collect(); });
                if (writer) save(*writer, strip);
                if (sink) expose(pass);
            }
            if (sink && cluster_.leads()) sink(develop(strip));
            if (strip.top + strip.rows < flame().height && hears_stop(strip)) {
                order_.manifest.passes = before;
                return;
            }
        }
    }

    Tally::Planner planner(const Strip& strip, int pass) const {
        return [this, &strip, pass](const SeededRange& range) {
            Sampling sampling = order_.manifest.sampling;
            sampling.seed = range.seed;
            sampling.pass = pass;
            sampling.range = {range.first, range.end};
            return std::make_shared<const SamplePlan>(order_.sampled, settings_.look, strip.band, sampling);
        };
    }

    /// Runs until there are `goal` samples, the time is up or a rank is stopped, but always for one step.
    void fill(Coverage& held, u64 goal, double seconds) {
        const bool in_steps = seconds < forever || saves_on_stop();
        Stopwatch stopwatch;
        for (bool first = true; !stopped_ && held.count() < goal; first = false) {
            const double left = seconds - stopwatch.seconds();
            const u64 step = in_steps ? leaders(first || left > 0 ? pace_.step(left) : 0) : goal;
            if (step == 0) return;
            const SeededRange range =
                held.first_gap(order_.manifest.sampling.seed, order_.first_sample, std::min(step, goal - held.count()));
            const Stopwatch step_stopwatch;
            blaming(flame(), [&] {
                tally_.run(
                    range, [&](double share) { show(done_ + share * double(range.size())); },
                    saves_on_stop() ? std::stop_token() : stop_);
            });
            held.add(range);
            agree_on_stop();
            pace_.note(range.size(), step_stopwatch.seconds());
            // Allocating and compiling happen once, so they say nothing of the other parts' time.
            if (done_ == 0 && parts() > 1) stopwatch = {};
            done_ += double(range.size());
        }
    }

    /// Between strips, which may have no samples to make.
    bool hears_stop(const Strip& strip) {
        if (work_ > 0)
            show(done_);
        else if (progress_)
            progress_(double(strip.top + strip.rows) / flame().height);
        return agree_on_stop();
    }

    bool agree_on_stop() {
        const std::vector<int> stops = cluster_.gather(int(stop_.stop_requested()));
        return stopped_ = std::ranges::count(stops, 1) > 0;
    }

    void show(double done) const {
        const double by_time = stopwatch_.seconds() / options_.seconds.value_or(forever);
        if (progress_) progress_(std::min(std::max(done / work_, by_time), 1.0));
    }

    void save(CheckpointWriter& writer, const Strip& strip) {
        const Stopwatch stopwatch;
        tally_.save(writer, strip);
        save_seconds_ += stopwatch.seconds();
    }

    void expose(int pass) {
        const u64 samples = order_.manifest.passes[pass].count();
        if (samples == 0)
            throw Error("there is nothing to draw: pass {} of {} has no samples yet", pass + 1, flame().passes);
        if (cluster_.leads()) developer_.expose(tally_.totals(), flame(), settings_.look, pass, samples);
    }

    PictureRows develop(const Strip& strip) {
        Image image = developer_.develop(flame(), settings_.look, settings_.transparent, settings_.depth);
        filter_seconds_ += developer_.seconds();
        return {std::move(image), strip.top - strip.band.above, strip.rows, order_.quality()};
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
    Developer& developer_;
    Order order_;
    const std::vector<Strip>& strips_;
    const RenderSettings& settings_;
    const PressOptions& options_;
    const ProgressCallback& progress_;
    const std::stop_token& stop_;

    Tally tally_;
    Pace pace_;
    Stopwatch stopwatch_;
    double work_, done_ = 0; ///< In samples, counted once for each strip.
    double filter_seconds_ = 0, save_seconds_ = 0;
    bool begun_ = false; ///< A render of one part keeps its histogram from sweep to sweep.
    bool stopped_ = false;
};

/// A little is left for the system and for other programs.
std::size_t usable(std::size_t free_bytes) { return free_bytes - free_bytes / 16; }

} // namespace

PressReport& operator+=(PressReport& sum, const PressReport& more) {
    sum.statistics += more.statistics;
    sum.rank_iterations.resize(more.rank_iterations.size());
    std::ranges::transform(sum.rank_iterations, more.rank_iterations, sum.rank_iterations.begin(), std::plus());
    sum.strips += more.strips;
    sum.filter_seconds += more.filter_seconds;
    sum.reduce_seconds += more.reduce_seconds;
    sum.checkpoint_seconds += more.checkpoint_seconds;
    return sum;
}

Press::Press(Device& device, const Cluster& cluster)
    : device_(device), cluster_(cluster), free_on_device_(usable(device.free_bytes())),
      free_on_host_(usable(cpu::available_memory())) {
    if (device.backend() == Backend::cpu) free_on_device_ /= cluster.node_size();
}

Press::~Press() = default;

void Press::prepare(const Flame& flame, const RenderSettings& settings) {
    if (make_grid(flame, settings.look).cells() < std::size_t(1) << 31)
        device_.prepare(*make_plan(flame, settings), settings.accumulation);
}

PressReport Press::render(const Flame& flame, const RenderSettings& settings, const PressOptions& options,
                          const RowSink& sink, const ProgressCallback& progress, const std::stop_token& stop) {
    PressOptions own = options;
    if (!cluster_.leads()) own.notify = {};
    Order order = make_order(flame, settings, own, device_, cluster_);

    // The ranks add up the same strips, so the one with the least memory decides them.
    const std::size_t cap = options.memory > 0 ? options.memory : ~std::size_t(0);
    Room room{device_.backend(), std::min(free_on_device_, cap), std::min(free_on_host_, cap)};
    for (const Room& other : cluster_.gather(room))
        room = {std::min(room.backend, other.backend), std::min(room.device, other.device),
                std::min(room.host, other.host)};
    const StripLayout layout = lay_out_strips(flame, settings, order.manifest.format.channels, room);
    if (own.notify && order.saved && options.iterates)
        own.notify(order.missing() > 0
                       ? fmt::format("going on from quality {:.4g} in {}", order.quality(), order.saved->name())
                       : fmt::format("{} already holds quality {:.4g}", order.saved->name(), order.quality()));
    if (own.notify && layout.strips.size() > 1)
        own.notify(fmt::format("rendering in {} strips, to fit in {} MiB", layout.strips.size(), room.device >> 20));

    // Buffers only grow, so those of earlier pictures count too.
    held_bytes_ += layout.device_bytes;
    if (!renderer_ || held_bytes_ > room.device / 2) {
        renderer_ = device_.make_renderer();
        developer_ = device_.make_developer();
        held_bytes_ = layout.device_bytes;
    }
    if (sink && cluster_.leads())
        blaming(flame, [&] { developer_->reserve(flame, settings.look, layout.tallest(), settings.depth); });
    RenderSettings fitted = settings;
    // Otherwise a GPU sizes its queue by what is free.
    if (options.memory > 0 || layout.strips.size() > 1 || room.backend == Backend::cpu)
        fitted.accumulation.working_bytes = std::min(settings.accumulation.working_bytes, layout.working_bytes);
    const Tools tools{device_.backend(), cluster_, *renderer_, *developer_};
    return Run(tools, std::move(order), layout, fitted, own, progress, stop).finish(sink);
}

} // namespace kiln
