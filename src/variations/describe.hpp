#pragma once
// Turns a variation's declaration into its entry in the catalogue. Only the sources that CMake generates for the
// catalogue include this, before any formula, and so only they see what KILN_CATALOG_ONLY encloses.

#define KILN_CATALOG_ONLY(...) __VA_ARGS__

#include "variations/catalog.hpp"
#include "variations/kernel/declaration.hpp"

#include <cstddef>
#include <cstring>
#include <utility>

namespace kiln::variations {

using Kind = VariationParameter::Kind;
constexpr VariationParameter::Range reals(double low, double high) { return {low, high}; }
constexpr VariationParameter::Range integers(double low, double high) { return {low, high, true}; }

/// A parameter has its member's name unless its declaration gives another.
constexpr VariationParameter named_after(std::string_view member, VariationParameter parameter) {
    if (parameter.name.empty()) parameter.name = member;
    return parameter;
}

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

template <class V>
VariationNotes prepare(const Variation& use, const Affine<double>& affine, Dialect dialect, double* values) {
    const V variation = construct<V>(use, affine, Context<double>::of(dialect, use.stage),
                                     std::make_index_sequence<parameter_count<V>>());
    std::memcpy(values, &variation, sizeof(V));
    if constexpr (requires { variation.notes(); }) return variation.notes();
    return {};
}

template <class V> constexpr VariationType describe(std::string_view cpp_name, std::string_view header) {
    static_assert(offsetof(V, weight) == 0, "KILN_VARIATION must open the struct");
    VariationType type;
    if constexpr (requires { V::declared_facts; }) type = V::declared_facts;
    type.name = V::declared_name;
    type.flam3_number = V::declared_flam3_number;
    type.traits = traits_of<V>();
    type.parameters = {V::declared_parameters, parameter_count<V>};
    type.cpp_name = cpp_name;
    type.header = header;
    type.in_general_kernel = header.starts_with("variations/formulas/core/");
    type.value_count = sizeof(V) / sizeof(double);
    type.prepare = prepare<V>;
    return type;
}

} // namespace kiln::variations
