#pragma once
// The variations as data, for code that reads, writes, lists or prepares them.

#include "variations/kernel/formula.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

struct VariationParameter {
    std::string name; ///< Without the variation's name: "power" for julian_power.
    double default_value;
};

struct VariationType {
    int id;               ///< Its place in variation_types() and for visit_variation(); not stable between builds.
    std::string name;     ///< As files spell it.
    std::string cpp_name; ///< Its class template with the namespaces, for generated kernels.
    int flam3_number;     ///< -1 if flam3 lacks it.
    std::vector<VariationParameter> parameters;
    std::string header; ///< The one that defines it, as an #include spells it.
    u32 traits;         ///< Bits from kiln::trait.
    std::vector<double> (*construct)(double, const Affine<double>&, std::span<const double>, Dialect, Stage);
    /// Takes what prepare() gave.
    VariationNotes (*notes)(std::span<const double> members);

    /// The members of its struct, derived ones included, for these inputs.
    std::vector<double> prepare(double weight, const Affine<double>& affine, std::span<const double> values,
                                Dialect dialect = Dialect::flam3, Stage stage = Stage::regular) const;
};

std::span<const VariationType> variation_types();

/// Null if there is none of exactly that name.
const VariationType* find_variation(std::string_view name);

/// What an attribute of an xform sets.
struct VariationAttribute {
    const VariationType* type;
    Stage stage;
    int parameter; ///< An index into type->parameters, or -1 for the weight.

    bool operator==(const VariationAttribute&) const = default;
};

/// Understands the pre_ and post_ forms and other programs' spellings, and ignores case.
std::optional<VariationAttribute> resolve_attribute(std::string_view name);

/// The usual spelling, which resolve_attribute() reads back.
std::string attribute_name(const VariationAttribute& attribute);

/// The index of a parameter written without its variation's name, as Fractorium allows. Ignores case.
std::optional<int> find_parameter(const VariationType& type, std::string_view name);

/// The values of parameters that a file leaves out.
std::vector<double> default_parameters(const VariationType& type, Dialect dialect);

} // namespace kiln
