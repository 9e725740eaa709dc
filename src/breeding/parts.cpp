#include "breeding/parts.hpp"

#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <algorithm>

namespace kiln::breeding {
namespace {

std::vector<const VariationType*> types_named(std::string_view names) {
    std::vector<const VariationType*> types;
    while (!names.empty()) {
        const std::string_view name = names.substr(0, names.find(' '));
        types.push_back(find_variation(name));
        if (types.back() == nullptr) throw make_error("there is no variation {}", name);
        names.remove_prefix(std::min(name.size() + 1, names.size()));
    }
    return types;
}

} // namespace

Affine<double> similarity(double size, double degrees, Vec2<double> offset) {
    const auto [x, y] = from_polar(size, degrees * pi / 180);
    return {rounded(x), rounded(-y), rounded(offset.x), rounded(y), rounded(x), rounded(offset.y)};
}

Affine<double> product(const Affine<double>& outer, const Affine<double>& inner) {
    const Affine<double> linear{outer.a, outer.b, 0, outer.d, outer.e, 0};
    const Vec2<double> x = linear({inner.a, inner.d}), y = linear({inner.b, inner.e}), o = outer({inner.c, inner.f});
    return {rounded(x.x), rounded(y.x), rounded(o.x), rounded(x.y), rounded(y.y), rounded(o.y)};
}

bool PartGenerator::allows(const VariationType* type) const {
    if (options_.pool.empty()) return options_.plugins || type->flam3_number >= 0;
    return std::ranges::count(options_.pool, type) != 0;
}

bool PartGenerator::allows(std::string_view names) const {
    return std::ranges::all_of(types_named(names), [&](const VariationType* type) { return allows(type); });
}

Variation PartGenerator::of_type(const VariationType* type, Range weight, std::span<const ParameterRange> settings) {
    Variation made{.type = type, .stage = type->plain_stage()};
    made.weight = within(weight);
    for (const VariationParameter& parameter : type->parameters) {
        const auto& typical = parameter.typical;
        const auto setting = std::ranges::find(settings, parameter.name, &ParameterRange::parameter);
        Range range = typical ? Range(typical->low, typical->high) : Range(parameter.default_value);
        if (setting != settings.end()) range = setting->range;
        double value = range.low;
        if (range.high != range.low) {
            // No whole parameter is of any use at 0.
            do value = typical && typical->integers_only ? integer(int(range.low), int(range.high)) : within(range);
            while (value == 0);
        }
        made.parameters.push_back(value);
    }
    return made;
}

Variation PartGenerator::variation(std::string_view names, Range weight,
                                   std::initializer_list<ParameterRange> settings) {
    std::vector<const VariationType*> types = types_named(names);
    std::erase_if(types, [&](const VariationType* type) { return !allows(type); });
    if (types.empty()) return of_type(one_of(options_.pool), weight, {});
    return of_type(one_of(types), weight, settings);
}

Variation PartGenerator::any_variation(std::string_view names, Range weight) {
    return options_.pool.empty() ? variation(names, weight) : of_type(one_of(options_.pool), weight, {});
}

void PartGenerator::perturb(Variation& variation, double amount) {
    for (std::size_t i = 0; i < variation.parameters.size(); ++i) {
        double& value = variation.parameters[i];
        const auto& typical = variation.type->parameters[i].typical;
        const bool is_whole = value == std::round(value);
        if (!typical) {
            if (!is_whole && value != variation.type->parameters[i].default_value)
                value = rounded(value * factor(1 + amount));
        } else if (!typical->integers_only || !is_whole) {
            value = rounded(value + about(amount * (typical->high - typical->low) / 2));
        } else if (typical->low > 0 && chance(amount)) {
            value += std::abs(value) > typical->low ? sign() : std::copysign(1, value);
        }
    }
}

Affine<double> PartGenerator::affine(Range size, Range reach, Range degrees) {
    const std::array drawn = {within(size), within(degrees), within(reach), about(pi)};
    return similarity(drawn[0], drawn[1], from_polar(drawn[2], drawn[3]));
}

Xform PartGenerator::final_xform(std::string_view names) {
    return {.affine = affine({0.6, 1.2}, {0, chance(0.5) ? 0 : 0.6}),
            .variations = {variation(names)},
            .colour_speed = 0,
            .animate = 0};
}

} // namespace kiln::breeding
