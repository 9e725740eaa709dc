#include "flame/animation/key.hpp"

#include "flame/animation/affines.hpp"
#include "flame/io/animation_rules.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <cmath>
#include <numbers>

namespace kiln {
namespace {

using Wave = Oscillation::Wave;

double wave_height(Wave wave, double turns) {
    const double part = turns - std::floor(turns), angle = 2 * std::numbers::pi * part;
    if (wave == Wave::sine) return std::sin(angle);
    if (wave == Wave::hill) return (1 - std::cos(angle)) / 2;
    return part <= 0.25 ? 4 * part : part <= 0.75 ? 2 - 4 * part : 4 * part - 4;
}

bool is_element(const std::string& xml, std::string_view name) {
    return lower_case(std::string_view(xml).substr(1, xml.find_first_of(" />") - 1)) == name;
}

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
    constexpr std::array<std::pair<std::string_view, double Xform::*>, 6> numbers = {
        {{"weight", &Xform::weight},
         {"color", &Xform::colour},
         {"color_speed", &Xform::colour_speed},
         {"opacity", &Xform::opacity},
         {"animate", &Xform::animate},
         {"var_color", &Xform::direct_colour}}};
    for (const auto& [key, member] : numbers) {
        if (field.key != key) continue;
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

/// Fractorium gives an xform that has pre_ variations and no regular one a linear, which must fade like any other.
void state_implied_linear(Xform& xform) {
    const auto has = [&](Stage stage) {
        return std::ranges::any_of(xform.variations,
                                   [&](const Variation& one) { return one.stage == stage && one.weight != 0; });
    };
    if (!has(Stage::pre) || has(Stage::regular)) return;
    std::erase_if(xform.variations, [](const Variation& one) { return one.stage == Stage::regular; });
    xform.variations.push_back({find_variation("linear")});
}

} // namespace

Key::Key(Flame flame, std::vector<Warning>* warnings) : flame_(std::move(flame)), loop_rules_(flame_.loop) {
    for (Warning& warning : check_unread_rules(flame_))
        if (warnings) warnings->push_back(std::move(warning));
    for_each_xform(flame_.first_layer(), [&](Xform& xform) { read_extras(xform, warnings); });
    if (warnings && std::ranges::any_of(flame_.info.other_elements,
                                        [](const std::string& xml) { return is_element(xml, "flame_motion"); }))
        warnings->push_back(
            {Warning::Kind::unsupported, flame_.info.location, "<flame_motion> is not supported, so it moves nothing"});
    flame_.info.other_attributes = std::vector<Attribute>();
    flame_.info.other_elements = std::vector<std::string>();
    flame_.info.unsupported.clear();
    flame_.blend = flame_.blend.normalised();
    flame_.loop = {};
}

void Key::read_extras(Xform& xform, std::vector<Warning>* warnings) {
    if (flame_.info.app == SourceApp::fractorium) state_implied_linear(xform);
    xform.name.clear();
    Extras& extras = extras_.emplace_back();
    for (const Attribute& kept : std::exchange(xform.other_attributes, {})) {
        const auto meaning = variation_attribute(lower_case(kept.name), flame_.info.app);
        const auto value = parse_number(kept.value);
        if (!meaning || meaning->parameter < 0 || !value) continue;
        auto use = find_use(extras.absent, meaning->type, meaning->stage);
        if (use == extras.absent.end())
            use = extras.absent.insert(use, absent_variation(extras_.size(), *meaning->type, meaning->stage));
        use->parameters.at(meaning->parameter) = *value;
    }

    for (const std::string& xml : std::exchange(xform.other_elements, {})) {
        if (!is_element(xml, "motion")) continue;
        pugi::xml_document document;
        if (!document.load_string(xml.c_str())) throw InputError(xform.location, "broken XML in this xform's <motion>");
        Oscillation& motion = extras.motion.emplace_back();
        for (const pugi::xml_attribute attribute : document.document_element().attributes()) {
            const MotionField field{lower_case(attribute.name()), attribute.value(), xform.location};
            if (read_wave(field, motion) || read_amplitude(field, motion)) continue;
            if (const auto meaning = variation_attribute(field.key, flame_.info.app))
                motion.terms.push_back(variation_term(xform, *meaning, field.number()));
            else if (warnings && parse_number(field.value) != 0)
                warnings->push_back(
                    {Warning::Kind::unsupported, xform.location,
                     fmt::format("{} in this xform's <motion> is not supported and is ignored", excerpt(field.key))});
        }
    }
}

Oscillation::Term Key::variation_term(Xform& xform, const VariationAttribute& attribute, double amplitude) const {
    const auto place =
        std::size_t(find_use(xform.variations, attribute.type, attribute.stage) - xform.variations.begin());
    if (place == xform.variations.size())
        xform.variations.push_back(absent_variation(extras_.size() - 1, *attribute.type, attribute.stage));
    return {[place, parameter = attribute.parameter](Xform& moved) -> double& {
                Variation& variation = moved.variations[place];
                return parameter < 0 ? variation.weight : variation.parameters[parameter];
            },
            amplitude};
}

Key Key::turned(double turns) const {
    Key key = *this;
    spin_xforms(key.flame_, turns);
    return key;
}

bool Key::has_motion() const {
    return std::ranges::any_of(extras_, [](const Extras& extras) { return !extras.motion.empty(); });
}

Flame Key::moved(double phase) const {
    Flame flame = flame_;
    auto extras = extras_.begin();
    for_each_xform(flame.first_layer(), [&](Xform& xform) {
        const std::vector<Oscillation>& motions = extras++->motion;
        if (motions.empty()) return;
        for (const Oscillation& motion : motions) {
            const double offset = wave_height(motion.wave, motion.frequency * phase);
            for (const Oscillation::Term& term : motion.terms) term.number(xform) += term.amplitude * offset;
        }
        xform.weight = std::max(xform.weight, 0.0);
        xform.opacity = std::max(xform.opacity, 0.0);
        xform.colour = std::clamp(xform.colour, 0.0, 1.0);
    });
    return flame;
}

Variation Key::absent_variation(std::size_t place, const VariationType& type, Stage stage) const {
    if (place < extras_.size()) {
        const std::vector<Variation>& absent = extras_[place].absent;
        if (const auto use = find_use(absent, &type, stage); use != absent.end()) return *use;
    }
    const Dialect dialect = flame_.info.app == SourceApp::fractorium ? Dialect::fractorium : Dialect::flam3;
    return {&type, stage, 0, default_parameters(type, dialect)};
}

void remove_motion(Flame& flame) {
    for_each_xform(flame.first_layer(), [](Xform& xform) {
        std::erase_if(xform.other_elements, [](const std::string& xml) { return is_element(xml, "motion"); });
    });
}

} // namespace kiln
