#pragma once
// A flame as a list of named numbers, so that two can be compared whatever the order of their variations.

#include "flame/io/read.hpp"
#include "flame/look.hpp"
#include "flame/settings.hpp"
#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace kiln::test {

using Numbers = std::map<std::string, double>;

inline void add_numbers(Numbers& numbers, const std::string& place, const Xform& xform) {
    const auto add = [&](const std::string& name, std::initializer_list<double> values) {
        int index = 0;
        for (const double value : values) numbers[fmt::format("{} {} {}", place, name, index++)] = value;
    };
    add("weight, colour, speed, opacity", {xform.weight, xform.colour, xform.colour_speed, xform.opacity});
    add("animate", {xform.animate});
    add("var_color", {xform.direct_colour});
    for (const auto& [name, m] : {std::pair("coefs", xform.affine), std::pair("post", xform.post)})
        add(name, {m.a, m.d, m.b, m.e, m.c, m.f});
    for (std::size_t i = 0; i < xform.xaos.size(); ++i)
        add("chaos less 1 to " + std::to_string(i), {xform.xaos[i] - 1});
    for (const Variation& variation : xform.variations) {
        add(attribute_name({variation.type, variation.stage, -1}), {variation.weight});
        // The parameters of a variation that has all but faded do not matter, and flam3 may not print them.
        if (std::abs(variation.weight) < 1e-12) continue;
        for (int i = 0; i < int(variation.parameters.size()); ++i) {
            const std::string name = attribute_name({variation.type, variation.stage, i});
            // As it would be after being written and read.
            add(name,
                {name == "super_shape_rnd" ? std::clamp(variation.parameters[i], 0.0, 1.0) : variation.parameters[i]});
        }
    }
}

inline Numbers numbers_of(const Flame& flame) {
    Numbers numbers{
        {"width", flame.camera.width}, {"height", flame.camera.height}, {"xforms", flame.first_layer().xforms.size()}};
    visit_settings(flame, [&]<class Value>(std::string_view name, const Value& value, bool /*always*/) {
        if constexpr (requires { value.has_value(); })
            numbers[std::string(name)] = value ? double(*value) : 0;
        else if constexpr (std::is_class_v<Value>)
            for (std::size_t i = 0; i < value.size(); ++i) numbers[std::string(name) + std::to_string(i)] = value[i];
        else if (name != "time")
            numbers[std::string(name)] = double(value);
    });
    numbers["gamma_threshold"] = gamma_threshold_of(flame.tone, look_of(flame));
    numbers["highlight_power"] = highlight_power_of(flame.tone, look_of(flame));
    for (std::size_t i = 0; i < flame.first_layer().xforms.size(); ++i)
        add_numbers(numbers, "xform " + std::to_string(i), flame.first_layer().xforms[i]);
    for (const Xform& xform : flame.first_layer().final_xforms) add_numbers(numbers, "final", xform);
    return numbers;
}

/// Within `tolerance`, times the number's size if that is above 1. A number that one of them lacks counts as 0.
inline testing::AssertionResult agree(const Flame& ours, const Flame& theirs, double tolerance,
                                      bool (*ignored)(const std::string&) = nullptr) {
    const auto differ = [&](double a, double b) {
        return !(std::abs(a - b) <= tolerance * std::max(1.0, std::abs(b)));
    };
    Numbers a = numbers_of(ours), b = numbers_of(theirs);
    for (const auto& [name, value] : a) b.try_emplace(name);
    for (const auto& [name, value] : b)
        if (differ(a[name], value) && !(ignored && ignored(name)))
            return testing::AssertionFailure() << name << " is " << a[name] << " and not " << value;
    if (ours.first_layer().palette.size() != theirs.first_layer().palette.size())
        return testing::AssertionFailure() << "the palettes' sizes differ";
    for (std::size_t i = 0; i < ours.first_layer().palette.size(); ++i)
        for (const auto channel : {&Rgba::r, &Rgba::g, &Rgba::b, &Rgba::a})
            if (differ(ours.first_layer().palette[i].*channel, theirs.first_layer().palette[i].*channel))
                return testing::AssertionFailure()
                       << "palette entry " << i << " has " << ours.first_layer().palette[i].*channel << " and not "
                       << theirs.first_layer().palette[i].*channel;
    return testing::AssertionSuccess();
}

inline std::vector<Flame> flames_in(const std::string& xml) {
    const FlameFile file = FlameFile::parse(xml, "keys.flame");
    std::vector<Flame> flames;
    for (std::size_t i = 0; i < file.size(); ++i) flames.push_back(file.flame(i));
    return flames;
}

} // namespace kiln::test
