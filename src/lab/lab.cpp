#include "lab/lab.hpp"

#include "backends/cuda/gpu.hpp"
#include "lab/experiments/experiments.hpp"
#include "util/platform/cores.hpp"
#include "util/stopwatch.hpp"

namespace kiln::lab {
namespace {

std::unique_ptr<KernelRunner> make_runner(const Device& device) {
#ifdef KILN_HAS_CUDA
    if (device.backend() == Backend::cuda) return make_gpu_runner();
#endif
    // A race needs two threads, even on one core.
    return make_cpu_runner(device.name(), std::max(usable_cores(), 2));
}

} // namespace

std::span<const Experiment> experiments() {
    // `sectors` comes last because CUPTI hooks into the driver, which might disturb later timings.
    static constexpr Experiment all[] = {
        {"rounds", "With no conflicts, can atomicAdd beat +=, and why would the gap grow with arithmetic?", true,
         run_rounds},
        {"races", "How many += updates does a random walk lose? Is the result garbage, or one racer's value?", false,
         run_races},
        {"pairs", "How should one add a float2 or float4 atomically? Does coalescing matter for atomics?", true,
         run_pairs},
        {"l2", "How many atomics can L2 do at once?", true, run_l2},
        {"padding", "Does padding counters or locks to 128 bytes help? Is there false sharing?", true, run_padding},
        {"merge", "When do local histograms merged atomically lose to a two-pass reduction?", true, run_merge},
        {"compressible", "What do atomics cost on compressible memory?", true, run_compressible},
        {"sectors", "How many transactions does one warp's atomicAdd make?", true, run_sectors},
    };
    return all;
}

Lab::Lab(Device& device) : device_(device), runner_(make_runner(device)) {}
Lab::~Lab() = default;

const Hardware& Lab::hardware() const { return runner_->hardware; }

Result Lab::run(const Experiment& experiment, std::stop_token stop, std::function<void(double)> progress) {
    Result result{.name = std::string(experiment.name), .question = std::string(experiment.question)};
    if (experiment.needs_gpu && !hardware().is_gpu) {
        const std::string reason = cuda::why_no_gpu();
        result.status = Status::skipped;
        result.finding = fmt::format("This needs a GPU, and {}.", reason.empty() ? "the CPU was chosen" : reason);
        return result;
    }
    const Stopwatch stopwatch;
    try {
        Context context(*runner_, device_, result, {}, std::move(stop), std::move(progress));
        context.report_progress(0);
        experiment.run(context);
    } catch (const Cancelled&) {
        result.status = Status::cancelled;
        result.finding = "It was stopped before the end.";
    } catch (const std::exception& error) {
        result.status = Status::failed;
        result.finding = error.what();
    }
    // An experiment that was cut short may leave rows unfinished.
    for (Table& table : result.tables)
        for (Row& row : table.rows) row.figures.resize(table.columns.size());
    result.seconds = stopwatch.seconds();
    return result;
}

} // namespace kiln::lab
