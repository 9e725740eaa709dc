#include "flame/io/animation_rules.hpp"

#include "flame/io/attributes.hpp"
#include "flame/settings.hpp"
#include "util/text.hpp"

#include <fmt/ranges.h>

namespace kiln {
namespace {

constexpr double max_loop_number = 1e6;
constexpr std::string_view rgb_fraction_key = "hsv_rgb_palette_blend";

} // namespace

bool read_rule(const Field& field, Flame& flame) {
    bool is_read = false;
    visit_rules(flame, [&]<class Value>(std::string_view name, std::optional<Value>& rule) {
        if (name != usual_name(field.key, flame.info.app)) return;
        std::optional<Value> value;
        if constexpr (std::is_enum_v<Value>) {
            value = parse_keyword<Value>(field.value);
        } else {
            value = parse_number(field.value);
            if (value && name != rgb_fraction_key && (*value < 0 || *value > max_loop_number)) return;
        }
        is_read = value.has_value();
        if (is_read) rule = value;
    });
    return is_read;
}

std::vector<Warning> check_unread_rules(const Flame& flame) {
    const Location& where = flame.info.location;
    std::vector<Warning> warnings;
    for (const Attribute& attribute : flame.info.other_attributes) {
        const std::string key = lower_case(attribute.name), text = excerpt(attribute.value);
        visit_rules(flame, [&]<class Value>(std::string_view name, const std::optional<Value>& rule) {
            if (name != usual_name(key, flame.info.app)) return;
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
