#include "variations/gpu_trial.hpp"

#ifdef KILN_HAS_CUDA

#include "backends/cuda/gpu.hpp"
#include "backends/cuda/kernel_library.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "support/folders.hpp"
#include "variations/catalog.hpp"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <sstream>

namespace kiln::test {
namespace {

int gpu_architecture() {
    const int gpu = cuda::enter_gpu();
    return 10 * cuda::gpu_attribute(cudaDevAttrComputeCapabilityMajor, gpu) +
           cuda::gpu_attribute(cudaDevAttrComputeCapabilityMinor, gpu);
}

std::vector<Moments> launch_trials(const std::string& source, std::span<const FlatTrial> trials,
                                   TrialArguments arguments) {
    // The library is never destroyed, because CUDA may shut down before static objects do.
    static auto& library = *new cuda::KernelLibrary(gpu_architecture());
    const auto kernel = library.request(source, true).get();
    cuda::DeviceBuffer<FlatTrial> device_trials;
    cuda::DeviceBuffer<Moments> device_results;
    arguments.trials = device_trials.upload(trials, nullptr, "trials");
    arguments.results = device_results.reserve(trials.size(), "trials");
    // Each trial has a block to itself, since the trials of a warp would take turns.
    cuda::launch_function(kernel->function, {u32(trials.size()), 1}, nullptr, &arguments);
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

std::string gpu_trial_source(const std::set<std::string_view>& headers) {
    std::ostringstream source;
    for (const std::string_view header : headers) source << "#include \"" << header << "\"\n";
    source << std::ifstream(source_folder() / "tests/variations/trial_kernel.hpp").rdbuf();
    std::string cases;
    for (const VariationType& type : variation_types())
        if (headers.contains(type.header))
            cases += fmt::format("case {}: return apply_in_trial<{}<float>>(values, stage, state, random);\n", type.id,
                                 type.cpp_name);
    return source.str() + fmt::format(R"(
namespace kiln::test {{
struct Variations {{
    static KILN_HD void apply(int id, const float* values, Stage stage, XformState<float>& state, TrialRandom<float>& random) {{
        switch (id) {{ {} default: return; }}
    }}
}};
extern "C" __global__ void {}(TrialArguments arguments) {{
    arguments.results[blockIdx.x] = run_trial<Variations>(arguments.trials[blockIdx.x], arguments.operations, arguments.values);
}}
}})",
                                      cases, cuda::specialised_kernel_name);
}

std::vector<Moments> run_on_gpu(std::span<const FlatTrial> trials, std::span<const TrialOperation> operations,
                                std::span<const float> values) {
    std::map<std::set<std::string_view>, std::vector<std::size_t>> trials_by_headers;
    for (std::size_t i = 0; i < trials.size(); ++i) {
        std::set<std::string_view> headers;
        for (const TrialOperation& operation : operations.subspan(trials[i].first_operation, trials[i].operation_count))
            headers.insert(variation_types()[operation.type].header);
        trials_by_headers[headers].push_back(i);
    }
    cuda::DeviceBuffer<TrialOperation> device_operations;
    cuda::DeviceBuffer<float> device_values;
    const TrialArguments arguments{.operations = device_operations.upload(operations, nullptr, "trials"),
                                   .values = device_values.upload(values, nullptr, "trials")};
    std::vector<Moments> results(trials.size());
    for (const auto& [headers, indices] : trials_by_headers) {
        std::vector<FlatTrial> group;
        for (const std::size_t i : indices) group.push_back(trials[i]);
        const std::vector<Moments> found = launch_trials(gpu_trial_source(headers), group, arguments);
        for (std::size_t i = 0; i < indices.size(); ++i) results[indices[i]] = found[i];
    }
    return results;
}

} // namespace kiln::test

#else

std::string kiln::test::why_no_gpu_trials() { return "built without CUDA"; }

#endif
