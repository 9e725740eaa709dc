#pragma once
// The variations as data, for code that reads, writes, lists or prepares them. All of it is copied from the
// declarations in formulas/.

#include "variations/kernel/formula.hpp"
#include "variations/variation.hpp"

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// One parameter of a variation. KILN_VARIATION gives its default by position, and any other field by name.
struct VariationParameter {
    /// Angles are in radians. A toggle is on or off, a mode chooses among behaviours, and a seed feeds a hash.
    enum class Kind : u8 { real, integer, angle, toggle, mode, seed };
    struct Range {
        double low, high;
        bool integers_only = false;
    };

    double default_value;
    std::string_view name; ///< The name in files: "power" for julian_power. It defaults to the member's name.
    Kind kind = Kind::real;
    std::optional<double> fractorium_default;
    std::string_view apophysis_name; ///< The whole attribute in Apophysis, if `other_prefixes` does not give it.
    bool unknown_to_flam3 = false;   ///< Another program added this parameter to one of flam3's variations.
    /// A value that is read or edited is clamped to these limits.
    Range limits{-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    std::optional<Range> typical;  ///< Random flames draw from this range. Without one they keep the default.
    std::optional<double> neutral; ///< The value with which the variation does nothing, or nearly; see PaddingShape.
    bool is_borrowed = true;       ///< A key in which the variation has no weight takes a neighbouring key's value.
    bool unflattens = false;       ///< Any value but 0 counts as VariationType::unflattens for the regular form.

    double clamped(double value) const {
        return value < limits.low ? limits.low : value > limits.high ? limits.high : value;
    }
    /// Whether a blend must jump from one key's value to the next, because the values between mean something else.
    bool is_switch() const { return kind == Kind::toggle || kind == Kind::mode || kind == Kind::seed; }
};

/// A key that lacks an xform is padded with one. This is the shape of padding that blends well into a variation.
enum class PaddingShape : u8 {
    linear,
    half_turn,   ///< `linear` with a weight of -1 after a half turn, for variations that turn the plane inside out.
    neutral,     ///< The variation itself, with its parameters' neutral values.
    swapped_axes ///< The variation itself, after an affine that exchanges x and y.
};

struct VariationType {
    // KILN_FACTS sets any of the fields in this first group.
    std::string_view other_names[2]; ///< Names that other programs use. Parameters may start with them too.
    /// What may start a parameter's attribute in place of "name_". Apophysis needs the first.
    const char* other_prefixes[2] = {};
    /// The name of the pre_ form outside Fractorium, where another variation has the usual one.
    std::string_view pre_name;
    std::string_view runs_as; ///< A variation with the same formula, so that kernels need only one of the two.
    std::string_view fractorium_runs_as; ///< The variation that stands in for this one in Fractorium, which lacks it.
    /// The forms that keep an xform's z in a file from before `linear` carried z. Other xforms there are flattened.
    struct {
        bool pre, regular, post;
    } unflattens = {};
    /// Apophysis runs its built-in pre_ and post_ forms by rising number, and all plugins after them.
    struct {
        int pre = 100, post = 100;
    } apophysis_order;
    PaddingShape padding = PaddingShape::linear;

    std::string_view name; ///< The usual name in files.
    int flam3_number = -1; ///< flam3's number for the variation, or -1 if flam3 lacks it.
    u32 traits = 0;        ///< Bits from kiln::trait.
    std::span<const VariationParameter> parameters;

    int id = 0;                ///< The index in variation_types() and the back ends' tables; not stable between builds.
    std::string_view cpp_name; ///< The class template with its namespaces, for generated kernels.
    std::string_view header;   ///< The header that defines the template, as an #include spells it.
    /// Whether the GPU's precompiled kernel holds the variation. Any other runs there only in NVRTC's kernels.
    bool in_general_kernel = false;
    u32 value_count = 0; ///< The number of Reals in the variation's struct.
    /// Works out the struct's members, derived ones included, into `values`. `use` must have every parameter.
    VariationNotes (*prepare)(const Variation& use, const Affine<double>& affine, Dialect dialect, double* values) = {};

    bool has(u32 any_of_traits) const { return (traits & any_of_traits) != 0; }
    /// The stage that `name` stands for when no prefix is added to it.
    Stage plain_stage() const { return has(trait::pre_only) ? Stage::pre : Stage::regular; }
};

std::span<const VariationType> variation_types();

/// The variation with exactly that name, or null.
const VariationType* find_variation(std::string_view name);

/// The values of the parameters that a file leaves out.
std::vector<double> default_parameters(const VariationType& type, Dialect dialect);

/// What an attribute of an xform sets.
struct VariationAttribute {
    const VariationType* type;
    Stage stage;
    int parameter; ///< An index into type->parameters, or -1 for the weight.

    bool operator==(const VariationAttribute&) const = default;
};

/// The meaning of an attribute in any case, with a pre_ or post_ prefix or none, and in any program's spelling.
std::optional<VariationAttribute> resolve_attribute(std::string_view name, Dialect dialect = Dialect::flam3);

/// The usual spelling of an attribute.
std::string attribute_name(const VariationAttribute& attribute);

/// The spelling that Apophysis needs for an attribute; empty if it reads the usual one.
std::string apophysis_name(const VariationAttribute& attribute);

/// The index of a parameter that is written without its variation's name, in any case.
std::optional<int> find_parameter(const VariationType& type, std::string_view name);

} // namespace kiln
