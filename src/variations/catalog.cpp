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

const VariationType* find_variation(std::string_view name) {
    for (const VariationType& type : variation_types())
        if (type.name == name) return &type;
    return nullptr;
}

std::vector<double> default_parameters(const VariationType& type, Dialect dialect) {
    std::vector<double> values;
    for (const VariationParameter& parameter : type.parameters) {
        const auto own_default = dialect == Dialect::fractorium ? parameter.fractorium_default : std::nullopt;
        values.push_back(own_default.value_or(parameter.default_value));
    }
    return values;
}

} // namespace kiln
