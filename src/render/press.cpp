#include "render/press.hpp"

#include "render/checkpoint/lock.hpp"
#include "render/sweeps.hpp"
#include "sampling/blank.hpp"
#include "util/platform/memory_limits.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// Gives the cause of a picture in which nothing was plotted, unless make_job() has foreseen it.
void warn_of_blank(const Flame& flame, const RenderSettings& settings, const PressOptions& options) {
    const auto plan = probe_plan(flame, settings);
    if (options.notify && !foresee_blank(flame, *plan))
        options.notify("warning: " + explain_blank(flame, *plan).text());
}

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
      free_on_host_(usable(plannable_memory())) {
    if (device.backend() == Backend::cpu) free_on_device_ /= cluster.node_size();
}

Press::~Press() = default;

void Press::prepare(const Flame& flame, const RenderSettings& settings) {
    if (make_grid(flame, settings.look).cells() < std::size_t(1) << 31)
        device_.prepare(make_plan(flame, settings), settings.accumulation);
}

PressReport Press::render(const Flame& flame, const RenderSettings& settings, const PressOptions& options,
                          const RowSink& sink, const ProgressCallback& progress, const std::stop_token& stop) {
    PressOptions own = options;
    if (!cluster_.leads()) own.notify = {};
    std::optional<CheckpointLock> lock;
    if (!options.checkpoint.empty() && cluster_.leads()) lock.emplace(options.checkpoint);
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
    if (!builder_ || held_bytes_ > room.device / 2) {
        builder_ = device_.make_histogram_builder();
        post_processor_ = device_.make_post_processor();
        held_bytes_ = layout.device_bytes;
    }
    if (sink && cluster_.leads())
        with_flame_location(flame, [&] {
            post_processor_->reserve(post_process_settings(flame, settings.look).filter, layout.tallest(),
                                     settings.depth);
        });
    RenderSettings fitted = settings;
    // Otherwise a GPU sizes its queue by what is free.
    if (options.memory > 0 || layout.strips.size() > 1 || room.backend == Backend::cpu)
        fitted.accumulation.working_bytes = std::min(settings.accumulation.working_bytes, layout.working_bytes);
    const bool starts_empty = !order.saved;
    PressReport report = run_sweeps({device_, cluster_, *builder_, *post_processor_}, std::move(order), layout.strips,
                                    fitted, own, sink, progress, stop);
    if (starts_empty && !report.stopped && report.statistics.iterations > 0 && report.statistics.deposits == 0)
        warn_of_blank(flame, settings, own);
    return report;
}

} // namespace kiln
