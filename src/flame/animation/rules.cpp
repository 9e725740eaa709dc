#include "flame/animation/rules.hpp"

#include "flame/io/element.hpp"
#include "util/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace kiln {
namespace {

constexpr auto words(Interpolation /*tag*/) { return std::to_array<std::string_view>({"linear", "smooth"}); }
constexpr auto words(AffineBlend /*tag*/) { return std::to_array<std::string_view>({"log", "linear", "old", "older"}); }
constexpr auto words(PaletteBlend /*tag*/) {
    return std::to_array<std::string_view>({"hsv_circular", "hsv", "rgb", "sweep"});
}

constexpr std::string_view interpolation_key = "interpolation", affines_key = "interpolation_type",
                           old_affines_key = "interpolation_space", palettes_key = "palette_interpolation",
                           rgb_share_key = "hsv_rgb_palette_blend";

} // namespace

BlendRules blend_rules(const Flame& flame, std::vector<std::string>* warnings) {
    BlendRules rules;
    for (const Attribute& attribute : flame.info.other_attributes) {
        const auto read = [&]<class Enum>(Enum& rule) {
            const auto known = words(rule);
            const auto found = std::ranges::find(known, lower_case(trimmed(attribute.value)));
            if (found != known.end())
                rule = Enum(found - known.begin());
            else if (warnings)
                warnings->push_back(flame.info.location.prefix(fmt::format("{}=\"{}\" is none of {}, so {} is used",
                                                                           attribute.name, excerpt(attribute.value),
                                                                           fmt::join(known, ", "), known[int(rule)])));
        };
        const std::string key = lower_case(attribute.name);
        if (key == interpolation_key) read(rules.interpolation);
        if (key == affines_key || key == old_affines_key) read(rules.affines);
        if (key == palettes_key) read(rules.palettes);
        if (key != rgb_share_key) continue;
        const auto share = parse_number(attribute.value);
        if (!share && !attribute.value.empty())
            throw InputError(flame.info.location, "{} must be a finite number, got \"{}\"", key,
                             excerpt(attribute.value));
        rules.rgb_share = share.value_or(0);
    }
    return rules;
}

void set_blend_rules(Flame& flame, const BlendRules& rules) {
    std::erase_if(flame.info.other_attributes, [](const Attribute& attribute) {
        constexpr std::array keys = {interpolation_key, affines_key, old_affines_key, palettes_key, rgb_share_key};
        return std::ranges::count(keys, lower_case(attribute.name)) != 0;
    });
    const auto add = [&](std::string_view key, std::string_view value) {
        flame.info.other_attributes.push_back({std::string(key), std::string(value)});
    };
    const auto add_word = [&](std::string_view key, auto rule) { add(key, words(rule)[int(rule)]); };
    if (rules.interpolation != Interpolation::linear) add_word(interpolation_key, rules.interpolation);
    add_word(affines_key, rules.affines);
    add_word(palettes_key, rules.palettes);
    if (rules.rgb_share != 0) add(rgb_share_key, fmt::format("{}", rules.rgb_share));
}

} // namespace kiln
