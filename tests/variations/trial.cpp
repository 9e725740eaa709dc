#include "variations/trial.hpp"

#include "sampling/sub_flame.hpp"
#include "util/error.hpp"
#include "variations/gpu_trial.hpp"
#include "variations/host_trial.hpp"

#include <algorithm>
#include <sstream>

namespace kiln::test {
namespace {

template <class Real> std::vector<Moments> run_on_host(std::span<const FlatTrial> trials, TrialTables<Real> tables) {
    std::vector<Moments> results;
    for (const FlatTrial& trial : trials) results.push_back(run_trial<HostTrialVariations>(trial, tables));
    return results;
}

std::string from_hexadecimal(const std::string& digits) {
    std::string text;
    for (std::size_t i = 0; i + 1 < digits.size(); i += 2) text += char(std::stoi(digits.substr(i, 2), nullptr, 16));
    return text;
}

} // namespace

std::string why_unavailable(Arithmetic arithmetic) {
    return arithmetic == Arithmetic::gpu_float ? why_no_gpu_trials() : "";
}

std::vector<Moments> run_trials(Arithmetic arithmetic, std::span<const Trial> trials) {
    std::vector<FlatTrial> flat_trials;
    std::vector<Operation> operations;
    std::vector<double> values;
    std::vector<Table> tables{{}};
    for (const Trial& trial : trials) {
        if (trial.variates.size() > FlatTrial::max_variates) throw make_error("too many variates");
        flat_trials.push_back({u32(operations.size()), u32(trial.sequence.operations.size()), trial.draws, 0,
                               trial.summary, trial.x, trial.y, trial.z, trial.colour, int(trial.variates.size())});
        std::ranges::copy(trial.variates, flat_trials.back().variates);
        u32 memory_size = 0;
        for (const PreparedVariation& step : trial.sequence.operations) {
            if (step.table && step.table->data() != tables.back().values)
                tables.push_back({step.table->data(), int(step.table->size())});
            operations.push_back(
                {u32(step.type->id), step.placement, u32(values.size()), u16(memory_size), u16(tables.size() - 1)});
            memory_size += step.memory_size;
            values.insert(values.end(), step.values.begin(), step.values.end());
        }
    }
    if (arithmetic == Arithmetic::host_double)
        return run_on_host<double>(flat_trials, {operations.data(), values.data(), tables.data()});
    const std::vector<float> floats(values.begin(), values.end());
#ifdef KILN_HAS_CUDA
    if (arithmetic == Arithmetic::gpu_float) return run_on_gpu(flat_trials, operations, floats, tables);
#endif
    return run_on_host<float>(flat_trials, {operations.data(), floats.data(), tables.data()});
}

std::vector<Variation> plain_forms(Dialect dialect, double weight) {
    std::vector<Variation> forms;
    for (const VariationType& type : variation_types())
        for (const Stage stage : {type.plain_stage(), Stage::post})
            if ((forms.empty() || forms.back().type != &type) && has_name_in(type, stage, dialect) &&
                (type.origin != Origin::jwildfire || dialect == Dialect::jwildfire))
                forms.push_back({&type, stage, weight, default_parameters(type, dialect)});
    return forms;
}

std::vector<Variation> variations_from(const std::string& attributes, Dialect dialect) {
    std::vector<Variation> variations;
    std::istringstream words(attributes);
    for (std::string word; words >> word;) {
        // The references write a sign for a space within a name.
        constexpr std::string_view space = "␣", priority = "_fx_priority";
        for (std::size_t at = 0; (at = word.find(space)) != std::string::npos;) word.replace(at, space.size(), " ");
        std::string key = word.substr(0, word.find('='));
        const std::string value = word.substr(key.size() + 1);
        const bool is_priority = key.ends_with(priority);
        if (is_priority) key.resize(key.size() - priority.size());
        const auto attribute = resolve_attribute(key, dialect == Dialect::jwildfire ? dialect : Dialect::flam3);
        if (!attribute) throw make_error("unknown attribute {}", key);
        const VariationType& type = *attribute->type;
        auto found = std::ranges::find_if(
            variations, [&](const Variation& other) { return other.type == &type && other.stage == attribute->stage; });
        if (found == variations.end()) {
            found = variations.insert(found, {&type, attribute->stage, 0, default_parameters(type, dialect)});
            for (const VariationText& text : type.texts) found->texts.emplace_back(text.default_text);
        }
        if (is_priority)
            found->moved_to = Stage(std::stoi(value) + 1);
        else if (attribute->text >= 0)
            found->texts.at(attribute->text) = from_hexadecimal(value);
        else
            (attribute->is_weight() ? found->weight : found->parameters.at(attribute->parameter)) = std::stod(value);
    }
    return variations;
}

SequenceOptions complete_options(Dialect dialect, bool preserves_z) {
    static const std::vector<float> palette = [] {
        std::vector<float> levels;
        for (int k = 0; k < 256; ++k) levels.insert(levels.end(), {float(k), float(255 - k), float(k * k >> 8)});
        return levels;
    }();
    return {.dialect = dialect, .preserves_z = preserves_z, .palette = palette, .sample_flame = sample_sub_flame};
}

VariationSequence sequence_from(const std::string& attributes, const SequenceOptions& options,
                                const Affine<double>& affine) {
    return make_sequence(variations_from(attributes, options.dialect), affine, options);
}

} // namespace kiln::test
