#include "flame/animation/loop_rules.hpp"

#include "flame/io/element.hpp"
#include "util/text.hpp"

#include <algorithm>

namespace kiln {

LoopRules loop_rules(const Flame& flame) {
    if (flame.info.app != SourceApp::fractorium) return {};
    const auto number = [&](std::string_view key) {
        constexpr double max = 1e6;
        std::optional<double> value;
        for (const Attribute& attribute : flame.info.other_attributes) {
            if (lower_case(attribute.name) != key) continue;
            value = parse_number(attribute.value);
            if (!value || *value < 0 || *value > max)
                throw InputError(flame.info.location, "{} must be a number from 0 to {}, got \"{}\"", key, max,
                                 excerpt(attribute.value));
        }
        return value;
    };
    LoopRules rules{number("rotations"), number("seconds_per_rotation"), number("blend_seconds"), number("stagger")};
    if (rules.stagger) rules.stagger = std::min(*rules.stagger, 1.0);
    const double clockwise = number("rotate_xforms_cw").value_or(0);
    rules.direction = clockwise != 0 ? -1 : 1;
    rules.blend_turns = number("rotations_per_blend").value_or(1);
    if (number("blend_rotate_xforms_cw").value_or(clockwise) != 0) rules.blend_turns = -rules.blend_turns;
    rules.eased = number("linear_blend").value_or(0) == 0;
    return rules;
}

} // namespace kiln
