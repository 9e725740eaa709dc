#include "flame/editing/variations.hpp"

#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <tuple>

namespace kiln::editing {
namespace {

auto find_like(Xform& xform, const Variation& variation) {
    return std::ranges::find_if(xform.variations, [&](const Variation& other) {
        return other.type == variation.type && other.stage == variation.stage;
    });
}

} // namespace

double starting_value(const VariationParameter& parameter, SourceApp app) {
    const Dialect dialect = dialect_of_files(app);
    // Several of flam3's defaults draw nothing. Every parameter is saved, so any program agrees on Fractorium's.
    const bool keeps_own = dialect == Dialect::jwildfire || !parameter.exists_in(dialect);
    return parameter.default_in(keeps_own ? dialect : Dialect::fractorium);
}

Variation new_variation(const VariationType& type, Stage stage, SourceApp app) {
    Variation variation{&type, stage};
    for (const VariationParameter& parameter : type.parameters)
        variation.parameters.push_back(starting_value(parameter, app));
    for (const VariationText& text : type.texts) variation.texts.emplace_back(text.default_text);
    return variation;
}

std::vector<VariationChoice> search_variations(std::string_view wanted, SourceApp app) {
    const std::string words = lower_case(trimmed(wanted));
    std::vector<VariationChoice> found;
    for (const VariationType& type : variation_types()) {
        for (const Stage stage : {Stage::pre, Stage::regular, Stage::post}) {
            const std::string name = variation_name({&type, stage}, app), key = lower_case(name);
            if (key.find(words) == std::string::npos) continue;
            if (variation_attribute(key, app) != VariationAttribute{&type, stage, -1}) continue;
            found.push_back(
                {name, new_variation(type, stage, app), type.flam3_number >= 0 && stage == type.plain_stage()});
        }
    }
    std::ranges::sort(found, {}, [&](const VariationChoice& choice) {
        const std::string key = lower_case(choice.name);
        const bool is_form = choice.variation.stage != choice.variation.type->plain_stage() && !choice.in_flam3;
        return std::tuple(key != words, !key.starts_with(words), is_form, key);
    });
    return found;
}

void add_variation(Xform& xform, const Variation& variation) {
    const auto present = find_like(xform, variation);
    if (present == xform.variations.end())
        xform.variations.push_back(variation);
    else if (present->weight == 0)
        present->weight = variation.weight;
}

void replace_variation(Xform& xform, std::size_t index, const Variation& variation) {
    Variation& old = xform.variations.at(index);
    const auto present = find_like(xform, variation);
    if (present == xform.variations.end()) {
        old = {variation.type, variation.stage, old.weight, variation.parameters, variation.texts};
    } else if (&*present != &old) {
        present->weight += old.weight;
        xform.variations.erase(xform.variations.begin() + long(index));
    }
}

void set_parameter(Variation& variation, std::size_t parameter, double value, SourceApp app) {
    double& stored = variation.parameters.at(parameter);
    const VariationParameter& declared = variation.type->parameters[parameter];
    if (declared.exists_in(dialect_of_files(app))) stored = declared.clamped(value, dialect_of_files(app));
}

} // namespace kiln::editing
