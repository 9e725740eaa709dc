#include "render/renderer.hpp"

#include "flame/validate.hpp"
#include "render/batch.hpp"
#include "render/checkpoint/lock.hpp"
#include "render/movie.hpp"
#include "render/recipe.hpp"
#include "render/shared_device.hpp"
#include "render/sweeps.hpp"
#include "sampling/blank.hpp"
#include "util/platform/memory_limits.hpp"

#include <algorithm>
#include <map>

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

RenderOptions options_for(const Flame& flame, const RenderOptions& options) {
    const std::optional<RenderOptions> recipe = recipe_of(flame);
    return recipe ? with_recipe(options, *recipe) : options;
}

/// Gathers a job's strips and warnings into a Picture.
class PictureParts {
public:
    PictureParts(const RenderJob& job, Flame flame, const RenderOptions& options, std::shared_ptr<SharedDevice> device)
        : height_(job.grid().height), device_(std::move(device)) {
        data_->flame = std::move(flame);
        data_->options = options;
        if (job.allocate_pixels) data_->gpu = device_;
        for (const Warning& warning : job.warnings) warn(warning);
    }

    void warn(const Warning& warning) const { data_->warnings.push_back(warning.text()); }

    void append(PictureStrip strip) const {
        Image& whole = data_->image;
        data_->flame.sampling.quality = strip.quality;
        if (whole.height > 0) {
            whole.height += strip.image.height;
            whole.rgba.insert(whole.rgba.end(), strip.image.rgba.begin(), strip.image.rgba.end());
            return;
        }
        whole = std::move(strip.image);
        if (strip.on_device)
            data_->on_gpu.emplace(device_, std::move(strip.on_device), whole.row_bytes() * height_);
        else
            whole.rgba.reserve(whole.row_bytes() * height_);
    }

    Picture finish(const RenderReport& report) const {
        data_->statistics = report.totals.statistics;
        std::ranges::move(device_->take_warnings(), std::back_inserter(data_->warnings));
        return Picture(data_);
    }

private:
    int height_;
    std::shared_ptr<SharedDevice> device_;
    std::shared_ptr<Picture::Data> data_ = std::make_shared<Picture::Data>();
};

} // namespace

struct Renderer::State {
    std::shared_ptr<SharedDevice> shared;
    Ranks ranks;
    int threads = 0;
    Device& device = shared->device();
    MemoryBudget free = free_memory(device, ranks); ///< Measured before this renderer took any.
    std::optional<ProgressiveRender> render;
    std::pair<Grid, std::size_t> last_shape; ///< The last picture's grid, and the bytes that it needed.
    std::size_t held_bytes = 0;              ///< The most that `render` may be holding.
    bool has_histogram = false;

    explicit State(const DeviceOptions& options)
        : shared(std::make_shared<SharedDevice>(options)), threads(options.threads) {}
    State(Device& borrowed, const Ranks& all) : shared(std::make_shared<SharedDevice>(borrowed)), ranks(all) {}

    /// Lets the job's picture stay on the GPU if it asks to, as long as such results leave room to render.
    RenderJob placed(RenderJob job) const {
        if (!job.options.on_device || !shared->gpu()) return job;
        job.allocate_pixels = [owner = shared, allowed = free.device / 16](std::size_t bytes) {
            return owner->kept_bytes() + bytes <= allowed ? owner->allocate(bytes, "the picture") : nullptr;
        };
        return job;
    }

    const ProgressiveRender& last_render() const {
        if (!has_histogram || !render)
            throw make_error("there is no histogram until a render has finished in one strip");
        return *render;
    }

    /// Buffers only grow, so they are given back when pictures of different shapes may have left too much in them.
    ProgressiveRender& render_for(const Grid& grid, std::size_t bytes, const MemoryBudget& budget) {
        const bool is_new_shape = std::exchange(last_shape, {grid, bytes}) != std::pair(grid, bytes);
        if (render && (!is_new_shape || (held_bytes += bytes) <= budget.device / 2)) return *render;
        held_bytes = bytes;
        return render.emplace(device);
    }
};

Renderer::Renderer(const DeviceOptions& options) : state_(std::make_unique<State>(options)) {}
Renderer::Renderer(Device& device) : Renderer(device, Ranks()) {}
Renderer::Renderer(Device& device, const Ranks& ranks) : state_(std::make_unique<State>(device, ranks)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Device& Renderer::device() const { return state_->device; }
const Ranks& Renderer::ranks() const { return state_->ranks; }
Backend Renderer::backend() const { return device().backend(); }
std::string Renderer::device_name() const { return device().name(); }
std::string Renderer::notice() const { return state_->shared->notice(); }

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
    const std::size_t unkept = state_->free.device - std::min(state_->free.device, state_->shared->kept_bytes());
    const MemoryBudget budget{std::min(unkept, cap), std::min(state_->free.host, cap)};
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
    return render_picture(state_->placed(job), job.flame, job.options, progress, stop);
}

std::optional<Picture> Renderer::render(const Flame& flame, const RenderOptions& options,
                                        const ProgressCallback& progress, const std::stop_token& stop) {
    state_->has_histogram = false;
    return render(make_job(flame, options_for(flame, options)), progress, stop);
}

std::optional<Picture> Renderer::render(const Movie& movie, std::int64_t frame, const ProgressCallback& progress,
                                        const std::stop_token& stop) {
    state_->has_histogram = false;
    return render_picture(state_->placed(movie.job(frame)), movie.flame(frame), movie.options_of(frame), progress,
                          stop);
}

std::optional<Picture> Renderer::render_picture(const RenderJob& job, Flame flame, const RenderOptions& options,
                                                const ProgressCallback& progress, const std::stop_token& stop) {
    const PictureParts parts(job, std::move(flame), options, state_->shared);
    const RenderReport report = render_strips(job, std::bind_front(&PictureParts::append, &parts),
                                              {progress, stop, std::bind_front(&PictureParts::warn, &parts)});
    return report.stopped ? std::nullopt : std::optional(parts.finish(report));
}

std::vector<std::optional<Picture>> Renderer::render_many(std::span<const Flame> flames, const RenderOptions& options,
                                                          const ProgressCallback& progress, const std::stop_token& stop,
                                                          const FailureCallback& failed) {
    if (!options.checkpoint.empty() || !options.resume.empty())
        throw make_error("a checkpoint holds one flame, so it does not go with many");
    // The faults that are quick to find are thrown before any work that they would waste.
    if (!failed)
        for (const Flame& flame : flames) validate(with_options(flame, options_for(flame, options)));

    std::vector<std::optional<Picture>> pictures(flames.size());
    std::map<std::size_t, PictureParts> unfinished;
    Batch batch{.count = flames.size(), .failed = failed, .threads = state_->threads};
    batch.job = [&](std::size_t index) {
        return state_->placed(make_job(flames[index], options_for(flames[index], options)));
    };
    batch.open = [&](std::size_t index, const RenderJob& job) {
        const auto made = unfinished.try_emplace(index, job, job.flame, job.options, state_->shared).first;
        return std::bind_front(&PictureParts::append, made->second);
    };
    batch.done = [&](std::size_t index, const RenderReport& report) {
        if (!report.stopped) pictures[index] = unfinished.at(index).finish(report);
        unfinished.erase(index);
    };
    // A warning is of the picture that was opened last.
    const auto warn = [&](const Warning& warning) { unfinished.rbegin()->second.warn(warning); };
    render_batch(*this, batch, {progress, stop, warn});
    state_->has_histogram = false;
    return pictures;
}

Histogram Renderer::histogram() const { return state_->last_render().histogram(); }

DeviceHistogram Renderer::device_histogram() const {
    const auto [format, totals] = state_->last_render().builder().totals();
    return {format, state_->shared->copy_of(totals, format.total_count() * sizeof(u64), "the histogram's copy")};
}

} // namespace kiln
