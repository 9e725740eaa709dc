#include "variations/gpu_trial.hpp"

#ifdef KILN_HAS_CUDA

#include "backends/cuda/gpu.hpp"
#include "backends/cuda/kernel_library.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "support/folders.hpp"
#include "variations/catalog.hpp"

#include <fmt/format.h>

#include <atomic>
#include <fstream>
#include <map>
#include <mutex>
#include <sstream>
#include <thread>

namespace kiln::test {
namespace {

int gpu_architecture() {
    const int gpu = cuda::enter_gpu();
    return 10 * cuda::gpu_attribute(cudaDevAttrComputeCapabilityMajor, gpu) +
           cuda::gpu_attribute(cudaDevAttrComputeCapabilityMinor, gpu);
}

/// Whether every kernel holds the variation, because trials of others often use it.
bool is_companion(const VariationType& type) {
    return type.name == "linear" || type.name == "zscale" || type.name == "pdj";
}

std::shared_ptr<const cuda::Kernel> kernel_for(const std::set<std::string_view>& headers) {
    // The library is never destroyed, because CUDA may shut down before static objects do.
    static auto& library = *new cuda::KernelLibrary(gpu_architecture());
    static std::once_flag compiled;
    std::call_once(compiled, [] {
        for_each_family([](std::string_view header) { library.request(gpu_trial_source({header}), true).wait(); });
    });
    return library.request(gpu_trial_source(headers), true).get();
}

/// A GPU's threads are slow, so a trial with many draws is split, unless it carries something from one draw to the
/// next.
u32 share_count(const FlatTrial& trial, std::span<const Operation> operations) {
    const bool remembers = std::ranges::any_of(
        operations, [](const Operation& operation) { return variation_types()[operation.type].memory_size != 0; });
    return remembers || trial.variate_count != 0 || trial.draws % 100 != 0 ? 1 : 100;
}

std::vector<Moments> launch_trials(const cuda::Kernel& kernel, std::span<const FlatTrial> trials,
                                   TrialArguments arguments) {
    cuda::DeviceBuffer<FlatTrial> device_trials;
    cuda::DeviceBuffer<Moments> device_results;
    arguments.trials = device_trials.upload(trials, nullptr, "trials");
    arguments.results = device_results.reserve(trials.size(), "trials");
    // Each trial has a block to itself, since the trials of a warp would take turns.
    cuda::launch_function(kernel.function, {u32(trials.size()), 1}, nullptr, &arguments);
    std::vector<Moments> results(trials.size());
    cuda::check(cudaMemcpy(results.data(), arguments.results, results.size() * sizeof(Moments), cudaMemcpyDefault),
                "running trials");
    return results;
}

} // namespace

std::string why_no_gpu_trials() {
    if (std::string reason = cuda::why_no_gpu(); !reason.empty()) return reason;
    cuda::choose_gpu(0);
    return cuda::why_no_nvrtc(gpu_architecture());
}

void for_each_family(const std::function<void(std::string_view header)>& work) {
    std::set<std::string_view> headers;
    for (const VariationType& type : variation_types()) headers.insert(type.header);
    const std::vector listed(headers.begin(), headers.end());
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> threads;
    for (unsigned thread = 0; thread < std::thread::hardware_concurrency(); ++thread)
        threads.emplace_back([&] {
            for (std::size_t index = next++; index < listed.size(); index = next++) work(listed[index]);
        });
}

std::string gpu_trial_source(const std::set<std::string_view>& headers) {
    std::ostringstream source;
    std::string cases;
    for (const VariationType& type : variation_types()) {
        if (!headers.contains(type.header) && !is_companion(type)) continue;
        source << "#include \"" << type.header << "\"\n";
        cases += fmt::format("case {}: return apply_in_trial<{}>(values, stage, state, random, storage);\n", type.id,
                             type.cpp_name);
    }
    source << std::ifstream(source_folder() / "tests/variations/trial_kernel.hpp").rdbuf();
    return source.str() + fmt::format(R"(
namespace kiln::test {{
struct Variations {{
    template <class Real>
    static KILN_HD void apply(u32 id, const Real* values, Stage stage, XformState<Real>& state, TrialRandom<Real>& random, Storage<Real> storage) {{
        switch (id) {{ {} default: return; }}
    }}
}};
extern "C" __global__ void {}(TrialArguments arguments) {{
    arguments.results[blockIdx.x] = run_trial<Variations>(arguments.trials[blockIdx.x], arguments.tables);
}}
}})",
                                      cases, cuda::specialised_kernel_name);
}

std::vector<Moments> run_on_gpu(std::span<const FlatTrial> trials, std::span<const Operation> operations,
                                std::span<const float> values, std::span<const Table> tables) {
    struct Launch {
        std::vector<FlatTrial> shares;
        std::vector<std::size_t> owners; ///< The trial that each share belongs to.
    };
    std::map<std::set<std::string_view>, Launch> launches;
    for (std::size_t i = 0; i < trials.size(); ++i) {
        const auto own = operations.subspan(trials[i].first_operation, trials[i].operation_count);
        std::set<std::string_view> headers;
        for (const Operation& operation : own)
            if (const VariationType& type = variation_types()[operation.type]; !is_companion(type))
                headers.insert(type.header);
        Launch& launch = launches[headers];
        const u32 count = share_count(trials[i], own);
        FlatTrial share = trials[i];
        for (share.draws /= count; share.seed < count; ++share.seed) {
            launch.shares.push_back(share);
            launch.owners.push_back(i);
        }
    }

    std::vector<cuda::DeviceBuffer<float>> numbers(tables.size());
    std::vector<Table> views;
    for (const Table& table : tables)
        views.push_back(
            {numbers[views.size()].upload({table.values, std::size_t(table.size)}, nullptr, "trials"), table.size});
    cuda::DeviceBuffer<Operation> device_operations;
    cuda::DeviceBuffer<float> device_values;
    cuda::DeviceBuffer<Table> device_views;
    const TrialArguments arguments{.tables = {device_operations.upload(operations, nullptr, "trials"),
                                              device_values.upload(values, nullptr, "trials"),
                                              device_views.upload(views, nullptr, "trials")}};
    std::vector<Moments> results(trials.size());
    for (const auto& [headers, launch] : launches) {
        const std::vector<Moments> found = launch_trials(*kernel_for(headers), launch.shares, arguments);
        for (std::size_t i = 0; i < found.size(); ++i) {
            Moments& result = results[launch.owners[i]];
            const double part = double(launch.shares[i].draws) / trials[launch.owners[i]].draws;
            for (int term = 0; term < Moments::count; ++term) {
                result.mean[term] += part * found[i].mean[term];
                result.mean_square[term] += part * found[i].mean_square[term];
            }
        }
    }
    return results;
}

} // namespace kiln::test

#else

std::string kiln::test::why_no_gpu_trials() { return "built without CUDA"; }

#endif
