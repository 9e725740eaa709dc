#include "render/renderer.hpp"

#include "render/checkpoint/lock.hpp"
#include "render/devices.hpp"
#include "render/movie.hpp"
#include "render/recipe.hpp"
#include "render/sweeps.hpp"
#include "sampling/blank.hpp"
#include "util/platform/memory_limits.hpp"

#include <algorithm>
#include <mutex>

namespace kiln {
namespace {

/// The memory that is free now, less a little for the system and for other programs.
MemoryBudget free_memory(const Device& device, const Ranks& ranks) {
    const auto usable = [](std::size_t bytes) { return bytes - bytes / 16; };
    const int sharers = device.traits().has_own_memory ? 1 : ranks.node_size();
    return {usable(device.free_bytes()) / sharers, usable(plannable_memory())};
}

/// The control with every function set. Only the leading rank hears anything.
RenderControl control_for_rank(const RenderControl& control, const Ranks& ranks) {
    const auto or_nothing = [&](const auto& function) {
        return function && ranks.leads() ? function : [](const auto&) {};
    };
    return {or_nothing(control.progress), control.stop, or_nothing(control.warn), or_nothing(control.notify)};
}

void announce(const ResumeState& state, const StripLayout& layout, const MemoryBudget& budget,
              const RenderControl& control) {
    if (state.saved && state.job.options.adds_samples)
        control.notify(state.missing() > 0
                           ? fmt::format("going on from quality {:.4g} in {}", state.quality(), state.saved->name())
                           : fmt::format("{} already holds quality {:.4g}", state.saved->name(), state.quality()));
    if (layout.strips.size() > 1)
        control.notify(
            fmt::format("rendering in {} strips, to fit in {} MiB", layout.strips.size(), budget.device >> 20));
}

} // namespace

struct Renderer::State {
    /// Declared before the device, whose threads may add warnings until it is destroyed.
    std::mutex mutex;
    std::vector<std::string> device_warnings; ///< These go to the next picture that is finished.
    OpenedDevice opened;                      ///< Empty if the device is the caller's.
    Device& device;
    Ranks ranks;
    MemoryBudget free = free_memory(device, ranks); ///< Measured before this renderer took any.
    std::optional<ProgressiveRender> render;
    std::pair<Grid, std::size_t> last_shape; ///< The last picture's grid, and the bytes that it needed.
    std::size_t held_bytes = 0;              ///< The most that `render` may be holding.
    bool has_histogram = false;

    explicit State(OpenedDevice own) : opened(std::move(own)), device(*opened.device) {}
    State(Device& borrowed, const Ranks& all) : device(borrowed), ranks(all) {}

    /// Buffers only grow, so they are given back when pictures of different shapes may have left too much in them.
    ProgressiveRender& render_for(const Grid& grid, std::size_t bytes, const MemoryBudget& budget) {
        const bool is_new_shape = std::exchange(last_shape, {grid, bytes}) != std::pair(grid, bytes);
        if (render && (!is_new_shape || (held_bytes += bytes) <= budget.device / 2)) return *render;
        held_bytes = bytes;
        return render.emplace(device);
    }
};

Renderer::Renderer(const DeviceOptions& options) : state_(std::make_unique<State>(open_device(options))) {
    device().on_warning([state = state_.get()](const Warning& warning) {
        const std::scoped_lock lock(state->mutex);
        state->device_warnings.push_back(warning.text());
    });
}

Renderer::Renderer(Device& device) : Renderer(device, Ranks()) {}
Renderer::Renderer(Device& device, const Ranks& ranks) : state_(std::make_unique<State>(device, ranks)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Device& Renderer::device() const { return state_->device; }
const Ranks& Renderer::ranks() const { return state_->ranks; }
Backend Renderer::backend() const { return device().backend(); }
std::string Renderer::device_name() const { return device().name(); }
std::string Renderer::notice() const { return state_->opened.notice; }

RenderReport Renderer::render_strips(const RenderJob& job, const StripSink& sink, const RenderControl& given) {
    state_->has_histogram = false;
    const RenderOptions& options = job.options;
    if (job.motion && (options.seconds > 0 || !options.checkpoint.empty() || !options.resume.empty() ||
                       options.shard.count > 1 || ranks().size() > 1))
        throw make_error(
            "a frame with motion blur is sampled in one go: it cannot have a time limit, a checkpoint or shards");
    const RenderControl control = control_for_rank(given, ranks());
    std::optional<CheckpointLock> lock;
    if (!options.checkpoint.empty() && ranks().leads()) lock.emplace(options.checkpoint);
    ResumeState state(job, device(), ranks(), control);

    const std::size_t cap = options.memory > 0 ? options.memory : ~std::size_t(0);
    const MemoryBudget budget{std::min(state_->free.device, cap), std::min(state_->free.host, cap)};
    const StripLayout layout = lay_out_strips(job, device(), ranks(), budget);
    announce(state, layout, budget, control);
    // Left alone, a GPU sizes its queue by the memory that is free.
    if (options.memory > 0 || layout.strips.size() > 1 || !device().traits().has_own_memory)
        state.job.working_bytes = layout.working_bytes;
    ProgressiveRender& render = state_->render_for(job.grid(), layout.device_bytes, budget);
    if (sink && ranks().leads())
        with_flame_location(job.flame, [&] {
            render.post_processor().reserve(job.post_process.filter, layout.tallest, options.depth);
        });

    const bool starts_empty = !state.saved;
    RenderReport report = run_sweeps(render, ranks(), std::move(state), layout.strips, sink, control);
    const Statistics& made = report.totals.statistics;
    if (job.explains_blank && starts_empty && !report.stopped && made.iterations > 0 && made.deposits == 0)
        control.warn(explain_blank(job.flame, *job.plan));
    state_->has_histogram = !report.stopped && layout.strips.size() == 1;
    return report;
}

std::optional<Picture> Renderer::render(const RenderJob& job, const ProgressCallback& progress,
                                        const std::stop_token& stop) {
    return render_picture(job, {.flame = job.flame, .options = job.options}, progress, stop);
}

std::optional<Picture> Renderer::render(const Flame& flame, const RenderOptions& options,
                                        const ProgressCallback& progress, const std::stop_token& stop) {
    state_->has_histogram = false;
    const std::optional<RenderOptions> recipe = recipe_of(flame);
    return render(make_job(flame, recipe ? with_recipe(options, *recipe) : options), progress, stop);
}

std::optional<Picture> Renderer::render(const Movie& movie, std::int64_t frame, const ProgressCallback& progress,
                                        const std::stop_token& stop) {
    state_->has_histogram = false;
    return render_picture(movie.job(frame), {.flame = movie.flame(frame), .options = movie.options_of(frame)}, progress,
                          stop);
}

std::optional<Picture> Renderer::render_picture(const RenderJob& job, Picture::Data picture,
                                                const ProgressCallback& progress, const std::stop_token& stop) {
    const auto warn = [&](const Warning& warning) { picture.warnings.push_back(warning.text()); };
    std::ranges::for_each(job.warnings, warn);
    const auto append = [&, &whole = picture.image](PictureStrip strip) {
        picture.flame.sampling.quality = strip.quality;
        if (whole.height == 0) {
            whole = std::move(strip.image);
            whole.rgba.reserve(whole.row_bytes() * job.grid().height);
        } else {
            whole.height += strip.image.height;
            whole.rgba.insert(whole.rgba.end(), strip.image.rgba.begin(), strip.image.rgba.end());
        }
    };
    const RenderReport report = render_strips(job, append, {progress, stop, warn});
    if (report.stopped) return std::nullopt;
    picture.statistics = report.totals.statistics;
    const std::scoped_lock lock(state_->mutex);
    std::ranges::move(std::exchange(state_->device_warnings, {}), std::back_inserter(picture.warnings));
    return Picture(std::move(picture));
}

Histogram Renderer::histogram() const {
    if (!state_->has_histogram || !state_->render)
        throw make_error("there is no histogram until a render has finished in one strip");
    return state_->render->histogram();
}

} // namespace kiln
