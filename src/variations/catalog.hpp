#pragma once
// The variations as data, for code that reads, writes, lists or prepares them. All of it is copied from the
// declarations in formulas/.

#include "variations/kernel/formula.hpp"
#include "variations/table_cache.hpp"
#include "variations/variation.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kiln {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// One parameter of a variation. KILN_VARIATION gives its default by position, and any other field by name.
struct VariationParameter {
    /// Angles are in radians. A toggle is on or off, a mode chooses among behaviours, and a seed feeds a hash.
    enum class Kind : u8 { real, integer, angle, toggle, mode, seed };
    struct Range {
        double low, high;
        bool integers_only = false;
        bool truncates = false; ///< Whether a fraction is dropped instead of rounded.
    };
    /// What JWildfire has otherwise, for a variation that it shares with other programs.
    struct InJwildfire {
        std::optional<double> default_value;
        std::optional<Range> limits;
        std::string_view name;
        bool is_absent = false; ///< JWildfire lacks the parameter.
        bool is_extra = false;  ///< Only JWildfire has the parameter.
    };

    double default_value;
    std::string_view name; ///< The name in files: "power" for julian_power. It defaults to the member's name.
    Kind kind = Kind::real;
    std::optional<double> fractorium_default;
    std::string_view apophysis_name; ///< The whole attribute in Apophysis, if `other_prefixes` does not give it.
    bool omits_underscore = false;   ///< Outside JWildfire, the name follows the variation's directly: q_ode01.
    bool unknown_to_flam3 = false;   ///< Another program added this parameter to one of flam3's variations.
    /// A value that is read or edited is clamped to these limits. The formula gets it rounded as well.
    Range limits{-unlimited, unlimited};
    double at_most = unlimited;    ///< A larger magnitude would take too much time or memory, and is refused.
    std::optional<Range> typical;  ///< Random flames draw from this range. Without one they keep the default.
    std::optional<double> neutral; ///< The value with which the variation does nothing, or nearly; see PaddingShape.
    bool is_borrowed = true;       ///< A key in which the variation has no weight takes a neighbouring key's value.
    bool unflattens = false;       ///< Any value but 0 counts as VariationType::unflattens for the regular form.

    InJwildfire jwildfire;

    bool exists_in(Dialect dialect) const {
        return !(dialect == Dialect::jwildfire ? jwildfire.is_absent : jwildfire.is_extra);
    }
    std::string_view name_in(Dialect dialect) const {
        return dialect == Dialect::jwildfire && !jwildfire.name.empty() ? jwildfire.name : name;
    }
    Range limits_in(Dialect dialect) const {
        return dialect == Dialect::jwildfire ? jwildfire.limits.value_or(limits) : limits;
    }
    double default_in(Dialect dialect) const;
    double clamped(double value, Dialect dialect = Dialect::flam3) const {
        return std::clamp(value, limits_in(dialect).low, limits_in(dialect).high);
    }
    /// Whether a blend must jump from one key's value to the next, because the values between mean something else.
    bool is_switch() const { return kind == Kind::toggle || kind == Kind::mode || kind == Kind::seed; }
};

/// A parameter whose value is a text. JWildfire's files hold it as hexadecimal bytes.
struct VariationText {
    /// An `unsupported` text, such as the name of a picture, must be empty for Kiln to draw the variation.
    enum class Kind : u8 { plain, formula, flame, unsupported };

    std::string_view name, default_text;
    Kind kind = Kind::plain;
};

/// The texts of one variation, in a form that a constant can hold.
class VariationTexts {
public:
    constexpr VariationTexts() = default;
    constexpr VariationTexts(std::initializer_list<VariationText> texts) {
        for (const VariationText& text : texts) texts_[size_++] = text;
    }

    const VariationText* begin() const { return texts_; }
    const VariationText* end() const { return texts_ + size_; }
    std::size_t size() const { return size_; }
    const VariationText& operator[](std::size_t index) const { return texts_[index]; }

private:
    VariationText texts_[5] = {};
    std::size_t size_ = 0;
};

/// Which programs have a variation's formula. `plugins` stands for all but JWildfire.
enum class Origin : u8 { plugins, jwildfire, both };

/// Draws the points of a flame file's text, for a variation that holds a sub-flame.
using FlameSampler = std::vector<float> (*)(const std::string& text);

/// All that a variation's derived members and its table may depend on.
struct VariationInputs {
    const Variation& use; ///< It must have every parameter.
    Affine<double> affine;
    Dialect dialect = Dialect::flam3;
    bool preserves_z = false;
    std::span<const float> palette; ///< Red, green and blue of each entry, from 0 to 255.
    FlameSampler sample_flame = nullptr;

    std::string text(std::size_t index) const;
};

/// A variation's numbers, ready for apply_variation().
struct VariationValues {
    std::vector<double> members; ///< The members of its struct, derived ones included.
    SharedTable table;           ///< Null if the variation has none.
    VariationNotes notes;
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
    /// The names in JWildfire of a variation that other programs share, if `name` is not the only one. A name that
    /// starts with pre_ or post_ stands for that form. Files are written with the first name of a form.
    std::string_view jwildfire_names[4];
    VariationTexts texts;

    std::string_view name; ///< The usual name in files.
    int flam3_number = -1; ///< flam3's number for the variation, or -1 if flam3 lacks it.
    /// A variation of JWildfire's alone has one form, and `name` is the whole of its name. It may share that name with
    /// a variation of the other programs.
    Origin origin = Origin::plugins;
    u32 traits = 0; ///< Bits from kiln::trait.
    std::span<const VariationParameter> parameters;

    int id = 0;                ///< The index in variation_types() and the back ends' tables; not stable between builds.
    std::string_view cpp_name; ///< The class that runs the formula in generated kernels; see AsWritten.
    std::string_view header;   ///< The header that defines the template, as an #include spells it.
    /// Whether the GPU's precompiled kernel holds the variation. Any other runs there only in NVRTC's kernels.
    bool in_general_kernel = false;
    u32 memory_size = 0; ///< The number of Reals that a walker keeps for each use.
    /// Throws Error if the variation's table cannot be made.
    VariationValues (*prepare)(const VariationInputs& inputs) = nullptr;

    bool has(u32 any_of_traits) const { return (traits & any_of_traits) != 0; }
    /// The stage of the variation's usual or only form.
    Stage plain_stage() const {
        return has(trait::pre_only) ? Stage::pre : has(trait::post_only) ? Stage::post : Stage::regular;
    }
    bool has_form(Stage stage) const {
        return stage == plain_stage() || (origin != Origin::jwildfire && plain_stage() == Stage::regular);
    }
};

std::span<const VariationType> variation_types();

/// The variation with exactly that name, or null. Of two with one name, it is the one that the dialect's program has.
const VariationType* find_variation(std::string_view name, Dialect dialect = Dialect::flam3);

/// The values of the parameters that a file leaves out.
std::vector<double> default_parameters(const VariationType& type, Dialect dialect);

/// What an attribute of an xform sets.
struct VariationAttribute {
    const VariationType* type;
    Stage stage;
    int parameter = -1; ///< An index into type->parameters, or -1.
    int text = -1;      ///< An index into type->texts, or -1.

    bool is_weight() const { return parameter < 0 && text < 0; }
    bool operator==(const VariationAttribute&) const = default;
};

/// The meaning of an attribute in any case. JWildfire's dialect knows only that program's names. The others know any
/// program's spelling, with a pre_ or post_ prefix or none.
std::optional<VariationAttribute> resolve_attribute(std::string_view name, Dialect dialect = Dialect::flam3);

/// The usual spelling of an attribute; empty for a parameter that the dialect's program lacks.
std::string attribute_name(const VariationAttribute& attribute, Dialect dialect = Dialect::flam3);

/// Whether a file in this dialect can name this form of the variation.
bool has_name_in(const VariationType& type, Stage stage, Dialect dialect);

/// The spelling that Apophysis needs for an attribute; empty if it reads the usual one.
std::string apophysis_name(const VariationAttribute& attribute);

/// The index of a parameter that is written without its variation's name, in any case.
std::optional<int> find_parameter(const VariationType& type, std::string_view name);

} // namespace kiln
