#include "variations/trial.hpp"

#include "util/error.hpp"
#include "variations/job.hpp"

#include <algorithm>
#include <sstream>

namespace kiln::test {
namespace {

template <class Real>
std::vector<Moments> run_on_host(std::span<const Job> jobs, const JobOperation* operations, const Real* values) {
    std::vector<Moments> results;
    for (const Job& job : jobs) results.push_back(run_job(job, operations, values));
    return results;
}

} // namespace

std::string why_unavailable(Arithmetic arithmetic) {
    if (arithmetic != Arithmetic::gpu_float) return {};
#ifdef KILN_HAS_CUDA
    return why_no_device();
#else
    return "built without CUDA";
#endif
}

std::vector<Moments> run_trials(Arithmetic arithmetic, std::span<const Trial> trials) {
    std::vector<Job> jobs;
    std::vector<JobOperation> operations;
    std::vector<double> values;
    for (const Trial& trial : trials) {
        if (trial.variates.size() > Job::max_variates) throw make_error("too many variates");
        jobs.push_back({u32(operations.size()), u32(trial.sequence.operations.size()), trial.draws, trial.x, trial.y,
                        trial.z, trial.colour, int(trial.variates.size())});
        std::ranges::copy(trial.variates, jobs.back().variates);
        for (const PreparedVariation& operation : trial.sequence.operations) {
            operations.push_back({operation.type->id, operation.stage, u32(values.size())});
            values.insert(values.end(), operation.values.begin(), operation.values.end());
        }
    }
    if (arithmetic == Arithmetic::host_double) return run_on_host(jobs, operations.data(), values.data());
    const std::vector<float> floats(values.begin(), values.end());
#ifdef KILN_HAS_CUDA
    if (arithmetic == Arithmetic::gpu_float) return run_on_gpu(jobs, operations, floats);
#endif
    return run_on_host(jobs, operations.data(), floats.data());
}

std::vector<Variation> variations_from(const std::string& attributes, Dialect dialect) {
    std::vector<Variation> variations;
    std::istringstream words(attributes);
    for (std::string word; words >> word;) {
        const std::size_t equals = word.find('=');
        const auto attribute = resolve_attribute(word.substr(0, equals));
        if (!attribute) throw make_error("unknown attribute {}", word);
        const auto [type, stage, parameter] = *attribute;
        const double value = std::stod(word.substr(equals + 1));
        auto found = std::ranges::find_if(variations, [&](const Variation& other) {
            return other.type == attribute->type && other.stage == attribute->stage;
        });
        if (found == variations.end())
            found = variations.insert(found, {type, stage, 0, default_parameters(*type, dialect)});
        (parameter < 0 ? found->weight : found->parameters.at(parameter)) = value;
    }
    return variations;
}

VariationSequence sequence_from(const std::string& attributes, const SequenceOptions& options,
                                const Affine<double>& affine) {
    return make_sequence(variations_from(attributes, options.dialect), affine, options);
}

} // namespace kiln::test
