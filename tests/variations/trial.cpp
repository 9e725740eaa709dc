#include "variations/trial.hpp"

#include "util/error.hpp"
#include "variations/gpu_trial.hpp"
#include "variations/host_trial.hpp"

#include <algorithm>
#include <sstream>

namespace kiln::test {
namespace {

template <class Real>
std::vector<Moments> run_on_host(std::span<const FlatTrial> trials, const TrialOperation* operations,
                                 const Real* values) {
    std::vector<Moments> results;
    for (const FlatTrial& trial : trials) results.push_back(run_trial<HostTrialVariations>(trial, operations, values));
    return results;
}

} // namespace

std::string why_unavailable(Arithmetic arithmetic) {
    return arithmetic == Arithmetic::gpu_float ? why_no_gpu_trials() : "";
}

std::vector<Moments> run_trials(Arithmetic arithmetic, std::span<const Trial> trials) {
    std::vector<FlatTrial> flat_trials;
    std::vector<TrialOperation> operations;
    std::vector<double> values;
    for (const Trial& trial : trials) {
        if (trial.variates.size() > FlatTrial::max_variates) throw make_error("too many variates");
        flat_trials.push_back({u32(operations.size()), u32(trial.sequence.operations.size()), trial.draws, trial.x,
                               trial.y, trial.z, trial.colour, int(trial.variates.size())});
        std::ranges::copy(trial.variates, flat_trials.back().variates);
        for (const PreparedVariation& operation : trial.sequence.operations) {
            operations.push_back({operation.type->id, operation.stage, u32(values.size())});
            values.insert(values.end(), operation.values.begin(), operation.values.end());
        }
    }
    if (arithmetic == Arithmetic::host_double) return run_on_host(flat_trials, operations.data(), values.data());
    const std::vector<float> floats(values.begin(), values.end());
#ifdef KILN_HAS_CUDA
    if (arithmetic == Arithmetic::gpu_float) return run_on_gpu(flat_trials, operations, floats);
#endif
    return run_on_host(flat_trials, operations.data(), floats.data());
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
