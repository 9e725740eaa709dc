#include "flame/io/attributes.hpp"

#include "flame/io/read_jwildfire.hpp"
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

    /// Adds those settings of `part` that differ from the defaults. visit_all(part, visit) lists the settings.
    template <class Part> void add_unless_default(const Part& part, const auto& visit_all) {
        static const auto defaults = [&] {
            std::vector<std::string> texts;
            const Part plain;
            visit_all(plain, [&](std::string_view /*name*/, const auto& value) { texts.push_back(spell(value)); });
            return texts;
        }();
        auto default_text = defaults.begin();
        visit_all(part, [&](std::string_view name, const auto& value) {
            if (spell(value) != *default_text++) add(name, value);
        });
    }

    void add_spline(const std::string& prefix, const Spline& spline, bool enabled) {
        add(prefix + "_enabled", enabled ? "true" : "false");
        add(prefix + "_interpolation", spline.kind);
        add(prefix + "_point_count", spline.points.size());
        for (std::size_t index = 0; index < spline.points.size(); ++index) {
            add(fmt::format("{}_x{}", prefix, index), spline.points[index][0]);
            add(fmt::format("{}_y{}", prefix, index), spline.points[index][1]);
        }
    }

    void add_motion_curves(const std::vector<MotionCurve>& curves) {
        for (const MotionCurve& curve : curves) {
            add_spline(curve.name, curve.spline, curve.enabled);
            if (!curve.parent.empty()) add(curve.name + "_parent_curve", curve.parent);
        }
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
            const bool upsets_flam3 =
                parameter.unknown_to_flam3 && name == variation.type->name && app != SourceApp::jwildfire;
            const std::string suffix = parameter_suffix(variation, i, app);
            if (!suffix.empty() && (variation.parameters[i] != parameter.default_value || !upsets_flam3))
                list.add(name + suffix, variation.parameters[i]);
        }
        for (std::size_t i = 0; i < variation.type->texts.size(); ++i) {
            std::string digits;
            for (const unsigned char byte : text_of(variation, i))
                fmt::format_to(std::back_inserter(digits), "{:02X}", byte);
            list.add(fmt::format("{}_{}", name, variation.type->texts[i].name), digits);
        }
        if (const auto stage = variation.moved_to)
            list.add(name + "_fx_priority", stage == Stage::pre ? -1 : stage == Stage::regular ? 0 : 1);
    }
}

/// The xform's other attributes, without those that an edit has overruled, such as a parameter of a variation that the
/// xform has since been given.
std::vector<Attribute> still_unread(const Xform& xform, SourceApp app) {
    std::vector<Attribute> kept = xform.other_attributes;
    std::erase_if(kept, [&](const Attribute& attribute) {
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

void add_jwildfire_settings(AttributeList& list, const Flame& flame) {
    if (flame.info.app == SourceApp::jwildfire) list.add("cam_zoom", flame.camera.magnification);
    list.add_unless_default(flame, [](const Flame& part, const auto& visit) { visit_jwildfire_settings(part, visit); });
    if (const auto& gradient = flame.tone.gradient) {
        list.add("background_type", gradient->centre ? BackgroundType::corners_and_centre : BackgroundType::corners);
        for (std::size_t i = 0; i < gradient->corners.size(); ++i)
            list.add(gradient_attributes[i], gradient->corners[i]);
        if (gradient->centre) list.add(gradient_attributes.back(), gradient->centre);
    }
    visit_mixer_curves(flame.tone.mixer, [&](const std::string& prefix, const Spline& curve) {
        if (!curve.points.empty()) list.add_spline(prefix, curve, false);
    });
    list.add_motion_curves(flame.animation.motion_curves);
}

/// The `version` attribute to write. It must name the flame's program, since it decides the look when it is read.
std::string_view version_of(const Flame& flame, std::span<const Attribute> others) {
    const std::string& version = flame.info.version;
    // The reader would take a 3D camera for a sign of Apophysis, and some attributes for one of JWildfire.
    const bool would_mislead =
        (version.empty() && flame.camera.view3d.is_in_use()) ||
        (!names_a_known_app(version) && std::ranges::any_of(others, is_jwildfire_attribute, &Attribute::name));
    if (app_of(version) == flame.info.app && !would_mislead) return version;
    return flame.info.app == SourceApp::fractorium ? "EMBER" : keyword(flame.info.app);
}

} // namespace

std::vector<std::string> variation_names(const Xform& xform, SourceApp app) {
    std::vector<std::string> names;
    std::map<std::string, int> uses;
    for (const Variation& variation : xform.variations) {
        std::string& name = names.emplace_back(variation_name(variation, app));
        name += use_mark(uses[name]++);
    }
    return names;
}

std::vector<Attribute> attributes_of(const Flame& flame) {
    AttributeList list;
    list.add("size", std::array{flame.camera.width, flame.camera.height});
    // Only JWildfire has a magnification beside the scale.
    if (flame.info.app != SourceApp::jwildfire && flame.camera.magnification != 1)
        list.add("scale", flame.camera.scale * flame.camera.magnification);
    add_settings(list, flame);
    add_jwildfire_settings(list, flame);
    add_curves(list, flame.tone.curves);
    visit_rules(flame, flame.info.app, [&](std::string_view name, const auto& rule) {
        if (rule) list.add(name, rule);
    });
    list.add_kept(flame.info.other_attributes);
    const std::vector<Attribute> others = std::move(list).take();

    AttributeList all;
    if (!flame.info.name.empty()) all.add("name", flame.info.name);
    if (const std::string_view version = version_of(flame, others); !version.empty()) all.add("version", version);
    all.add_kept(others);
    return std::move(all).take();
}

std::vector<Attribute> attributes_of(const Layer& layer) {
    AttributeList list;
    list.add_unless_default(layer, [](const Layer& part, const auto& visit) { visit_layer_settings(part, visit); });
    list.add_motion_curves(layer.motion_curves);
    list.add_kept(layer.other_attributes);
    return std::move(list).take();
}

bool needs_layer_elements(const Flame& flame) {
    const auto needs_element = [](const Attribute& attribute) { return attribute.name != "smooth_gradient"; };
    return flame.layers.size() > 1 || std::ranges::any_of(attributes_of(flame.first_layer()), needs_element);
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
    list.add_unless_default(xform,
                            [](const Xform& part, const auto& visit) { visit_jwildfire_xform_settings(part, visit); });
    list.add_motion_curves(xform.motion_curves);
    if (!xform.name.empty()) list.add("name", xform.name);
    list.add_kept(still_unread(xform, app));
    return std::move(list).take();
}

} // namespace kiln
