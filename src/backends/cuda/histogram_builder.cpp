#include "backends/cuda/histogram_builder.hpp"

#include "accumulation/float_bins.hpp"
#include "backends/cuda/kernels.hpp"
#include "backends/cuda/launch_sizer.hpp"
#include "backends/cuda/plan_tables.hpp"
#include "backends/cuda/stream_timer.hpp"
#include "backends/cuda/tile_queue.hpp"
#include "util/stopwatch.hpp"
#include "variations/catalog.hpp"

#include <algorithm>

namespace kiln::cuda {
namespace {

class GpuHistogramBuilder final : public HistogramBuilder {
public:
    GpuHistogramBuilder(const Hardware& hardware, KernelLibrary& library, WarningLog& warnings)
        : hardware_(hardware), library_(library), warnings_(warnings) {}
    ~GpuHistogramBuilder() override { cudaStreamSynchronize(stream()); }

    void start(const PlanPart& part, const Accumulation& accumulation) override {
        timer_.take_seconds();
        accumulation_ = accumulation;
        statistics_ = {};
        added_counts_ = 0;
        load(part);
        timer_.lap(stream(), [&] {
            clear(totals_.data(), part_.format.total_count() * sizeof(u64));
            clear(small_.data(), all_small_bin_bytes(strategy_, part_.format));
            clear(counters_.data(), sizeof(Counters));
        });
    }

    void extend(const PlanPart& part) override {
        require_same_format(part_.format, part.format);
        const Strategy earlier = strategy_;
        load(part);
        // `packed` and `tiled` keep their bins in different orders.
        if (strategy_.mode != earlier.mode) timer_.lap(stream(), [&] { drain(earlier.mode, 0, nullptr); });
    }

    void add(std::size_t first_total, std::span<const u64> on_host) override {
        constexpr std::size_t piece = std::size_t(1) << 20;
        constexpr u32 threads = 256;
        for (std::size_t done = 0; done < on_host.size(); done += piece) {
            const auto count = u32(std::min(piece, on_host.size() - done));
            const u64* added = added_.upload(on_host.subspan(done, count), stream(), "a part of a histogram");
            launch(add_kernel(), {divide_up(count, threads), threads}, stream(),
                   AddArguments{totals_.data() + first_total + done, added, count});
        }
        added_counts_ += counts_among(on_host, first_total, part_.format.channels);
        check(cudaStreamSynchronize(stream()), "adding histograms");
    }

    void advance(u64 iterations) override {
        const u64 left = strategy_.schedule.span - arguments_.time;
        const u64 end_time =
            arguments_.time + std::min(left, std::max(iterations / std::max(walkers_, u64(1)), u64(1)));
        choose_kernel();
        timer_.lap(stream(), [&] {
            for (; arguments_.time < end_time; arguments_.time = arguments_.end_time) launch_until(end_time);
            tile_queue_.join();
        });
    }

    double progress() const override { return double(arguments_.time) / double(strategy_.schedule.span); }

    Statistics flush() override {
        timer_.lap(stream(), [&] {
            clear(&counters_.data()->held, sizeof(u64));
            drain(strategy_.mode, 0, &counters_.data()->held);
        });
        Counters counters{};
        download(&counters, counters_.data(), sizeof(Counters));
        statistics_.iterate_seconds += timer_.take_seconds();
        if (strategy_.mode == Mode::tiled)
            statistics_.traffic_bytes += tile_queue_.take_traffic_bytes() + drain_bytes();
        statistics_.iterations = counters.iterations;
        statistics_.deposits = counters.deposits;
        statistics_.lost = counters.deposits + added_counts_ - counters.held;
        return statistics_;
    }

    HistogramView totals() const override { return {part_.format, totals_.data()}; }

    void read(std::size_t first_total, std::span<u64> to_host) const override {
        download(to_host.data(), totals_.data() + first_total, to_host.size_bytes());
    }

private:
    cudaStream_t stream() const { return stream_.get(); }
    std::size_t table_bytes() const {
        if (statistics_.specialised) return table_bytes_;
        const bool has_cache = strategy_.mode == Mode::tiled && !part_.format.weighted();
        return sizeof(u32) *
               ((has_cache ? cache_words<PlainBin> : 0) + (part_.plan->structure.is_paired ? choice_window_words : 0));
    }
    /// Clearing writes every bin, and a drain reads them all and writes those that are in use.
    double drain_bytes() const { return 3.0 * double(histogram_bytes(strategy_.mode, part_.format)); }
    bool in_double() const { return part_.plan->precision == Precision::float64; }

    /// Chooses how to run a part, and gets its kernel, memory and tables.
    void load(const PlanPart& part) {
        part_ = part;
        const Stopwatch planning;
        strategy_ = choose_strategy(part, accumulation_, hardware_);
        walkers_ = std::min(strategy_.walkers(), part.orbits.count());
        statistics_.mode = strategy_.mode;
        statistics_.walkers = std::max(statistics_.walkers, walkers_);
        statistics_.iterate_seconds += planning.seconds();

        const Stopwatch loading;
        const KernelSource source = specialise(part, strategy_);
        specialised_ = request_kernel(library_, *part.plan, source, accumulation_.specialise);
        table_bytes_ = source.table_bytes;
        statistics_.compile_seconds += loading.seconds();

        prepare_sizer(fmt::format("{} {}", part.plan->time_samples[0].settings.load_rounds, source.text));

        arguments_.block_time_samples = strategy_.block_time_samples;
        arguments_.general_mode = general_mode(strategy_.mode, part.format.weighted());
        arguments_.orbits = part.orbits;
        arguments_.schedule = strategy_.schedule;
        arguments_.time = 0;
        allocate();
        tables_.upload(part, stream(), arguments_);

        const Stopwatch compiling;
        if (specialised_.valid() &&
            (!beyond_general_kernel(*part_.plan).empty() || accumulation_.specialise != Specialise::in_background))
            specialised_.wait();
        kernel_ = nullptr;
        choose_kernel();
        statistics_.compile_seconds += compiling.seconds();
    }

    /// What was measured of earlier launches holds only for plans of the same structure.
    void prepare_sizer(std::string structure) {
        launch_timer_.take_seconds();
        if (structure == sized_structure_)
            sizer_.step_back();
        else
            sizer_ = {};
        sized_structure_ = std::move(structure);
    }

    void clear(void* memory, std::size_t bytes) const {
        check(cudaMemsetAsync(memory, 0, bytes, stream()), "clearing");
    }

    void download(void* to, const void* from, std::size_t bytes) const {
        check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()), "rendering");
        check(cudaStreamSynchronize(stream()), "rendering");
    }

    void allocate() {
        const std::size_t small_bytes = all_small_bin_bytes(strategy_, part_.format);
        const std::size_t bytes = part_.format.total_count() * sizeof(u64) + small_bytes;
        if (bytes > hardware_.memory_bytes)
            throw make_error(
                "the histogram ({} MiB) does not fit in the GPU's memory ({} MiB); lower the size or the supersampling",
                bytes >> 20, hardware_.memory_bytes >> 20);
        // The queue gives way to a growing histogram.
        const bool grows = part_.format.total_count() > totals_.capacity() || small_bytes > small_.capacity();
        if (grows) tile_queue_.release();
        arguments_.bins.totals = totals_.reserve(part_.format.total_count(), "the histogram");
        arguments_.bins.small = small_.reserve(small_bytes, "the histogram");
        arguments_.bins.vector_atomics = hardware_.vector_atomics;
        const std::size_t walker_bytes = in_double() ? sizeof(Pair<double>) : sizeof(Pair<float>);
        arguments_.saved_walkers = saved_walkers_.reserve(
            walker_bytes * strategy_.schedule.walker_slots() * strategy_.block_threads, "the walkers");
        arguments_.counters = counters_.reserve(1, "the counters");
        if (strategy_.mode != Mode::tiled) return;

        // Half is left for the filters and for other programs.
        const std::size_t spare = std::min(free_gpu_bytes() + tile_queue_.bytes(), hardware_.memory_bytes - bytes) / 2;
        tile_queue_.start(part_, strategy_, std::min(spare, accumulation_.working_bytes));
    }

    void choose_kernel() {
        if (specialised_.valid() && is_ready(specialised_)) take_specialised_kernel();
        if (!kernel_) {
            if (!hardware_.has_machine_code)
                warnings_.report("this build has no machine code for the card, so the driver must compile some, which "
                                 "can take a minute the first time");
            kernel_ = std::make_shared<Kernel>(Kernel{function_of(general_kernel())});
            allow_all_shared_memory(kernel_->function);
        }
        statistics_.specialised = kernel_->library != nullptr;
    }

    void take_specialised_kernel() {
        try {
            if (auto kernel = std::exchange(specialised_, {}).get()) kernel_ = std::move(kernel);
        } catch (const Error& failure) {
            const std::string_view message = failure.what();
            if (!beyond_general_kernel(*part_.plan).empty())
                throw make_error("{} on a GPU needs a kernel compiled for the flame, but {}",
                                 beyond_general_kernel(*part_.plan), message);
            // A compiler's log runs over many lines, of which the first names the fault.
            warnings_.report(fmt::format("{}; using the general kernel, which is 15 to 20 times slower",
                                         message.substr(0, message.find('\n'))));
        }
    }

    /// Makes one launch from arguments_.time, and leaves the time that it reaches in arguments_.end_time.
    void launch_until(u64 latest) {
        // The tiled mode may shorten the launch, so its steps are known only once it is queued.
        const auto steps = std::make_shared<u64>();
        const auto enqueue = [&] {
            arguments_.end_time = std::min(latest, arguments_.time + longest_launch());
            if (strategy_.mode == Mode::tiled)
                tile_queue_.run(*kernel_, table_bytes(), arguments_);
            else
                launch_function(kernel_->function, {strategy_.schedule.slots, strategy_.block_threads, table_bytes()},
                                stream(), &arguments_);
            *steps = arguments_.end_time - arguments_.time;
        };
        launch_timer_.lap(stream(), enqueue, [this, steps](double seconds) { sizer_.note(*steps, seconds); });
        if (strategy_.mode == Mode::racy) drain(Mode::racy, FloatBins<PlainBin>::exact_count, nullptr);
    }

    /// The most steps that the next launch may run.
    u64 longest_launch() const {
        // A hot cell can make global atomics hundreds of times slower than the warm-up that was timed before them.
        constexpr u64 max_direct_steps = 1024;
        u64 steps = strategy_.mode == Mode::tiled ? sizer_.steps() : std::min(sizer_.steps(), max_direct_steps);
        if (strategy_.mode == Mode::racy)
            steps = std::min(steps, FloatBins<PlainBin>::samples_between_drains / strategy_.walkers());
        return std::min(steps, strategy_.schedule.longest_launch());
    }

    void drain(Mode mode, float min_count, u64* held) const {
        constexpr u32 threads = 256, blocks_per_processor = 32;
        const auto cells = u32(part_.format.grid.cells());
        const u32 blocks = std::min(cells / threads + 1, blocks_per_processor * hardware_.processors);
        launch(drain_kernel(mode, part_.format.weighted()), {blocks, threads}, stream(),
               DrainArguments{arguments_.bins, strategy_.tiling.tiles, cells, min_count, held});
    }

    Hardware hardware_;
    KernelLibrary& library_;
    WarningLog& warnings_;
    OwnedStream stream_ = make_stream();
    StreamTimer timer_;        ///< Times whole calls, with the gaps between their launches, for the statistics.
    StreamTimer launch_timer_; ///< Times single launches, for the sizer.
    LaunchSizer sizer_;
    std::string sized_structure_;

    PlanPart part_;
    Accumulation accumulation_;
    Strategy strategy_{};
    u64 walkers_ = 0;
    u64 added_counts_ = 0; ///< The counts that add() brought.
    Statistics statistics_;
    IterateArguments arguments_{};
    FutureKernel specialised_;
    std::size_t table_bytes_ = 0; ///< The shared memory that the specialised kernel takes for its tables.
    std::shared_ptr<const Kernel> kernel_;

    PlanTables tables_;
    DeviceBuffer<u64> totals_, added_;
    DeviceBuffer<std::byte> small_, saved_walkers_;
    DeviceBuffer<Counters> counters_;
    TileQueue tile_queue_{hardware_, stream()};
};

} // namespace

std::string beyond_general_kernel(const SamplePlan& plan) {
    for (const Operation& operation : plan.structure.operations) {
        const VariationType& type = variation_types()[operation.type];
        if (!type.in_general_kernel) return fmt::format("the variation {}", type.name);
        if (!operation.placement.is_plain()) return fmt::format("JWildfire's use of {}", type.name);
    }
    if (plan.structure.plots_rgb) return "a flame with layers or with colours beyond its palette";
    if (!plan.structure.is_basic()) return "JWildfire's 3D view, post symmetry or cyclic colour";
    return plan.precision == Precision::float64 ? "double precision" : "";
}

FutureKernel request_kernel(KernelLibrary& library, const SamplePlan& plan, const KernelSource& source,
                            Specialise specialise) {
    // The general kernel makes this many samples in less time than a compile takes.
    constexpr u64 short_render = 1ULL << 30;
    if (!beyond_general_kernel(plan).empty()) specialise = Specialise::always;
    if (specialise == Specialise::never) return {};
    const bool may_compile = specialise != Specialise::when_it_pays || plan.pass_samples > short_render;
    return library.request(source.text, may_compile);
}

std::unique_ptr<HistogramBuilder> make_histogram_builder(const Hardware& hardware, KernelLibrary& library,
                                                         WarningLog& warnings) {
    return std::make_unique<GpuHistogramBuilder>(hardware, library, warnings);
}

} // namespace kiln::cuda
