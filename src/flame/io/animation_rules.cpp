#include "flame/io/animation_rules.hpp"

#include "flame/io/attributes.hpp"
#include "flame/settings.hpp"
#include "util/text.hpp"

#include <fmt/ranges.h>

namespace kiln {
namespace {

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

} // namespace kiln
