// Density estimation gathers, so that sums have a fixed order. A warp owns a patch of cells, one to a lane, and visits
// only the patches, and in them only the cells, whose blurs reach it. Dense regions have narrow blurs and sparse ones
// few cells with light, so the work follows the picture and not the widest blur.

#include "backends/cuda/post_processor.hpp"

#include "backends/cuda/kernels.hpp"
#include "backends/cuda/resources.hpp"
#include "postprocess/filter_plan.hpp"
#include "postprocess/loss_map.hpp"
#include "postprocess/tone.hpp"

#include <algorithm>

namespace kiln::cuda {
namespace {

constexpr int patch_width = 8, patch_height = 4, lanes = patch_width * patch_height;
constexpr int block_threads = 128;
constexpr u32 all_lanes = ~0U;

/// Which blur each cell has, and how far the widest in each patch of the grid reaches.
struct BlurMap {
    CellReader reader;
    const Blur* blurs;
    u16* of_cell; ///< Patch by patch, and in each by lane.
    short* reach_of_patch;
    int patches_across;
    u32 patch_count;
};

__device__ u64 thread_index() { return u64(blockIdx.x) * block_threads + threadIdx.x; }

__global__ void __launch_bounds__(block_threads) choose_blurs(const BlurMap map) {
    const auto patch = u32(thread_index() / lanes);
    if (patch >= map.patch_count) return;
    const int lane = int(threadIdx.x % lanes);
    const int blur = map.reader.blur_at(int(patch % map.patches_across) * patch_width + lane % patch_width,
                                        int(patch / map.patches_across) * patch_height + lane / patch_width);
    map.of_cell[thread_index()] = u16(blur);
    int reach = map.blurs[blur].reach;
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        reach = ::max(reach, __shfl_xor_sync(all_lanes, reach, distance));
    if (lane == 0) map.reach_of_patch[patch] = short(reach);
}

struct EstimateArguments {
    u64 first_thread;
    BlurMap map;
    int reach;
    Region cells;
    Light* lights; ///< One for each of `cells`, row by row.
};

/// A cell whose blur reaches the warp's patch; its position is measured from that patch's corner.
struct LitCell {
    Light light;
    float x, y, falloff, width_squared;
};

/// How far a run of cells is from the run that starts at 0.
__device__ int gap(int first, int length, int own_length) {
    return ::max(::max(first - own_length, -first - length) + 1, 0);
}

/// Adds to a lane's sum what patch (across, down) of the grid gives to the warp's patch at (left, top).
__device__ void gather(const BlurMap& map, int across, int down, int left, int top, LitCell* sources, Light& sum) {
    const int lane = int(threadIdx.x % lanes), x = lane % patch_width, y = lane / patch_width;
    const int column = across * patch_width + x, row = down * patch_height + y;
    const Blur blur = map.blurs[map.of_cell[(u64(down) * map.patches_across + across) * lanes + lane]];
    const bool reaches = ::max(gap(column - left, 1, patch_width), gap(row - top, 1, patch_height)) <= blur.reach;
    const u32 reaching = __ballot_sync(all_lanes, reaches);
    if (reaches)
        sources[__popc(reaching & ((1U << lane) - 1))] = {blur.peak * map.reader.light_at(column, row),
                                                          float(column - left), float(row - top), blur.falloff,
                                                          blur.width_squared};
    __syncwarp();
    for (int index = 0, count = __popc(reaching); index < count; ++index) {
        const LitCell source = sources[index];
        const float dx = source.x - float(x), dy = source.y - float(y);
        const float gaussian = exp2f(source.falloff * (dx * dx + dy * dy));
        const float weight = covers(source.width_squared, dx * dx, dy * dy) ? gaussian : 0;
        sum = {fmaf(weight, source.light.red, sum.red), fmaf(weight, source.light.green, sum.green),
               fmaf(weight, source.light.blue, sum.blue), fmaf(weight, source.light.density, sum.density)};
    }
    __syncwarp();
}

__global__ void __launch_bounds__(block_threads) estimate(const EstimateArguments arguments) {
    __shared__ LitCell sources[block_threads];
    const Region& cells = arguments.cells;
    const auto patch = u32((arguments.first_thread + thread_index()) / lanes);
    const auto patches_across = u32(divide_up(cells.width(), patch_width));
    const int lane = int(threadIdx.x % lanes);
    const int left = cells.left + int(patch % patches_across) * patch_width;
    const int top = cells.top + int(patch / patches_across) * patch_height;
    if (top >= cells.bottom) return;

    const Grid& grid = arguments.map.reader.histogram.format.grid;
    const Region near{::max(left - arguments.reach, 0) / patch_width, ::max(top - arguments.reach, 0) / patch_height,
                      divide_up(::min(left + patch_width + arguments.reach, grid.columns()), patch_width),
                      divide_up(::min(top + patch_height + arguments.reach, grid.rows()), patch_height)};
    Light sum{};
    for (int first = 0; first < int(near.area()); first += lanes) {
        const int across = near.left + (first + lane) % near.width(), down = near.top + (first + lane) / near.width();
        const int distance = ::max(gap(across * patch_width - left, patch_width, patch_width),
                                   gap(down * patch_height - top, patch_height, patch_height));
        const bool reaches = down < near.bottom &&
                             distance <= arguments.map.reach_of_patch[down * arguments.map.patches_across + across];
        for (u32 waiting = __ballot_sync(all_lanes, reaches); waiting != 0; waiting &= waiting - 1) {
            const int next = __ffs(int(waiting)) - 1;
            gather(arguments.map, __shfl_sync(all_lanes, across, next), __shfl_sync(all_lanes, down, next), left, top,
                   sources + (threadIdx.x - lane), sum);
        }
    }
    const int column = left + lane % patch_width, row = top + lane / patch_width;
    if (column < cells.right && row < cells.bottom)
        arguments.lights[u64(row - cells.top) * cells.width() + (column - cells.left)] = sum;
}

/// One direction of the filter. Strides are in the input, and the output has no gaps.
struct FilterArguments {
    u64 first_thread;
    const Light* in;
    Light* out;
    u32 width, count;
    u32 column_stride, row_stride, tap_stride;
    const float* weights;
    int taps;
    bool adds;
};

__global__ void __launch_bounds__(block_threads) filter_along(const FilterArguments arguments) {
    if (arguments.first_thread + thread_index() >= arguments.count) return;
    const auto at = u32(arguments.first_thread + thread_index());
    const Light* first = arguments.in + u64(at / arguments.width) * arguments.row_stride +
                         at % arguments.width * arguments.column_stride;
    const Light light = weighted_sum(first, arguments.tap_stride, arguments.weights, arguments.taps);
    arguments.out[at] = arguments.adds ? arguments.out[at] + light : light;
}

struct RadialArguments {
    u64 first_thread;
    RadialFilter filter;
    Region cells, pixels;
    Light* lights; ///< One for each of `cells`, row by row.
    Light* picture;
};

__global__ void __launch_bounds__(block_threads) take_log_density(const RadialArguments arguments) {
    const Region& cells = arguments.cells;
    const u64 at = thread_index();
    if (at >= cells.area()) return;
    arguments.lights[at] =
        arguments.filter.light_at(cells.left + int(at % cells.width()), cells.top + int(at / cells.width()));
}

/// The pixels are whole rows of the picture.
__global__ void __launch_bounds__(block_threads) filter_radially(const RadialArguments arguments) {
    const Region& pixels = arguments.pixels;
    const u64 at = arguments.first_thread + thread_index();
    if (at >= pixels.area()) return;
    arguments.picture[u64(pixels.top) * pixels.width() + at] = arguments.filter.pixel_at(
        int(at % pixels.width()), pixels.top + int(at / pixels.width()), arguments.lights, arguments.cells);
}

struct ToneArguments {
    ToneMapper tone;
    const Light* picture;
    void* pixels;
    u32 width, count;
    Depth depth;
};

__global__ void __launch_bounds__(block_threads) map_tone(const ToneArguments arguments) {
    const auto at = u32(thread_index());
    if (at >= arguments.count) return;
    const int x = int(at % arguments.width), y = int(at / arguments.width);
    if (arguments.depth == Depth::eight)
        static_cast<u32*>(arguments.pixels)[at] = arguments.tone(arguments.picture[at], x, y);
    else
        static_cast<u64*>(arguments.pixels)[at] =
            arguments.tone.deep(arguments.picture[at], x, y, arguments.depth == Depth::half);
}

__global__ void map_loss(const LossMap map) {
    if (const u32 pixel = blockIdx.x * blockDim.x + threadIdx.x; pixel < map.size()) map(pixel);
}

u64 patches_in(int columns, int rows) { return u64(divide_up(columns, patch_width)) * divide_up(rows, patch_height); }

class GpuPostProcessor final : public PostProcessor {
public:
    explicit GpuPostProcessor(std::size_t chunk_cells) : chunk_cells_(chunk_cells) {}

    void reserve(const FilterSettings& settings, const Grid& grid, Depth depth) override {
        make_room(FilterPlan(settings, grid));
        pixels_.reserve(pixel_bytes(depth) * grid.width * grid.height, "the picture");
    }

    void filter(const HistogramView& histogram, const FilterSettings& settings, int pass, u64 iterations,
                const std::stop_token& /*stop*/) override {
        const FilterPlan plan(settings, histogram.format.grid);
        const Grid& grid = plan.grid;
        if (pass > 0 && grid != grid_) throw make_error("the passes of one picture differ in size");
        make_room(plan);
        if (pass == 0) seconds_ = 0;
        if (plan.radial)
            run_radial_filter(plan, plan.radial->filter(settings, histogram, iterations));
        else
            run_separable_filter(plan, plan.reader(histogram, pass, iterations), pass > 0);
        grid_ = grid;
    }

    Image tone_map(const ToneSettings& settings, bool transparent, Depth depth) override {
        Image image = blank_image(grid_.width, grid_.height, depth);
        if (image.rgba.empty()) return image;
        tone_into(pixels_.reserve(image.rgba.size(), "the picture"), TonePlan(settings, grid_, transparent), depth);
        check(cudaMemcpyAsync(image.rgba.data(), pixels_.data(), image.rgba.size(), cudaMemcpyDeviceToHost,
                              stream_.get()),
              "copying the picture");
        check(cudaStreamSynchronize(stream_.get()), "copying the picture");
        return image;
    }

    void tone_map_into(u8* rgba, const ToneSettings& settings, bool transparent, Depth depth) override {
        if (pixel_count() > 0) tone_into(rgba, TonePlan(settings, grid_, transparent), depth);
    }

    double seconds() const override { return seconds_; }

private:
    std::size_t pixel_count() const { return std::size_t(grid_.width) * grid_.height; }

    void tone_into(u8* pixels, const TonePlan& plan, Depth depth) {
        ToneArguments arguments{plan.tone, picture_.data(), pixels, u32(grid_.width), u32(pixel_count()), depth};
        if (arguments.tone.curves) arguments.tone.curves = curves_.upload(plan.curves, stream_.get(), "the curves");
        timed([&] { run(map_tone, arguments.count, arguments); });
    }

    /// The rows of pixels that are filtered at a time. Neighbouring chunks both estimate the rows that the filter
    /// shares, so a chunk is at least that tall.
    int chunk_rows(const FilterPlan& plan) const {
        const std::size_t cell_rows = std::max(chunk_cells_ / plan.grid.columns(), std::size_t(plan.width()));
        return int(std::clamp<std::size_t>(cell_rows / plan.grid.supersample, 1, plan.grid.height));
    }

    void make_room(const FilterPlan& plan) {
        const Grid& grid = plan.grid;
        if (grid != grid_) grid_ = {};
        const u64 patches = patches_in(grid.columns(), grid.rows());
        const int rows = chunk_rows(plan);
        const Region chunk = plan.cells_under({0, 0, grid.width, rows});
        picture_.reserve(std::size_t(grid.width) * grid.height, "the picture");
        blur_of_cell_.reserve(patches * lanes, "density estimation");
        reach_of_patch_.reserve(patches, "density estimation");
        chunk_.reserve(chunk.area() + std::size_t(chunk.width()) * rows, "the filter");
    }

    /// Calls `filter` with each chunk of the picture's pixels.
    template <class Body> void for_each_chunk(const FilterPlan& plan, const Body& filter) const {
        const int rows = chunk_rows(plan), height = plan.grid.height;
        for (int top = 0; top < height; top += rows)
            filter(Region{0, top, plan.grid.width, std::min(top + rows, height)});
    }

    void run_radial_filter(const FilterPlan& plan, RadialFilter filter) {
        filter.weights = radial_weights_.upload(plan.radial->kernels.weights, stream_.get(), "the filter");
        if (filter.mixer.curves)
            filter.mixer.curves = mixer_curves_.upload(plan.radial->mixer_curves, stream_.get(), "the mixer");
        timed([&] {
            for_each_chunk(plan, [&](const Region& pixels) {
                const RadialArguments arguments{0,      filter,        plan.cells_under(pixels),
                                                pixels, chunk_.data(), picture_.data()};
                run(take_log_density, arguments.cells.area(), arguments);
                run_in_parts(filter_radially, pixels.area(), u64(plan.width()) * plan.width(), arguments);
            });
        });
    }

    void run_separable_filter(const FilterPlan& plan, const CellReader& reader, bool adds) {
        const Grid& grid = plan.grid;
        BlurMap map{.reader = reader,
                    .blurs = blurs_.upload(plan.estimator.blurs, stream_.get(), "the estimator"),
                    .of_cell = blur_of_cell_.data(),
                    .reach_of_patch = reach_of_patch_.data(),
                    .patches_across = divide_up(grid.columns(), patch_width),
                    .patch_count = u32(patches_in(grid.columns(), grid.rows()))};
        map.reader.thresholds = thresholds_.upload(plan.estimator.thresholds, stream_.get(), "the estimator");
        weights_.upload(plan.filter, stream_.get(), "the filter");
        timed([&] {
            run(choose_blurs, u64(map.patch_count) * lanes, map);
            for_each_chunk(plan, [&](const Region& pixels) { filter_chunk(plan, map, pixels, adds); });
        });
    }

    void filter_chunk(const FilterPlan& plan, const BlurMap& map, const Region& pixels, bool adds) {
        const Region cells = plan.cells_under(pixels);
        Light *estimated = chunk_.data(), *lines = estimated + cells.area();
        const int reach = plan.estimator.reach();
        run_in_parts(estimate, patches_in(cells.width(), cells.height()) * lanes,
                     u64(2 * reach + patch_width) * (2 * reach + patch_height),
                     EstimateArguments{0, map, reach, cells, estimated});

        const auto columns = u32(cells.width()), side = u32(plan.grid.supersample);
        const FilterArguments down{.in = estimated,
                                   .out = lines,
                                   .width = columns,
                                   .count = columns * u32(pixels.height()),
                                   .column_stride = 1,
                                   .row_stride = side * columns,
                                   .tap_stride = columns,
                                   .weights = weights_.data(),
                                   .taps = int(plan.filter.size()),
                                   .adds = false};
        run_in_parts(filter_along, down.count, down.taps, down);
        const FilterArguments across{.in = lines,
                                     .out = picture_.data() + std::size_t(pixels.top) * pixels.width(),
                                     .width = u32(pixels.width()),
                                     .count = u32(pixels.area()),
                                     .column_stride = side,
                                     .row_stride = columns,
                                     .tap_stride = 1,
                                     .weights = down.weights,
                                     .taps = down.taps,
                                     .adds = adds};
        run_in_parts(filter_along, across.count, across.taps, across);
    }

    template <class Arguments> void run(void (*kernel)(Arguments), u64 threads, const Arguments& arguments) {
        launch(kernel, {dim3(u32(divide_up(threads, u64(block_threads)))), dim3(block_threads)}, stream_.get(),
               arguments);
    }

    /// Splits work that grows with a radius, so that no launch nears a desktop's watchdog. Dark regions cost nothing,
    /// so a launch's time says nothing of the next one's, and the parts are sized for the worst case.
    template <class Arguments>
    void run_in_parts(void (*kernel)(Arguments), u64 threads, u64 max_reads_per_thread, Arguments arguments) {
        // A multiprocessor makes this many reads in about a tenth of a second.
        constexpr u64 reads_per_processor = u64(1) << 29;
        const u64 blocks = std::max(reads_per_processor / max_reads_per_thread / block_threads, u64(1)) * processors_;
        for (; arguments.first_thread < threads; arguments.first_thread += blocks * block_threads)
            run(kernel, std::min(blocks * block_threads, threads - arguments.first_thread), arguments);
    }

    /// Returns when the GPU has done the work.
    template <class Work> void timed(const Work& work) {
        constexpr std::string_view doing = "filtering the picture";
        check(cudaEventRecord(started_.get(), stream_.get()), doing);
        work();
        check(cudaEventRecord(finished_.get(), stream_.get()), doing);
        check(cudaEventSynchronize(finished_.get()), doing);
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, started_.get(), finished_.get()), doing);
        seconds_ += milliseconds / 1000.0;
    }

    std::size_t chunk_cells_;
    u32 processors_ = u32(gpu_attribute(cudaDevAttrMultiProcessorCount, enter_gpu()));
    OwnedStream stream_ = make_stream();
    OwnedEvent started_ = make_event(), finished_ = make_event();
    Grid grid_; ///< Of the picture that has been filtered.
    DeviceBuffer<Blur> blurs_;
    DeviceBuffer<double> thresholds_;
    DeviceBuffer<float> weights_, curves_, mixer_curves_;
    DeviceBuffer<u16> blur_of_cell_;
    DeviceBuffer<short> reach_of_patch_;
    DeviceBuffer<Light> radial_weights_, chunk_, picture_;
    DeviceBuffer<u8> pixels_;
    double seconds_ = 0;
};

} // namespace

const void* loss_map_kernel() { return reinterpret_cast<const void*>(map_loss); }

std::size_t post_processing_bytes(const Grid& strip, Depth depth) {
    // A chunk's cells are held once estimated and once half filtered, with a few rows beyond its own.
    const std::size_t chunk_cells = std::min(strip.cells(), default_chunk_cells + default_chunk_cells / 16);
    return filtering_bytes(strip) + 2 * chunk_cells * sizeof(Light) +
           std::size_t(strip.width) * strip.height * pixel_bytes(depth);
}

std::unique_ptr<PostProcessor> make_post_processor(std::size_t chunk_cells) {
    return std::make_unique<GpuPostProcessor>(chunk_cells);
}

} // namespace kiln::cuda
