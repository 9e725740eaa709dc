#include "variations/catalog.hpp"

namespace kiln {

/// CMake generates this table from the formulas. It ends with null.
extern const VariationType* const declared_types[];

std::span<const VariationType> variation_types() {
    static const std::vector<VariationType> types = [] {
        std::vector<VariationType> numbered;
        for (int id = 0; declared_types[id] != nullptr; ++id) numbered.emplace_back(*declared_types[id]).id = id;
        return numbered;
    }();
    return types;
}

const VariationType* find_variation(std::string_view name, Dialect dialect) {
    const VariationType* found = nullptr;
    for (const VariationType& type : variation_types()) {
        if (type.name != name) continue;
        if ((type.origin == Origin::jwildfire) == (dialect == Dialect::jwildfire)) return &type;
        found = &type;
    }
    return found;
}

double VariationParameter::default_in(Dialect dialect) const {
    if (dialect == Dialect::jwildfire) return jwildfire.default_value.value_or(default_value);
    return dialect == Dialect::fractorium ? fractorium_default.value_or(default_value) : default_value;
}

std::string VariationInputs::text(std::size_t index) const {
    return index < use.texts.size() ? use.texts[index] : std::string(use.type->texts[index].default_text);
}

std::vector<double> default_parameters(const VariationType& type, Dialect dialect) {
    std::vector<double> values;
    for (const VariationParameter& parameter : type.parameters) values.push_back(parameter.default_in(dialect));
    return values;
}

} // namespace kiln
