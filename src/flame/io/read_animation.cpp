#include "flame/io/read_animation.hpp"

#include "flame/io/attributes.hpp"
#include "flame/io/xml_tree.hpp"
#include "flame/settings.hpp"
#include "flame/variation_names.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <utility>

namespace kiln {
namespace {

auto find_use(auto& variations, const VariationType* type, Stage stage) {
    return std::ranges::find_if(variations,
                                [&](const Variation& one) { return one.type == type && one.stage == stage; });
}

/// An attribute of a <motion> element. Errors name the line of its xform.
struct MotionField {
    std::string key;
    std::string_view value;
    const Location& where;

    [[noreturn]] void refuse(std::string_view expected) const {
        throw InputError(where, "{} in this xform's <motion> must be {}, got \"{}\"", excerpt(key), expected,
                         excerpt(value));
    }
    double number(std::string_view text) const {
        const auto parsed = parse_number(text);
        if (!parsed && !text.empty()) refuse("a finite number");
        return parsed.value_or(0);
    }
    double number() const { return number(value); }
};

bool read_wave(const MotionField& field, Oscillation& motion) {
    using Wave = Oscillation::Wave;
    if (field.key == "motion_frequency") {
        motion.frequency = field.number();
        if (motion.frequency != std::trunc(motion.frequency)) field.refuse("whole, so that the loop closes");
        return true;
    }
    if (field.key != "motion_function") return false;
    const std::string word = lower_case(trimmed(field.value));
    if (word != "sin" && word != "triangle" && word != "hill") field.refuse("sin, triangle or hill");
    motion.wave = word == "sin" ? Wave::sine : word == "hill" ? Wave::hill : Wave::triangle;
    return true;
}

bool read_amplitude(const MotionField& field, Oscillation& motion) {
    for (const auto& [key, member] : xform_numbers) {
        if (field.key != key || key == "animate_origin") continue;
        motion.terms.push_back({[at = member](Xform& xform) -> double& { return xform.*at; }, field.number()});
        return true;
    }
    if (field.key != "coefs" && field.key != "post") return false;
    using Map = Affine<double>;
    constexpr std::array in_file_order = {&Map::a, &Map::d, &Map::b, &Map::e, &Map::c, &Map::f};
    const std::vector<std::string_view> words = split_words(field.value);
    if (words.size() != in_file_order.size()) field.refuse("6 numbers");
    const auto map = field.key == "post" ? &Xform::post : &Xform::affine;
    for (std::size_t i = 0; i < words.size(); ++i)
        motion.terms.push_back(
            {[map, at = in_file_order[i]](Xform& xform) -> double& { return xform.*map.*at; }, field.number(words[i])});
    return true;
}

bool read_variation_amplitude(const MotionField& field, Xform& xform, XformExtras& extras) {
    const auto meaning = variation_attribute(field.key, extras.app);
    if (!meaning || meaning->text >= 0) return false;
    const std::size_t index = find_use(xform.variations, meaning->type, meaning->stage) - xform.variations.begin();
    if (index == xform.variations.size())
        xform.variations.push_back(extras.absent_variation(*meaning->type, meaning->stage));
    const auto number = [index, parameter = meaning->parameter](Xform& moved) -> double& {
        return parameter < 0 ? moved.variations[index].weight : moved.variations[index].parameters[parameter];
    };
    extras.motion.back().terms.push_back({number, field.number()});
    return true;
}

constexpr double max_loop_number = 1e6;
constexpr std::string_view rgb_fraction_key = "hsv_rgb_palette_blend";

template <class Value> std::optional<Value> parse_rule(std::string_view name, std::string_view text) {
    if constexpr (std::is_enum_v<Value>) {
        return parse_keyword<Value>(text);
    } else {
        const auto number = parse_number(text);
        return name == rgb_fraction_key || (number >= 0.0 && number <= max_loop_number) ? number : std::nullopt;
    }
}

} // namespace

bool read_rule(const Field& field, Flame& flame, ReadAs reading) {
    const SourceApp app = reading == ReadAs::flam3 ? SourceApp::flam3 : flame.info.app;
    const std::string_view key = usual_name(field.key, app);
    if (reading == ReadAs::flam3 && key.starts_with("kiln_")) return false;
    bool is_read = false;
    visit_rules(flame, app, [&]<class Value>(std::string_view name, std::optional<Value>& rule) {
        if (const auto value = name == key ? parse_rule<Value>(name, field.value) : std::nullopt) {
            rule = value;
            is_read = true;
        }
    });
    return is_read;
}

std::vector<Warning> check_unread_rules(const Flame& flame) {
    const Location& where = flame.info.location;
    std::vector<Warning> warnings;
    for (const Attribute& attribute : flame.info.other_attributes) {
        const std::string key = lower_case(attribute.name), text = excerpt(attribute.value);
        visit_rules(flame, flame.info.app, [&]<class Value>(std::string_view name, const std::optional<Value>& rule) {
            if (name != usual_name(key, flame.info.app) || parse_rule<Value>(name, attribute.value)) return;
            if constexpr (std::is_enum_v<Value>)
                warnings.push_back({Warning::Kind::general, where,
                                    fmt::format("{}=\"{}\" is none of {}, so {} is used", attribute.name, text,
                                                fmt::join(keywords(Value{}), ", "), keyword(rule.value_or(Value{})))});
            else if (name != rgb_fraction_key)
                throw InputError(where, "{} must be a number from 0 to {}, got \"{}\"", key, max_loop_number, text);
            else if (!text.empty())
                throw InputError(where, "{} must be a finite number, got \"{}\"", key, text);
        });
    }
    return warnings;
}

Variation XformExtras::absent_variation(const VariationType& type, Stage stage) const {
    if (const auto use = find_use(absent, &type, stage); use != absent.end()) return *use;
    return {&type, stage, 0, default_parameters(type, dialect_of_files(app))};
}

XformExtras take_extras(Xform& xform, SourceApp app, std::vector<Warning>& warnings) {
    XformExtras extras{app};
    xform.name.clear();
    for (const Attribute& kept : std::exchange(xform.other_attributes, {})) {
        const auto meaning = variation_attribute(lower_case(kept.name), app);
        const auto value = parse_number(kept.value);
        if (!meaning || meaning->parameter < 0 || !value) continue;
        auto use = find_use(extras.absent, meaning->type, meaning->stage);
        if (use == extras.absent.end())
            use = extras.absent.insert(use, extras.absent_variation(*meaning->type, meaning->stage));
        use->parameters.at(meaning->parameter) = *value;
    }
    for (const std::string& xml : std::exchange(xform.other_elements, {})) {
        if (!is_element(xml, "motion")) continue;
        pugi::xml_document document;
        if (!document.load_string(xml.c_str())) throw InputError(xform.location, "broken XML in this xform's <motion>");
        Oscillation& motion = extras.motion.emplace_back();
        for (const pugi::xml_attribute attribute : document.document_element().attributes()) {
            const MotionField field{lower_case(attribute.name()), attribute.value(), xform.location};
            if (read_wave(field, motion) || read_amplitude(field, motion) ||
                read_variation_amplitude(field, xform, extras))
                continue;
            if (parse_number(field.value) != 0)
                warnings.push_back({Warning::Kind::unsupported, xform.location,
                                    excerpt(field.key) + " in this xform's <motion> is not supported and is ignored"});
        }
    }
    return extras;
}

bool is_element(const std::string& xml, std::string_view name) {
    return lower_case(std::string_view(xml).substr(1, xml.find_first_of(" />") - 1)) == name;
}

} // namespace kiln
