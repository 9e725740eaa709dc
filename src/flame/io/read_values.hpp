#pragma once
// Reads an attribute into a member of the model, by the member's type.

#include "flame/io/unsupported.hpp"
#include "flame/settings.hpp"

namespace kiln {

/// Returns false for a keyword that Kiln does not know, which is reported as unsupported and should be kept.
template <class Value> bool read_value(const Field& field, Value& value, Flame& flame) {
    if constexpr (requires { value.has_value(); }) {
        typename Value::value_type stated{};
        if (!read_value(field, stated, flame)) return false;
        value = stated;
    } else if constexpr (std::is_enum_v<Value>) {
        const auto parsed = parse_keyword<Value>(field.value);
        value = parsed.value_or(value);
        if (std::is_same_v<Value, Randomness> && !parsed) field.refuse("box-muller or flam3");
        // JWildfire draws an unknown kernel as its default one.
        if (!std::is_same_v<Value, RadialKernel> && !parsed)
            flame.info.unsupported.push_back(field.unsupported_value());
        return parsed.has_value();
    } else if constexpr (std::is_same_v<Value, Affine<double>>) {
        const auto [a, d, b, e, c, f] = field.numbers<6>();
        value = {a, b, c, d, e, f};
    } else if constexpr (std::is_same_v<Value, std::string>) {
        value = field.value;
    } else if constexpr (std::is_same_v<Value, int>) {
        value = field.whole(number_of(field, flame));
    } else if constexpr (std::is_arithmetic_v<Value>) {
        value = Value(number_of(field, flame));
    } else {
        value = field.numbers<std::tuple_size_v<Value>>();
    }
    return true;
}

/// A visitor for the lists in settings.hpp. It reads a field into the setting whose name is `key`.
struct SettingReader {
    const Field& field;
    std::string_view key;
    Flame& flame;
    bool& is_read;

    void operator()(std::string_view name, auto& member, bool /*always*/ = false) const {
        if (name.size() == key.size() && lower_case(name) == key) is_read = read_value(field, member, flame);
    }
};

} // namespace kiln
