// How files spell variations and their parameters.

#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <unordered_map>

namespace kiln {
namespace {

using AttributeTable = std::unordered_map<std::string, VariationAttribute>;

bool has_usual_spelling(const VariationType& type, Stage stage, Dialect dialect) {
    if (dialect == Dialect::fractorium && !type.fractorium_runs_as.empty()) return false;
    if (type.has(trait::pre_only)) return stage == Stage::pre;
    if (type.has(trait::post_only)) return stage == Stage::post;
    return stage != Stage::pre || type.pre_name.empty() || dialect == Dialect::fractorium;
}

std::string stage_prefix(const VariationType& type, Stage stage) {
    if (stage == Stage::post || type.has(trait::post_only)) return "post_";
    return stage == Stage::pre && !type.has(trait::pre_only) ? "pre_" : "";
}

/// Where two variations claim one spelling, the usual names win over other names, and those over other prefixes.
AttributeTable make_attribute_table(Dialect dialect) {
    AttributeTable table;
    // An empty `name` leaves the weight out.
    const auto add = [&](const VariationType& type, std::string_view name, const std::string& prefix) {
        for (const Stage stage : {Stage::pre, Stage::regular, Stage::post}) {
            if (!has_usual_spelling(type, stage, dialect)) continue;
            const std::string start = stage_prefix(type, stage);
            if (!name.empty()) table.insert({start + lower_case(name), {&type, stage, -1}});
            for (int i = 0; i < int(type.parameters.size()); ++i)
                table.insert({start + lower_case(prefix) + lower_case(type.parameters[i].name), {&type, stage, i}});
        }
    };
    for (const VariationType& type : variation_types()) {
        add(type, type.name, std::string(type.name) + '_');
        if (!type.pre_name.empty()) table.insert({lower_case(type.pre_name), {&type, Stage::pre, -1}});
    }
    for (const VariationType& type : variation_types())
        for (const std::string_view name : type.other_names)
            if (!name.empty()) add(type, name, std::string(name) + '_');
    for (const VariationType& type : variation_types())
        for (const char* prefix : type.other_prefixes)
            if (prefix != nullptr) add(type, "", prefix);
    return table;
}

template <Dialect dialect> const AttributeTable& attribute_table() {
    static const AttributeTable table = make_attribute_table(dialect);
    return table;
}

} // namespace

std::optional<VariationAttribute> resolve_attribute(std::string_view name, Dialect dialect) {
    const AttributeTable& table =
        dialect == Dialect::fractorium ? attribute_table<Dialect::fractorium>() : attribute_table<Dialect::flam3>();
    const auto found = table.find(lower_case(name));
    return found == table.end() ? std::nullopt : std::optional(found->second);
}

std::string attribute_name(const VariationAttribute& attribute) {
    const VariationType& type = *attribute.type;
    std::string name = stage_prefix(type, attribute.stage).append(type.name);
    if (attribute.parameter >= 0) name.append("_").append(type.parameters[attribute.parameter].name);
    return name;
}

std::string apophysis_name(const VariationAttribute& attribute) {
    if (attribute.stage != Stage::regular || attribute.parameter < 0) return {};
    const VariationParameter& parameter = attribute.type->parameters[attribute.parameter];
    const char* prefix = attribute.type->other_prefixes[0];
    if (!parameter.apophysis_name.empty() || prefix == nullptr) return std::string(parameter.apophysis_name);
    return std::string(prefix).append(parameter.name);
}

std::optional<int> find_parameter(const VariationType& type, std::string_view name) {
    const std::string wanted = lower_case(name);
    for (int i = 0; i < int(type.parameters.size()); ++i)
        if (lower_case(type.parameters[i].name) == wanted) return i;
    return std::nullopt;
}

} // namespace kiln
