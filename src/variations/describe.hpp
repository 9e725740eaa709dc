#pragma once
// Turns a variation's declaration into its entry in the catalogue. Only the sources that CMake generates for the
// catalogue include this, before any formula, and so only they see what KILN_CATALOG_ONLY encloses.

#define KILN_CATALOG

#include "util/error.hpp"
#include "variations/catalog.hpp"
#include "variations/kernel/declaration.hpp"

#include <cstddef>
#include <cstring>
#include <utility>

namespace kiln::variations {

using Kind = VariationParameter::Kind;
using TextKind = VariationText::Kind;
using Range = VariationParameter::Range;
constexpr Range reals(double low = -unlimited, double high = unlimited) { return {low, high}; }
constexpr Range integers(double low = -unlimited, double high = unlimited) { return {low, high, true}; }
constexpr Range truncated(double low = -unlimited, double high = unlimited) { return {low, high, true, true}; }

/// The origins of the variations that have no number in flam3; see Origin. JWildfire shares those that have one.
namespace from {
inline constexpr int plugins = -1, jwildfire = -2, both = -3;
}

/// A parameter has its member's name, and the kind that its limits imply, unless its declaration says otherwise.
constexpr VariationParameter named_after(std::string_view member, VariationParameter parameter) {
    if (parameter.name.empty()) parameter.name = member;
    if (parameter.kind == Kind::real && parameter.limits.integers_only)
        parameter.kind = parameter.limits.low == 0 && parameter.limits.high == 1 ? Kind::toggle : Kind::integer;
    return parameter;
}

/// Appends the bytes of a number, a function pointer, a text or an array of numbers to the key of a table.
template <class T> void append_to_key(std::string& key, const T& part) {
    if constexpr (requires { part.data(); }) {
        append_to_key(key, part.size());
        key.append(reinterpret_cast<const char*>(part.data()), part.size() * sizeof(*part.data()));
    } else {
        key.append(reinterpret_cast<const char*>(&part), sizeof(part));
    }
}

template <class Function, class... Arguments>
SharedTable table_from(Function* function, const Arguments&... arguments) {
    std::string key;
    append_to_key(key, function);
    (append_to_key(key, arguments), ...);
    return cached_table(key, [&] { return function(arguments...); });
}

inline std::vector<float> copy_table(std::span<const float> numbers) { return {numbers.begin(), numbers.end()}; }

/// The last of a variation's declared parameters is a filler, because an array cannot be empty.
template <class V> constexpr std::size_t parameter_count = std::size(V::declared_parameters) - 1;

/// Initialises the members in order. A derived member before `affine` or `context` has the wrong type, and is refused.
template <class V, std::size_t... I>
V construct(const Variation& use, const Affine<double>& affine, Context<double> context, std::index_sequence<I...>) {
    const auto with = [&](auto... inputs) { return V{use.weight, use.parameters[I]..., inputs...}; };
    if constexpr (requires { V::affine, V::context; })
        return with(affine, context);
    else if constexpr (requires { V::affine; })
        return with(affine);
    else if constexpr (requires { V::context; })
        return with(context);
    else
        return with();
}

/// This is not inlined, which keeps the hundreds of copies of prepare() small.
[[gnu::noinline]] inline VariationValues values_of(const void* variation, std::size_t bytes) {
    VariationValues values{std::vector<double>(bytes / sizeof(double))};
    std::memcpy(values.members.data(), variation, bytes);
    return values;
}

template <class V> VariationValues prepare(const VariationInputs& inputs) {
    const auto context = Context<double>::of(inputs.dialect, inputs.use.stage, inputs.preserves_z);
    const V variation =
        construct<V>(inputs.use, inputs.affine, context, std::make_index_sequence<parameter_count<V>>());
    VariationValues values = values_of(&variation, sizeof(V));
    if constexpr (requires { variation.notes(); }) values.notes = variation.notes();
    if constexpr (requires { V::has_table; }) values.table = variation.make_table(inputs);
    return values;
}

template <class V> constexpr VariationType describe(std::string_view cpp_name, std::string_view header) {
    static_assert(offsetof(V, weight) == 0, "KILN_VARIATION must open the struct");
    static_assert(memory_size_of<V>() <= max_memory_size);
    VariationType type;
    if constexpr (requires { V::declared_facts; }) type = V::declared_facts;
    type.name = V::declared_name;
    constexpr int origin = V::declared_origin;
    type.flam3_number = std::max(origin, -1);
    type.origin = origin == from::plugins     ? Origin::plugins
                  : origin == from::jwildfire ? Origin::jwildfire
                                              : Origin::both;
    type.traits = traits_of<V>();
    if (type.flam3_number >= 0 && (type.traits & trait::curved) == 0) type.traits |= trait::flat;
    type.parameters = {V::declared_parameters, parameter_count<V>};
    type.cpp_name = cpp_name;
    type.header = header;
    type.in_general_kernel = header.starts_with("variations/formulas/core/");
    type.memory_size = memory_size_of<V>();
    type.prepare = prepare<V>;
    return type;
}

} // namespace kiln::variations
