#include "variations/catalog.hpp"

#include "util/error.hpp"
#include "variations/all.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <sstream>
#include <typeinfo>
#include <utility>

// Parameters are passed as one flat list, even where a variation groups them as synth does.
#pragma GCC diagnostic ignored "-Wmissing-braces"

namespace kiln {
namespace {

constexpr std::size_t count_names(std::string_view list) {
    return list.empty() ? 0 : 1 + std::count(list.begin(), list.end(), ',');
}

template <class V> constexpr bool reads_affine = requires(V variation) { variation.affine; };
template <class V> constexpr bool reads_setting = requires(V variation) { variation.setting; };

std::vector<double> as_doubles(const void* members, std::size_t bytes) {
    std::vector<double> values(bytes / sizeof(double));
    std::memcpy(values.data(), members, bytes);
    return values;
}

template <class V> std::vector<double> members_of(const V& variation) { return as_doubles(&variation, sizeof(V)); }

template <class V>
std::vector<double> construct(double weight, const Affine<double>& affine, std::span<const double> values,
                              Dialect dialect, Stage stage) {
    using Setting = variations::Setting<double>;
    const Setting setting{double(Setting::encode(dialect, stage))};
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
        if constexpr (reads_affine<V> && reads_setting<V>)
            return members_of(V{weight, affine, setting, values[I]...});
        else if constexpr (reads_affine<V>)
            return members_of(V{weight, affine, values[I]...});
        else if constexpr (reads_setting<V>)
            return members_of(V{weight, setting, values[I]...});
        else
            return members_of(V{weight, values[I]...});
    }
    (std::make_index_sequence<count_names(V::parameter_names)>());
}

template <class V> VariationNotes notes_on(std::span<const double> members) {
    V variation;
    std::memcpy(static_cast<void*>(&variation), members.data(), sizeof(V));
    return variation.notes();
}

VariationNotes no_notes(std::span<const double>) { return {}; }

template <class V> constexpr decltype(VariationType::notes) notes_function() {
    if constexpr (requires(V variation) { variation.notes(); })
        return notes_on<V>;
    else
        return no_notes;
}

/// What a variation's type says about it, kept plain so that each of the many instances is cheap to compile.
struct Declaration {
    const char *name, *source_file, *parameter_names;
    const std::type_info* type;
    int flam3_number;
    u32 traits;
    std::size_t first_parameter;
    std::vector<double> (*default_members)();
    decltype(VariationType::construct) construct;
    decltype(VariationType::notes) notes;
};

template <class V> constexpr Declaration declaration_of() {
    return {V::name,
            V::source_file,
            V::parameter_names,
            &typeid(V),
            V::flam3_number,
            traits_of<V>(),
            1 + (reads_affine<V> ? sizeof(Affine<double>) / sizeof(double) : 0) + (reads_setting<V> ? 1 : 0),
            [] { return members_of(V{}); },
            construct<V>,
            notes_function<V>()};
}

std::string template_name(const std::type_info& type) {
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                      std::free);
    return {name.get(), std::strcspn(name.get(), "<")};
}

VariationType describe(const Declaration& declared, int id) {
    const std::string path = declared.source_file;
    VariationType type{.id = id,
                       .name = declared.name,
                       .cpp_name = template_name(*declared.type),
                       .flam3_number = declared.flam3_number,
                       .header = "variations/formulas/" + path.substr(path.rfind('/') + 1),
                       .traits = declared.traits,
                       .construct = declared.construct,
                       .notes = declared.notes};
    const std::vector<double> defaults = declared.default_members();
    std::istringstream names(declared.parameter_names);
    for (std::string name; std::getline(names >> std::ws, name, ',');)
        type.parameters.push_back({name, defaults.at(declared.first_parameter + type.parameters.size())});
    return type;
}

template <template <class> class... V> std::vector<VariationType> describe_all(VariationList<V...>) {
    static constexpr Declaration declarations[] = {declaration_of<V<double>>()...};
    std::vector<VariationType> types;
    for (const Declaration& declared : declarations) types.push_back(describe(declared, int(types.size())));
    return types;
}

} // namespace

std::vector<double> VariationType::prepare(double weight, const Affine<double>& affine, std::span<const double> values,
                                           Dialect dialect, Stage stage) const {
    if (values.size() != parameters.size())
        throw make_error("{} takes {} parameters, got {}", name, parameters.size(), values.size());
    return construct(weight, affine, values, dialect, stage);
}

std::span<const VariationType> variation_types() {
    static const std::vector<VariationType> types = describe_all(AllVariations{});
    return types;
}

const VariationType* find_variation(std::string_view name) {
    for (const VariationType& type : variation_types())
        if (type.name == name) return &type;
    return nullptr;
}

} // namespace kiln
