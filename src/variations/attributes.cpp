// How files spell variations and their parameters.

#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <algorithm>
#include <unordered_map>

namespace kiln {
namespace {

constexpr Stage stages[] = {Stage::pre, Stage::regular, Stage::post};

struct Spelling {
    std::string_view written, meant;
};

/// Other names for a variation, which its parameters may carry too.
constexpr Spelling other_names[] = {
    {"bwraps2", "bwraps"},
    {"bwraps7", "bwraps"},
    {"cross2", "cross"},
    {"dcztransl", "dc_ztransl"},
    {"logn", "log"},
    {"log_", "log"},
    {"radial_gaussian", "radial_blur"},
    {"scrop", "smartcrop"},
    {"spin_z", "rotate_z"},
    {"sshape", "smartshape"},
};

/// What may stand before a parameter's own name, in place of the variation's name and an underscore.
constexpr Spelling other_prefixes[] = {
    {"", "mobius"},      {"bubble_", "bubble2"}, {"cyl_", "dc_cylinder"},     {"dc_cyl_", "dc_cylinder"},
    {"lT_", "linearT"},  {"nb_", "nBlur"},       {"oscope_", "oscilloscope"}, {"pow_", "pow_block"},
    {"swtin_", "stwin"},
};

struct Default {
    std::string_view attribute;
    double value;
};

constexpr Default fractorium_defaults[] = {
    {"auger_freq", 5},
    {"auger_scale", 0.1},
    {"escher_beta", 3},
    {"fan2_x", 0.7071},
    {"fan2_y", -0.7071},
    {"lazysusan_spin", pi},
    {"mobius_re_a", 1},
    {"mobius_re_d", 1},
    {"modulus_x", 1},
    {"modulus_y", 1},
    {"pie_rotation", 0.5},
    {"popcorn2_c", 3},
    {"popcorn2_x", 0.1},
    {"popcorn2_y", 0.1},
    {"rings2_val", 1},
    {"separation_x", 1},
    {"separation_y", 1},
    {"split_xsize", 0.5},
    {"split_ysize", 0.5},
    {"stripes_space", 0.5},
    {"waves2_freqx", 2},
    {"waves2_freqy", 2},
    {"wedge_angle", pi / 2},
    {"wedge_count", 2},
    {"wedge_sph_angle", pi / 2},
    {"wedge_sph_count", 2},
    {"whorl_inside", 1},
    {"whorl_outside", 1},
};

bool is_pre_blur(const VariationType& type) { return type.name == "pre_blur"; }

bool has_form(const VariationType& type, Stage stage) {
    if (is_pre_blur(type)) return stage == Stage::pre;
    if ((type.traits & trait::post_only) != 0) return stage == Stage::post;
    // That spelling belongs to pre_blur.
    return type.name != "blur" || stage != Stage::pre;
}

std::string stage_prefix(const VariationType& type, Stage stage) {
    if (stage == Stage::post || (type.traits & trait::post_only) != 0) return "post_";
    return stage == Stage::pre && !is_pre_blur(type) ? "pre_" : "";
}

using AttributeTable = std::unordered_map<std::string, VariationAttribute>;

/// Leaves the weight out if `name` is empty.
void add_spelling(AttributeTable& table, const VariationType& type, std::string_view name, std::string_view prefix) {
    for (const Stage stage : stages) {
        if (!has_form(type, stage)) continue;
        const std::string start = stage_prefix(type, stage);
        if (!name.empty()) table.insert({start + lower_case(name), {&type, stage, -1}});
        for (int i = 0; i < int(type.parameters.size()); ++i)
            table.insert({start + lower_case(prefix) + lower_case(type.parameters[i].name), {&type, stage, i}});
    }
}

AttributeTable make_attribute_table() {
    AttributeTable table;
    for (const VariationType& type : variation_types()) add_spelling(table, type, type.name, type.name + "_");
    for (const auto& [name, meant] : other_names)
        add_spelling(table, *find_variation(meant), name, std::string(name) + "_");
    for (const auto& [prefix, meant] : other_prefixes) add_spelling(table, *find_variation(meant), "", prefix);
    return table;
}

} // namespace

std::optional<VariationAttribute> resolve_attribute(std::string_view name) {
    static const AttributeTable table = make_attribute_table();
    const auto found = table.find(lower_case(name));
    return found == table.end() ? std::nullopt : std::optional(found->second);
}

std::string attribute_name(const VariationAttribute& attribute) {
    const VariationType& type = *attribute.type;
    const std::string name = stage_prefix(type, attribute.stage) + type.name;
    return attribute.parameter < 0 ? name : name + "_" + type.parameters.at(attribute.parameter).name;
}

std::optional<int> find_parameter(const VariationType& type, std::string_view name) {
    const std::string wanted = lower_case(name);
    for (int i = 0; i < int(type.parameters.size()); ++i)
        if (lower_case(type.parameters[i].name) == wanted) return i;
    return std::nullopt;
}

std::vector<double> default_parameters(const VariationType& type, Dialect dialect) {
    std::vector<double> values;
    for (const VariationParameter& parameter : type.parameters) {
        const auto* other =
            std::ranges::find(fractorium_defaults, type.name + "_" + parameter.name, &Default::attribute);
        const bool differs = dialect == Dialect::fractorium && other != std::end(fractorium_defaults);
        values.push_back(differs ? other->value : parameter.default_value);
    }
    return values;
}

} // namespace kiln
