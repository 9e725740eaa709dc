#include "flame/io/attributes.hpp"

#include "flame/io/xml_tree.hpp"
#include "flame/settings.hpp"
#include "flame/variation_names.hpp"
#include "util/error.hpp"
#include "util/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace kiln {
namespace {

template <class Value> std::string spell(const Value& value) {
    if constexpr (requires { value.has_value(); })
        return value ? spell(*value) : "";
    else if constexpr (std::is_enum_v<Value>)
        return std::string(keyword(value));
    else if constexpr (std::is_convertible_v<Value, std::string_view>)
        return std::string(value);
    else if constexpr (std::is_arithmetic_v<Value>)
        return fmt::format("{}", +value);
    else if constexpr (std::is_same_v<Value, Affine<double>>)
        return spell(std::array{value.a, value.d, value.b, value.e, value.c, value.f});
    else
        return fmt::format("{}", fmt::join(value, " "));
}

class AttributeList {
public:
    /// XML allows a name once, so a second one is dropped.
    void add(std::string_view name, const auto& value) {
        if (names_.insert(lower_case(name)).second) attributes_.push_back({printable(name), printable(spell(value))});
    }

    /// Where the file repeated a name, this writes the later value, which is the one that counts.
    void add_kept(const std::vector<Attribute>& attributes) {
        std::map<std::string, const std::string*> last;
        for (const auto& [name, value] : attributes) last[lower_case(name)] = &value;
        for (const Attribute& attribute : attributes) add(attribute.name, *last[lower_case(attribute.name)]);
    }

    std::vector<Attribute> take() && { return std::move(attributes_); }

private:
    std::vector<Attribute> attributes_;
    std::set<std::string> names_;
};

void add_variations(AttributeList& list, const Xform& xform, SourceApp app) {
    const std::vector<std::string> names = variation_names(xform, app);
    for (std::size_t index = 0; index < names.size(); ++index) {
        const Variation& variation = xform.variations[index];
        const std::string& name = names[index];
        list.add(name, variation.weight);
        for (std::size_t i = 0; i < variation.parameters.size(); ++i) {
            const VariationParameter& parameter = variation.type->parameters[i];
            // flam3 would warn about this parameter of a variation that it otherwise knows.
            const bool upsets_flam3 = parameter.unknown_to_flam3 && name == variation.type->name;
            if (variation.parameters[i] != parameter.default_value || !upsets_flam3)
                list.add(fmt::format("{}_{}", name, parameter.name), variation.parameters[i]);
        }
    }
}

/// The xform's other attributes, without those that an edit has overruled, such as a parameter of a variation that the
/// xform has since been given.
std::vector<Attribute> still_unread(const Xform& xform, SourceApp app) {
    std::vector<Attribute> kept = xform.other_attributes;
    std::erase_if(kept, [&](const Attribute& attribute) {
        if (attribute.name == "color_type" && lower_case(attribute.value) == "none") return xform.colour_speed != 0;
        const auto meaning = variation_attribute(lower_case(attribute.name), app);
        return meaning && std::ranges::any_of(xform.variations, [&](const Variation& variation) {
                   return variation.type == meaning->type && variation.stage == meaning->stage;
               });
    });
    return kept;
}

/// Apophysis reads only `curves`, and only the other four attributes can hold more than four points.
void add_curves(AttributeList& list, const Curves& curves) {
    if (curves == Curves{}) return;
    std::vector<double> first_points;
    bool all_have_four = true;
    for (const auto& [name, member] : curve_attributes) {
        Curve curve = curves.*member;
        all_have_four &= curve.size() == 4;
        if (curve.empty()) curve = {{0, 0}, {0, 0}, {1, 1}, {1, 1}};
        curve.resize(4);
        for (const auto [x, y, weight] : curve) first_points.insert(first_points.end(), {x, y, weight});
    }
    list.add("curves", first_points);
    if (all_have_four) return;
    for (const auto& [name, member] : curve_attributes) {
        std::vector<double> points;
        for (const CurvePoint& point : curves.*member) points.insert(points.end(), {point.x, point.y});
        list.add(name, points);
    }
}

void add_settings(AttributeList& list, const Flame& flame) {
    static const auto defaults = [] {
        std::map<std::string_view, std::string> texts;
        const Flame plain;
        visit_settings(plain, [&](std::string_view name, const auto& value, bool) { texts[name] = spell(value); });
        return texts;
    }();
    visit_settings(flame, [&](std::string_view name, const auto& value, bool always) {
        const bool keyword_was_unknown =
            std::ranges::find(flame.info.other_attributes, name, &Attribute::name) != flame.info.other_attributes.end();
        if (spell(value) != defaults.at(name) || (always && !keyword_was_unknown)) list.add(name, value);
    });
}

/// The `version` attribute to write. It must name the flame's program, since it decides the look when it is read.
std::string_view version_of(const Flame& flame) {
    // A flame with a 3D camera and no version would be read as Apophysis's.
    if (app_of(flame.info.version) == flame.info.app &&
        !(flame.camera.view3d.is_in_use() && flame.info.version.empty()))
        return flame.info.version;
    return flame.info.app == SourceApp::fractorium ? "EMBER" : keyword(flame.info.app);
}

} // namespace

std::vector<std::string> variation_names(const Xform& xform, SourceApp app) {
    std::vector<std::string> names;
    std::map<std::string, int> uses;
    for (const Variation& variation : xform.variations) {
        std::string& name = names.emplace_back(variation_name(variation, app));
        if (const int use = uses[name]++) name += fmt::format("#{}#", use);
    }
    return names;
}

std::vector<Attribute> attributes_of(const Flame& flame) {
    AttributeList list;
    if (!flame.info.name.empty()) list.add("name", flame.info.name);
    if (const std::string_view version = version_of(flame); !version.empty()) list.add("version", version);
    list.add("size", std::array{flame.camera.width, flame.camera.height});
    add_settings(list, flame);
    add_curves(list, flame.tone.curves);
    visit_rules(flame, flame.info.app, [&](std::string_view name, const auto& rule) {
        if (rule) list.add(name, rule);
    });
    list.add_kept(flame.info.other_attributes);
    return std::move(list).take();
}

std::vector<Attribute> attributes_of(const Layer& layer) {
    std::vector<Attribute> attributes = layer.element_attributes.value_or(std::vector<Attribute>());
    auto weight = std::ranges::find(attributes, "weight", [](const Attribute& one) { return lower_case(one.name); });
    // JWildfire's own spelling of the weight stays, unless the weight has changed.
    const double stated = weight == attributes.end() ? 1 : parse_number(weight->value).value_or(1);
    if (stated != layer.weight) attributes.insert(attributes.begin(), {"weight", spell(layer.weight)});
    return attributes;
}

std::vector<Attribute> attributes_of(const Xform& xform, bool is_final, SourceApp app) {
    AttributeList list;
    if (!is_final) list.add("weight", xform.weight);
    list.add("color", xform.colour);
    list.add("color_speed", xform.colour_speed);
    list.add("animate", xform.animate);
    if (xform.animate_origin != 0) list.add("animate_origin", xform.animate_origin);
    if (xform.direct_colour != 1) list.add("var_color", xform.direct_colour);
    add_variations(list, xform, app);
    list.add("coefs", xform.affine);
    if (xform.post != Affine<double>{}) list.add("post", xform.post);
    if (!is_final && !xform.xaos.empty()) list.add("chaos", xform.xaos);
    list.add("opacity", xform.opacity);
    if (!xform.name.empty()) list.add("name", xform.name);
    list.add_kept(still_unread(xform, app));
    return std::move(list).take();
}

} // namespace kiln
