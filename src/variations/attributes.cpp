// How files spell variations and their parameters.

#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <iterator>
#include <unordered_map>

namespace kiln {
namespace {

using AttributeTable = std::unordered_map<std::string, VariationAttribute>;

constexpr Stage all_stages[] = {Stage::pre, Stage::regular, Stage::post};

std::string stage_prefix(const VariationType& type, Stage stage) {
    if (type.origin == Origin::jwildfire) return "";
    if (stage == Stage::post || type.has(trait::post_only)) return "post_";
    return stage == Stage::pre && !type.has(trait::pre_only) ? "pre_" : "";
}

/// A name of one form of a variation.
struct FormName {
    const VariationType* type;
    Stage stage;
    std::string name;
};

/// JWildfire has only the forms that it names, and not one for each stage.
std::vector<FormName> jwildfire_names(const VariationType& type) {
    if (type.origin == Origin::plugins) return {};
    if (type.jwildfire_names[0].empty()) return {{&type, type.plain_stage(), std::string(type.name)}};
    std::vector<FormName> names;
    for (const std::string_view name : type.jwildfire_names) {
        const Stage named = name.starts_with("pre_")    ? Stage::pre
                            : name.starts_with("post_") ? Stage::post
                                                        : Stage::regular;
        if (!name.empty())
            names.push_back({&type, type.has_form(named) ? named : type.plain_stage(), std::string(name)});
    }
    return names;
}

bool has_usual_spelling(const VariationType& type, Stage stage, Dialect dialect) {
    if (dialect == Dialect::fractorium && !type.fractorium_runs_as.empty()) return false;
    return type.has_form(stage) && (stage != Stage::pre || type.pre_name.empty() || dialect == Dialect::fractorium);
}

/// The names that a dialect knows. Where two are alike the earlier wins: the program's own variations over borrowed
/// ones, and usual names over other names.
std::vector<FormName> names_in(Dialect dialect) {
    std::vector<FormName> own, borrowed;
    for (const VariationType& type : variation_types()) {
        const bool is_jwildfires = type.origin == Origin::jwildfire;
        if (dialect != Dialect::jwildfire && !is_jwildfires) continue;
        auto& names = is_jwildfires == (dialect == Dialect::jwildfire) ? own : borrowed;
        std::ranges::move(jwildfire_names(type), std::back_inserter(names));
    }
    if (dialect != Dialect::jwildfire) {
        const auto add_forms = [&](const VariationType& type, std::string_view name) {
            for (const Stage stage : all_stages)
                if (!name.empty() && type.origin != Origin::jwildfire && has_usual_spelling(type, stage, dialect))
                    own.push_back({&type, stage, stage_prefix(type, stage).append(name)});
        };
        for (const VariationType& type : variation_types()) {
            add_forms(type, type.name);
            if (!type.pre_name.empty()) own.push_back({&type, Stage::pre, std::string(type.pre_name)});
        }
        for (const VariationType& type : variation_types())
            for (const std::string_view name : type.other_names) add_forms(type, name);
    }
    std::ranges::move(borrowed, std::back_inserter(own));
    return own;
}

std::string_view separator(const VariationParameter& parameter, Dialect dialect) {
    return parameter.omits_underscore && dialect != Dialect::jwildfire ? "" : "_";
}

AttributeTable make_attribute_table(Dialect dialect) {
    AttributeTable table;
    const auto add = [&](const std::string& spelling, const VariationAttribute& meaning) {
        return table.insert({lower_case(spelling), meaning}).second;
    };
    // A variation that has lost its name to another must not keep its parameters.
    std::vector<FormName> names;
    for (FormName& form : names_in(dialect))
        if (add(form.name, {form.type, form.stage})) names.push_back(std::move(form));

    const auto add_parameters = [&](const FormName& form, const auto& spell) {
        for (int i = 0; i < int(form.type->parameters.size()); ++i)
            if (const VariationParameter& parameter = form.type->parameters[i]; parameter.exists_in(dialect))
                add(spell(parameter).append(parameter.name_in(dialect)), {form.type, form.stage, i});
    };
    for (const FormName& form : names) {
        add_parameters(form, [&](const VariationParameter&) { return form.name + '_'; });
        add_parameters(form, [&](const VariationParameter& parameter) {
            return form.name + std::string(separator(parameter, dialect));
        });
        for (int i = 0; i < int(form.type->parameters.size()); ++i)
            if (const std::string_view name = form.type->parameters[i].apophysis_name;
                !name.empty() && form.stage == Stage::regular)
                add(std::string(name), {form.type, form.stage, i});
        for (int i = 0; i < int(form.type->texts.size()); ++i)
            add(form.name + '_' + std::string(form.type->texts[i].name), {form.type, form.stage, -1, i});
    }
    for (const FormName& form : names)
        for (const char* prefix : form.type->other_prefixes)
            if (prefix != nullptr)
                add_parameters(
                    form, [&](const VariationParameter&) { return stage_prefix(*form.type, form.stage) + prefix; });
    return table;
}

template <Dialect dialect> const AttributeTable& attribute_table() {
    static const AttributeTable table = make_attribute_table(dialect);
    return table;
}

std::string form_name(const VariationType& type, Stage stage, Dialect dialect) {
    if (dialect == Dialect::jwildfire)
        for (FormName& form : jwildfire_names(type))
            if (form.stage == stage) return std::move(form.name);
    return stage_prefix(type, stage).append(type.name);
}

} // namespace

std::optional<VariationAttribute> resolve_attribute(std::string_view name, Dialect dialect) {
    const AttributeTable& table = dialect == Dialect::jwildfire    ? attribute_table<Dialect::jwildfire>()
                                  : dialect == Dialect::fractorium ? attribute_table<Dialect::fractorium>()
                                                                   : attribute_table<Dialect::flam3>();
    const auto found = table.find(lower_case(name));
    return found == table.end() ? std::nullopt : std::optional(found->second);
}

std::string attribute_name(const VariationAttribute& attribute, Dialect dialect) {
    const VariationType& type = *attribute.type;
    std::string name = form_name(type, attribute.stage, dialect);
    if (attribute.text >= 0) return name.append("_").append(type.texts[attribute.text].name);
    if (attribute.parameter < 0) return name;
    const VariationParameter& parameter = type.parameters[attribute.parameter];
    if (!parameter.exists_in(dialect)) return {};
    return name.append(separator(parameter, dialect)).append(parameter.name_in(dialect));
}

bool has_name_in(const VariationType& type, Stage stage, Dialect dialect) {
    const VariationAttribute weight{&type, stage};
    return resolve_attribute(form_name(type, stage, dialect), dialect) == weight ||
           resolve_attribute(type.pre_name, dialect) == weight;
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
