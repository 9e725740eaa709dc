// Changes the attributes of one tag, under the names that the file has for them.

#include "flame/io/revise_steps.hpp"
#include "flame/io/write_elements.hpp"
#include "flame/settings.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <cmath>
#include <functional>
#include <map>
#include <set>

namespace kiln {
namespace {

/// Compares two values of a setting, allowing for the rounding of one that the file holds as `symmetry` or `angle`.
bool same_value(std::string_view key, const std::string& a, const std::string& b) {
    if (a == b) return true;
    if (key != "color_speed" && key != "rotate" && key != "cam_perspective") return false;
    const double x = parse_number(a).value_or(0), y = parse_number(b).value_or(0);
    return std::abs(x - y) <= 1e-14 * std::max(std::abs(x), key == "color_speed" ? 1.0 : 0.0);
}

/// The start tag of an element that is being revised. Its maps' keys are settings' usual names, in lower case.
struct StartTag {
    Element element;
    std::map<std::string, std::string> values; ///< The value that each setting reads as now.
    std::multimap<std::string, Field> fields;  ///< The attributes that give each setting.
    /// Gives the text that a field needs for its setting's new value; nothing if the field cannot express it.
    std::function<std::optional<std::string>(const Field&, const std::string&)> value_for;
    /// Gives the attributes to add for a setting that has no field.
    std::function<std::vector<Attribute>(const Attribute&)> spell;

    StartTag(const Element& of, const std::vector<Attribute>& present) : element(of) {
        for (const auto& [name, value] : present) values.emplace(lower_case(name), value);
    }

    void remove(const std::string& key, Splices& splices) {
        const auto [first, last] = fields.equal_range(key);
        for (auto field = first; field != last; ++field) splices.remove(field->second);
        fields.erase(first, last);
        values.erase(key);
    }

    /// Changes the setting's fields. Returns false if the setting has to be added at the end of the tag.
    bool change(const std::string& key, const std::string& value, Splices& splices) {
        const auto [first, last] = fields.equal_range(key);
        std::vector<std::optional<std::string>> texts;
        bool is_new = false;
        for (auto field = first; field != last; ++field) {
            const auto& text = texts.emplace_back(value_for(field->second, value));
            is_new |= text && *text != field->second.value;
        }
        // If no field needs new text, a later attribute overrules them all, so the setting moves to the end.
        auto text = texts.begin();
        for (auto field = first; field != last; ++field, ++text) {
            if (const auto& wanted = *text; is_new && wanted)
                splices.set(field->second, *wanted);
            else
                splices.remove(field->second);
        }
        return is_new;
    }

    void revise(const std::vector<Attribute>& wanted, Splices& splices) {
        std::vector<Attribute> added;
        for (const Attribute& attribute : wanted) {
            const std::string key = lower_case(attribute.name);
            const auto present = values.extract(key);
            if (present && same_value(key, present.mapped(), attribute.value)) continue;
            if (!change(key, attribute.value, splices)) std::ranges::move(spell(attribute), std::back_inserter(added));
        }
        while (!values.empty()) remove(std::string(values.begin()->first), splices);
        splices.add(element, added);
    }
};

std::set<std::string> keys_of(const std::vector<Attribute>& attributes) {
    std::set<std::string> keys;
    for (const Attribute& attribute : attributes) keys.insert(lower_case(printable(attribute.name)));
    return keys;
}

bool is_curve(std::string_view key) {
    return key == "overall_curve" || key == "red_curve" || key == "green_curve" || key == "blue_curve";
}

/// Gives an xform's fields the names that attributes_of() has for them, such as bwraps_space for bwraps7_space.
class VariationKeys {
public:
    VariationKeys(std::span<const Field> fields, SourceApp app) : app_(app) {
        std::map<std::string, int> counts;
        for (const Field& field : fields) {
            const auto [key, use] = split_use(field.key);
            const auto meaning = variation_attribute(key, app);
            if (!meaning || !meaning->is_weight()) continue;
            const std::string plain = lower_case(variation_name({meaning->type, meaning->stage}, app));
            if (uses_.contains({plain, use})) continue;
            const int number = counts[plain]++;
            const std::string name = plain + use_mark(number);
            uses_[{plain, use}] = name;
            file_names_[name] = field.name;
        }
    }

    /// The field's name in attributes_of(), in lower case; empty if it does not belong to a variation.
    std::string key_of(const Field& field) const {
        constexpr std::string_view priority = "_fx_priority";
        auto [key, use] = split_use(field.key);
        const bool is_priority = key.ends_with(priority);
        if (is_priority) key.resize(key.size() - priority.size());
        const auto meaning = variation_attribute(key, app_);
        if (!meaning) return {};
        const std::string plain = lower_case(variation_name({meaning->type, meaning->stage}, app_));
        const auto found = uses_.find({plain, use});
        const std::string name = found == uses_.end() ? plain + use : found->second;
        if (meaning->text >= 0) return name + '_' + lower_case(meaning->type->texts[meaning->text].name);
        if (meaning->is_weight()) return is_priority ? name + std::string(priority) : name;
        return name + lower_case(parameter_suffix({meaning->type, meaning->stage}, meaning->parameter, app_));
    }

    /// The name for a new parameter, starting with the file's own spelling of its variation.
    std::string in_file(const std::string& name) const {
        const auto [key, use] = split_use(lower_case(name));
        const auto meaning = variation_attribute(key, app_);
        if (!meaning || meaning->parameter < 0) return name;
        const std::string variation = lower_case(variation_name({meaning->type, meaning->stage}, app_)) + use;
        const auto found = file_names_.find(variation);
        if (found == file_names_.end() || lower_case(found->second) == variation) return name;
        return found->second + name.substr(variation.size());
    }

private:
    SourceApp app_;
    std::map<std::pair<std::string, std::string>, std::string> uses_;
    std::map<std::string, std::string> file_names_;
};

/// Variations act in the order of their weights in the tag. This removes those that are gone or out of order, and puts
/// the weight of each new one in its place; its parameters follow at the end of the tag.
void arrange_variations(StartTag& tag, const Xform& present, const Xform& wanted, SourceApp app, Splices& splices) {
    const std::vector<std::string> names = variation_names(present, app), order = variation_names(wanted, app);
    std::vector<std::pair<std::size_t, std::string>> kept; // Each kept variation's index in `order`, and its key.
    for (std::size_t index = 0, next = 0; index < names.size(); ++index) {
        const std::string key = lower_case(names[index]);
        const std::size_t found = std::find(order.begin() + long(next), order.end(), names[index]) - order.begin();
        if (found < order.size()) {
            kept.emplace_back(found, key);
            next = found + 1;
            continue;
        }
        tag.remove(key, splices);
        tag.remove(key + "_fx_priority", splices);
        const Variation& variation = present.variations[index];
        for (std::size_t i = 0; i < variation.parameters.size(); ++i)
            tag.remove(key + lower_case(parameter_suffix(variation, i, app)), splices);
    }
    std::size_t next = 0;
    for (const auto& [index, key] : kept) {
        const auto field = tag.fields.lower_bound(key);
        for (; next < index && field != tag.fields.end() && field->first == key; ++next) {
            const Attribute weight{order[next], fmt::format("{}", wanted.variations[next].weight)};
            splices.insert_before(field->second, weight);
            tag.values[lower_case(weight.name)] = weight.value;
        }
        next = index + 1;
    }
}

} // namespace

void revise_settings(const Revision& revision) {
    const SourceApp app = revision.present.info.app;
    StartTag tag(revision.root, attributes_of(revision.present));
    std::vector<Attribute> wanted = attributes_of(revision.wanted);
    const std::set<std::string> unread = keys_of(revision.present.info.other_attributes), stated = keys_of(wanted);
    const bool is_plain = !revision.present.tone.gradient && !revision.wanted.tone.gradient;
    for (const Field& field : revision.root.fields()) {
        std::string key(usual_name(field.key, app));
        // A plain background may be a gradient with five equal colours.
        if (is_plain && std::ranges::count(gradient_attributes, key) != 0 && !unread.contains(key)) key = "background";
        if (is_curve(key) && !tag.values.contains(key) && !stated.contains(key)) key = "curves";
        tag.fields.emplace(printable(key), field);
    }
    tag.value_for = [&](const Field& field, const std::string& value) -> std::optional<std::string> {
        if (is_curve(field.key) && !stated.contains(field.key)) return std::nullopt;
        return value_under(field.key, value, app);
    };
    tag.spell = [&](const Attribute& usual) { return spellings_of(usual, revision.wanted.info.app, Spellings::own); };
    tag.revise(wanted, revision.splices);
}

void revise_layer_settings(const Revision& revision) {
    StartTag tag(revision.elements.parent, attributes_of(revision.present_layer));
    for (const Field& field : tag.element.fields()) tag.fields.emplace(printable(field.key), field);
    tag.value_for = [](const Field& /*field*/, const std::string& value) { return value; };
    tag.spell = [](const Attribute& usual) { return std::vector{usual}; };
    tag.revise(attributes_of(revision.wanted_layer), revision.splices);
}

void revise_xform(const Revision& revision, const Element& element, const Xform& present, const Xform& wanted) {
    const SourceApp app = revision.present.info.app;
    const bool is_final = element.key() == "finalxform";
    Splices& splices = revision.splices;
    if (present.other_elements != wanted.other_elements)
        return splices.replace(element, std::array{xform_xml(wanted, is_final, app, Spellings::own)});
    const std::vector<Attribute> before = attributes_of(present, is_final, app),
                                 after = attributes_of(wanted, is_final, app);
    if (before == after) return;

    const std::vector<Field> fields = element.fields();
    const auto is_numbered = [](const Field& field) { return field.key == "var" || field.key == "var1"; };
    if (present.variations != wanted.variations && std::ranges::any_of(fields, is_numbered)) {
        // The next round adds the variations by name.
        for (const Field& field : fields)
            if (is_numbered(field)) splices.remove(field);
        return;
    }
    StartTag tag(element, before);
    const VariationKeys variations(fields, app);
    const std::set<std::string> unread = keys_of(present.other_attributes), to_keep = keys_of(wanted.other_attributes);
    for (const Field& field : fields) {
        std::string key = printable(field.key);
        if (!unread.contains(key)) {
            const std::string parameter = variations.key_of(field);
            key = !parameter.empty() ? parameter : key == "plotmode" ? "opacity" : std::string(usual_name(key, app));
        }
        tag.fields.emplace(key, field);
    }
    tag.value_for = [&](const Field& field, const std::string& value) -> std::optional<std::string> {
        if (field.key == "plotmode") return std::nullopt;
        return field.key == "symmetry" ? value_under(field.key, value, app) : value;
    };
    tag.spell = [&](const Attribute& usual) {
        if (to_keep.contains(lower_case(usual.name))) return std::vector{usual};
        return spellings_of({variations.in_file(usual.name), usual.value}, app, Spellings::own);
    };
    arrange_variations(tag, present, wanted, app, splices);
    tag.revise(after, splices);
    if (is_final && present.colour_speed == 0 && !element.field("color_type"))
        splices.add(element, final_colour_type(wanted, app, Spellings::own));
}

} // namespace kiln
