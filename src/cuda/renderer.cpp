#include "cuda/renderer.hpp"

#include "cuda/kernels.hpp"
#include "cuda/stopwatch.hpp"
#include "cuda/tile_queue.hpp"

#include <algorithm>
#include <chrono>

namespace kiln::cuda {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

/// A plan's tables in the GPU's memory.
class PlanTables {
public:
    void upload(const SamplePlan& plan, cudaStream_t stream, IterateArguments& arguments) {
        constexpr std::string_view purpose = "the flame's tables";
        const std::vector<float> values(plan.xforms.values.begin(), plan.xforms.values.end());
        std::copy_n(values.begin(), std::min(values.size(), std::size_t(argument_values)), arguments.values);
        arguments.program = plan.program(values_.upload(values, stream, purpose));
        arguments.program.layouts = layouts_.upload(plan.xforms.layouts, stream, purpose);
        arguments.program.operations = operations_.upload(plan.xforms.operations, stream, purpose);
        arguments.program.choices = choices_.upload(plan.choices.entries, stream, purpose);
        arguments.program.weight_classes = classes_.upload(plan.weights.class_of_xform, stream, purpose);
        arguments.bins.tables = {colours_.upload(plan.colours.entries, stream, purpose),
                                 weights_.upload(plan.weights.weights, stream, purpose)};
    }

private:
    DeviceBuffer<float> values_;
    DeviceBuffer<XformLayout> layouts_;
    DeviceBuffer<Operation> operations_;
    DeviceBuffer<u32> choices_, classes_, colours_, weights_;
};

class GpuRenderer final : public Renderer {
public:
    GpuRenderer(const Hardware& hardware, KernelLibrary& library) : hardware_(hardware), library_(library) {}
    ~GpuRenderer() override { cudaStreamSynchronize(stream()); }

    void start(std::shared_ptr<const SamplePlan> plan, const Accumulation& accumulation) override {
        stopwatch_.take_seconds();
        plan_ = std::move(plan);
        const Clock::time_point planning = Clock::now();
        strategy_ = choose_strategy(*plan_, accumulation, hardware_);
        statistics_ = {.mode = strategy_.mode,
                       .walkers = std::min(strategy_.walkers(), plan_->orbits.count()),
                       .iterate_seconds = seconds_since(planning)};
        specialised_ = request_kernel(library_, *plan_, strategy_, accumulation.specialise);

        arguments_ = {.settings = convert_settings<float>(plan_->settings, [](double value) { return float(value); }),
                      .orbits = plan_->orbits,
                      .schedule = strategy_.schedule};
        allocate();
        tables_.upload(*plan_, stream(), arguments_);

        const Clock::time_point compiling = Clock::now();
        if (specialised_.valid() && accumulation.specialise != Specialise::in_background) specialised_.wait();
        kernel_ = nullptr;
        choose_kernel();
        statistics_.compile_seconds = seconds_since(compiling);

        stopwatch_.lap(stream(), [&] {
            clear(totals_.data(), total_count() * sizeof(u64));
            clear(small_.data(), small_bin_bytes(strategy_, plan_->format));
            clear(counters_.data(), sizeof(Counters));
        });
    }

    void advance(u64 iterations) override {
        const u64 left = strategy_.schedule.span - arguments_.time;
        const u64 end_time = arguments_.time + std::min(left, std::max(iterations / statistics_.walkers, u64(1)));
        choose_kernel();
        stopwatch_.lap(stream(), [&] {
            for (; arguments_.time < end_time; arguments_.time = arguments_.end_time) {
                arguments_.end_time = std::min(end_time, arguments_.time + longest_launch());
                if (strategy_.mode == Mode::tiled)
                    tile_queue_.run(*kernel_, arguments_);
                else
                    launch(kernel_->function, {strategy_.schedule.slots, strategy_.block_threads, kernel_->table_bytes},
                           stream(), arguments_);
                if (strategy_.mode == Mode::racy) drain(FloatBins<PlainBin>::exact_count, nullptr);
            }
        });
    }

    double progress() const override { return double(arguments_.time) / double(strategy_.schedule.span); }

    Statistics flush() override {
        stopwatch_.lap(stream(), [&] {
            clear(&counters_.data()->held, sizeof(u64));
            drain(0, &counters_.data()->held);
        });
        Counters counters{};
        download(&counters, counters_.data(), sizeof(Counters));
        statistics_.iterate_seconds += stopwatch_.take_seconds();
        statistics_.iterations = counters.iterations;
        statistics_.deposits = counters.deposits;
        statistics_.held = counters.held;
        return statistics_;
    }

    HistogramView totals() const override { return {plan_->format, totals_.data()}; }

    Histogram histogram() const override {
        Histogram copy{plan_->format, std::vector<u64>(total_count())};
        download(copy.totals.data(), totals_.data(), total_count() * sizeof(u64));
        return copy;
    }

private:
    cudaStream_t stream() const { return stream_.get(); }
    std::size_t total_count() const { return plan_->format.grid.cells() * plan_->format.channels; }

    void clear(void* memory, std::size_t bytes) const {
        check(cudaMemsetAsync(memory, 0, bytes, stream()), "clearing");
    }

    void download(void* to, const void* from, std::size_t bytes) const {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()), "rendering");
        check(cudaStreamSynchronize(stream()), "rendering");
    }

    void allocate() {
        const std::size_t small_bytes = small_bin_bytes(strategy_, plan_->format);
        const std::size_t histogram_bytes = total_count() * sizeof(u64) + small_bytes;
        if (histogram_bytes > hardware_.memory_bytes)
            throw Error(
                "the histogram ({} MiB) does not fit in the GPU's memory ({} MiB); lower the size or the supersampling",
                histogram_bytes >> 20, hardware_.memory_bytes >> 20);
        // The queue gives way to a growing histogram.
        const bool grows = total_count() > totals_.capacity() || small_bytes > small_.capacity();
        if (grows) tile_queue_.release();
        arguments_.bins.totals = totals_.reserve(total_count(), "the histogram");
        arguments_.bins.small = small_.reserve(small_bytes, "the histogram");
        arguments_.bins.vector_atomics = hardware_.vector_atomics;
        arguments_.shelves = shelves_.reserve(strategy_.schedule.shelves() * strategy_.block_threads, "the walkers");
        arguments_.counters = counters_.reserve(1, "the counters");
        if (strategy_.mode != Mode::tiled) return;

        std::size_t free_bytes = 0, all_bytes = 0;
        check(cudaMemGetInfo(&free_bytes, &all_bytes), "measuring its memory");
        // Half is left for the filters and for other programs.
        const std::size_t spare =
            std::min(free_bytes + tile_queue_.bytes(), hardware_.memory_bytes - histogram_bytes) / 2;
        tile_queue_.start(*plan_, strategy_, spare);
    }

    void choose_kernel() {
        if (specialised_.valid() && is_ready(specialised_)) {
            if (auto kernel = std::exchange(specialised_, {}).get()) kernel_ = std::move(kernel);
        }
        if (!kernel_) {
            kernel_ = std::make_shared<Kernel>(Kernel{general_kernel(strategy_.mode, plan_->format.weighted())});
            allow_all_shared_memory(kernel_->function);
        }
        statistics_.specialised = kernel_->library != nullptr;
    }

    /// In steps. A GPU that drives a desktop has a watchdog, so launches last milliseconds.
    u64 longest_launch() const {
        constexpr u64 rounds_per_step = 8;
        u64 steps = strategy_.mode == Mode::tiled ? 8192 : 1024;
        steps = divide_up(steps, 1 + plan_->settings.load_rounds / rounds_per_step);
        if (strategy_.mode == Mode::racy)
            steps = std::min(steps, FloatBins<PlainBin>::samples_between_drains / strategy_.walkers());
        return std::min(steps, strategy_.schedule.longest_launch());
    }

    void drain(float least_count, u64* held) const {
        constexpr u32 threads = 256, blocks_per_processor = 32;
        const auto cells = u32(plan_->format.grid.cells());
        const u32 blocks = std::min(cells / threads + 1, blocks_per_processor * hardware_.processors);
        launch(drain_kernel(strategy_.mode, plan_->format.weighted()), {blocks, threads}, stream(),
               DrainArguments{arguments_.bins, strategy_.map, cells, least_count, held});
    }

    Hardware hardware_;
    KernelLibrary& library_;
    OwnedStream stream_ = make_stream();
    Stopwatch stopwatch_;

    std::shared_ptr<const SamplePlan> plan_;
    Strategy strategy_{};
    Statistics statistics_;
    IterateArguments arguments_{};
    FutureKernel specialised_;
    std::shared_ptr<const Kernel> kernel_;

    PlanTables tables_;
    DeviceBuffer<u64> totals_;
    DeviceBuffer<std::byte> small_;
    DeviceBuffer<Walker<float>> shelves_;
    DeviceBuffer<Counters> counters_;
    TileQueue tile_queue_{hardware_, stream()};
};

} // namespace

FutureKernel request_kernel(KernelLibrary& library, const SamplePlan& plan, const Strategy& strategy,
                            Specialise specialise) {
    // The general kernel makes this many samples in less time than a compile takes.
    constexpr u64 short_render = 1ULL << 30;
    if (specialise == Specialise::never) return {};
    const bool may_compile = specialise != Specialise::when_it_pays || plan.orbits.samples > short_render;
    return library.request(cuda::specialise(plan, strategy.mode, strategy.table_bytes()), may_compile);
}

std::unique_ptr<Renderer> make_renderer(const Hardware& hardware, KernelLibrary& library) {
    return std::make_unique<GpuRenderer>(hardware, library);
}

} // namespace kiln::cuda
