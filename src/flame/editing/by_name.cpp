#include "flame/editing/by_name.hpp"

#include "flame/editing/variations.hpp"
#include "flame/io/misspelling.hpp"
#include "flame/io/read.hpp"
#include "flame/settings.hpp"
#include "flame/variation_names.hpp"

#include <algorithm>

namespace kiln::editing {
namespace {

/// What a name means in one xform.
struct NamedPart {
    VariationAttribute attribute;
    std::string mark;                 ///< Says which of several uses of the variation is meant.
    std::optional<std::size_t> index; ///< Into the xform's variations; empty if it lacks that use.
};

/// The mark of each of an xform's variations.
std::vector<std::string> use_marks(const Xform& xform) {
    std::vector<std::string> marks;
    marks.reserve(xform.variations.size());
    for (auto use = xform.variations.begin(); use != xform.variations.end(); ++use) {
        const auto is_alike = [&](const Variation& other) {
            return other.type == use->type && other.stage == use->stage;
        };
        marks.push_back(use_mark(int(std::count_if(xform.variations.begin(), use, is_alike))));
    }
    return marks;
}

std::optional<NamedPart> find_part(const Xform& xform, std::string_view name, SourceApp app) {
    const auto [key, mark] = split_use(lower_case(trimmed(name)));
    const auto attribute = variation_attribute(key, app);
    if (!attribute) return std::nullopt;
    int earlier_uses = 0;
    for (std::size_t index = 0; index < xform.variations.size(); ++index) {
        const Variation& variation = xform.variations[index];
        if (variation.type == attribute->type && variation.stage == attribute->stage &&
            use_mark(earlier_uses++) == mark)
            return NamedPart{*attribute, mark, index};
    }
    return NamedPart{*attribute, mark};
}

std::optional<std::size_t> index_of_variation(const Xform& xform, std::string_view name, SourceApp app) {
    const auto part = find_part(xform, name, app);
    return part && part->attribute.is_weight() ? part->index : std::nullopt;
}

/// The end of a message about an unknown name; empty if no known one is near it.
std::string suggestion_for(std::string_view name, const std::vector<std::string>& known) {
    const std::vector<std::string_view> names(known.begin(), known.end());
    const std::string_view nearest = nearest_name(lower_case(name), names);
    return nearest.empty() ? "" : fmt::format("; the nearest known name is {}", nearest);
}

} // namespace

std::vector<std::string> variation_names(SourceApp app) {
    std::vector<std::string> names;
    for (VariationChoice& choice : search_variations("", app)) names.push_back(std::move(choice.name));
    return names;
}

std::vector<std::string> variation_names(const Xform& xform, SourceApp app) {
    std::vector<std::string> names = use_marks(xform);
    for (std::size_t index = 0; index < names.size(); ++index)
        names[index].insert(0, variation_name(xform.variations[index], app));
    return names;
}

std::optional<double> variation_weight(const Xform& xform, std::string_view name, SourceApp app) {
    const auto index = index_of_variation(xform, name, app);
    return index ? std::optional(xform.variations[*index].weight) : std::nullopt;
}

void set_variation_weight(Xform& xform, std::string_view name, double weight, SourceApp app) {
    const auto part = find_part(xform, name, app);
    if (part && !part->attribute.is_weight()) throw make_error("{} is a parameter, not a variation", excerpt(name));
    if (!part)
        throw make_error("{}'s flames have no variation \"{}\"{}", keyword(app), excerpt(name),
                         suggestion_for(name, variation_names(app)));
    if (part->index) {
        xform.variations[*part->index].weight = weight;
        return;
    }
    Xform longer = xform;
    longer.variations.emplace_back(new_variation(*part->attribute.type, part->attribute.stage, app)).weight = weight;
    if (!part->mark.empty() && (app != SourceApp::jwildfire || use_marks(longer).back() != part->mark))
        throw make_error("{} cannot be added: only JWildfire repeats a variation, and it numbers the uses in order",
                         excerpt(name));
    xform = std::move(longer);
}

bool remove_variation(Xform& xform, std::string_view name, SourceApp app) {
    const auto index = index_of_variation(xform, name, app);
    if (index) xform.variations.erase(xform.variations.begin() + std::ptrdiff_t(*index));
    return index.has_value();
}

std::vector<std::string> parameter_names(const Xform& xform, SourceApp app) {
    const std::vector<std::string> variations = variation_names(xform, app);
    std::vector<std::string> names;
    for (std::size_t index = 0; index < variations.size(); ++index) {
        const Variation& variation = xform.variations[index];
        for (std::size_t parameter = 0; parameter < variation.parameters.size(); ++parameter)
            if (const std::string suffix = parameter_suffix(variation, parameter, app); !suffix.empty())
                names.push_back(variations[index] + suffix);
        for (const VariationText& text : variation.type->texts)
            names.push_back(fmt::format("{}_{}", variations[index], text.name));
    }
    return names;
}

std::optional<ParameterValue> parameter_value(const Xform& xform, std::string_view name, SourceApp app) {
    const auto part = find_part(xform, name, app);
    if (!part || !part->index || part->attribute.is_weight()) return std::nullopt;
    const Variation& variation = xform.variations[*part->index];
    if (part->attribute.text >= 0) return std::string(text_of(variation, part->attribute.text));
    return variation.parameters.at(part->attribute.parameter);
}

void set_parameter_value(Xform& xform, std::string_view name, const ParameterValue& value, SourceApp app) {
    const auto part = find_part(xform, name, app);
    if (!part || part->attribute.is_weight())
        throw make_error("the xform's variations have no parameter \"{}\"{}", excerpt(name),
                         suggestion_for(name, parameter_names(xform, app)));
    const VariationAttribute& attribute = part->attribute;
    if (!part->index)
        throw make_error("{} belongs to {}, which the xform lacks; give that a weight first", excerpt(name),
                         variation_name({attribute.type, attribute.stage}, app) + part->mark);
    const bool is_text = attribute.text >= 0;
    if (is_text != std::holds_alternative<std::string>(value))
        throw make_error("{} must be {}", excerpt(name), is_text ? "text" : "a number");

    Variation& variation = xform.variations[*part->index];
    if (!is_text) return set_parameter(variation, attribute.parameter, std::get<double>(value), app);
    const std::string& text = std::get<std::string>(value);
    const VariationText::Kind kind = attribute.type->texts[attribute.text].kind;
    if (kind == VariationText::Kind::unsupported && !text.empty())
        throw make_error("Kiln does not support {}", excerpt(name));
    if (kind == VariationText::Kind::flame && !text.empty())
        if (const auto needs = read_sub_flame(text, {excerpt(name)}).unsupported(); !needs.empty())
            throw make_error("Kiln does not support {}", excerpt(needs.front().name));
    while (variation.texts.size() < attribute.type->texts.size())
        variation.texts.emplace_back(text_of(variation, variation.texts.size()));
    variation.texts[attribute.text] = text;
}

} // namespace kiln::editing
