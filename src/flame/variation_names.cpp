#include "flame/variation_names.hpp"

#include "base/text.hpp"

#include <map>

namespace kiln {
namespace {

// pre_blur is a Gaussian blur everywhere but in Fractorium, where it is the pre_ form of blur.
// Outside Fractorium's files that form therefore needs a name of its own.
constexpr std::string_view fractorium_pre_blur = "pre_ember_blur";

std::string prefix_of(Stage stage) { return stage == Stage::pre ? "pre_" : stage == Stage::post ? "post_" : ""; }

Stage stage_in_name(std::string_view name) {
    return name.starts_with("pre_") ? Stage::pre : name.starts_with("post_") ? Stage::post : Stage::regular;
}

using Attributes = std::map<std::string, VariationAttribute, std::less<>>;

void add(Attributes& attributes, const std::string& name, const VariationType& type, Stage stage) {
    attributes.try_emplace(lower_case(name), VariationAttribute{&type, stage, -1});
    for (int i = 0; i < int(type.parameters.size()); ++i)
        attributes.try_emplace(lower_case(name + '_' + type.parameters[i].name), VariationAttribute{&type, stage, i});
}

Attributes all_attributes() {
    Attributes attributes;
    for (const VariationType& type : variation_types()) add(attributes, type.name, type, stage_in_name(type.name));
    for (const VariationType& type : variation_types())
        if (stage_in_name(type.name) == Stage::regular)
            for (const Stage stage : {Stage::pre, Stage::post})
                add(attributes, prefix_of(stage) + type.name, type, stage);
    add(attributes, std::string(fractorium_pre_blur), *find_variation("blur"), Stage::pre);
    add(attributes, "oscope", *find_variation("oscilloscope"), Stage::regular);
    for (const VariationParameter& parameter : find_variation("mobius")->parameters)
        if (parameter.name.starts_with("re_") || parameter.name.starts_with("im_"))
            attributes.try_emplace(parameter.name, attributes.at("mobius_" + parameter.name));
    return attributes;
}

} // namespace

std::optional<VariationAttribute> variation_attribute(std::string_view key, Program program) {
    static const Attributes attributes = all_attributes();
    const auto found = attributes.find(key == "pre_blur" && program == Program::fractorium ? fractorium_pre_blur : key);
    return found == attributes.end() ? std::nullopt : std::optional(found->second);
}

std::string variation_name(const Variation& variation, Program program) {
    const std::string& name = variation.type->name;
    if (program == Program::fractorium && name == "pre_blur") return "pre_gaussian_blur";
    if (program != Program::fractorium && name == "blur" && variation.stage == Stage::pre)
        return std::string(fractorium_pre_blur);
    return stage_in_name(name) == Stage::regular ? prefix_of(variation.stage) + name : name;
}

} // namespace kiln
