#include "flame/foreign.hpp"

#include "base/text.hpp"

#include <cmath>
#include <map>

namespace kiln {
namespace {

/// Each attribute with the values, separated by `|`, at which it does nothing. `*` is any value.
using NeutralValues = std::map<std::string_view, std::string_view, std::less<>>;

const NeutralValues flame_settings = {
    {"background_image", ""},
    {"balancing_blue", "1"},
    {"balancing_green", "1"},
    {"balancing_red", "1"},
    {"cam_dof_shape", "bubble"},
    {"cam_pos_x", "0"},
    {"cam_pos_y", "0"},
    {"cam_pos_z", "0"},
    {"cam_roll", "0"},
    {"cam_zdimish", "0"},
    {"contrast", "1"},
    {"fg_opacity", "1"},
    {"gradient_map", ""},
    {"low_density_brightness", "0|0.2|0.24"},
    {"mixer_mode", "off"},
    {"motion_blur_length", "0"},
    {"new_dof", "0"},
    {"post_blur_radius", "0"},
    {"post_symmetry_type", "none"},
    {"saturation", "1"},
    {"shading_shading", "flat"},
    {"sld_render_enabled", "0"},
    {"stereo3d_mode", "none"},
    {"white_level", "200|220"},
};

const NeutralValues layer_settings = {{"density", "1"}, {"gradient_map", ""}, {"weight", "1"}};

const NeutralValues xform_attributes = {
    // Editors' notes, animation, and parameters that no program acts on.
    {"amw_amp", "*"},
    {"auger_half_scale", "*"},
    {"enabled", "*"},
    {"name", "*"},
    {"post_auger_half_scale", "*"},
    {"pre_auger_half_scale", "*"},
    {"var_order", "*"},
    // JWildfire. A speed or a material acts only through another attribute, which is reported.
    {"antialias_amount", "*"},
    {"antialias_radius", "*"},
    {"color_type", "diffusion|none|unset"},
    {"material", "*"},
    {"material_speed", "*"},
    {"mirror_pre_post_translations", "*"},
    {"mod_contrast_speed", "*"},
    {"mod_gamma_speed", "*"},
    {"mod_hue_speed", "*"},
    {"mod_saturation_speed", "*"},
    {"wfield_type", "none"},
    {"yzcoefs", "1 0 0 1 0 0"},
    {"yzpost", "1 0 0 1 0 0"},
    {"zxcoefs", "1 0 0 1 0 0"},
    {"zxpost", "1 0 0 1 0 0"},
};

bool same_word(std::string_view a, std::string_view b) {
    const auto x = parse_number(a), y = parse_number(b);
    return x && y ? std::abs(*x - *y) < 1e-6 : lower_case(a) == b;
}

bool is_one_of(std::string_view value, std::string_view choices) {
    if (choices == "*") return true;
    const std::size_t bar = choices.find('|');
    return std::ranges::equal(split_words(value), split_words(choices.substr(0, bar)), same_word) ||
           (bar != std::string_view::npos && is_one_of(value, choices.substr(bar + 1)));
}

/// False if the table does not have the field.
bool check_against(const NeutralValues& table, const Field& field, Flame& flame) {
    const auto found = table.find(field.key);
    if (found == table.end()) return false;
    if (!is_one_of(field.value, found->second)) flame.unsupported.push_back(field.unsupported());
    return true;
}

void read_background(std::span<const Field> fields, Flame& flame) {
    const Field* first = nullptr;
    for (const Field& field : fields) {
        if (field.key == "background_type" && is_one_of(field.value, "single_color")) return;
        if (!field.key.starts_with("background_") || !is_one_of(field.key.substr(11), "ul|ur|ll|lr|cc")) continue;
        if (!first) first = &field;
        if (field.numbers<3>() != first->numbers<3>()) {
            flame.unsupported.push_back({field.location(), "background gradient"});
            return;
        }
    }
    if (!first || std::ranges::find(fields, "background", &Field::key) != fields.end()) return;
    flame.background = first->numbers<3>();
    // From here on the colour is `background`, and a copy of it could go stale.
    std::erase_if(flame.other_attributes, [](const Attribute& kept) {
        return kept.name.starts_with("background_") && kept.name != "background_image";
    });
}

/// A variation's weight is a number; other text is somebody's note.
bool could_be_a_weight(std::string_view value) {
    value = trimmed(value);
    const bool numeric = value.find_first_of("0123456789+-.") == 0 || is_one_of(value, "nan|inf|infinity");
    return numeric && parse_number(value) != 0;
}

} // namespace

void read_foreign_settings(std::span<const Field> fields, Flame& flame) {
    read_background(fields, flame);
    const bool reads_contrast = flame.program == Program::jwildfire;
    for (const Field& field : fields)
        if (reads_contrast || field.key != "contrast") check_against(flame_settings, field, flame);
}

void read_foreign_layer(std::span<const Field> fields, Flame& flame) {
    for (Field field : fields) {
        const std::string name = "layer " + field.key;
        field.name = name;
        check_against(layer_settings, field, flame);
    }
}

void read_foreign_xform(std::span<const Field> fields, Flame& flame) {
    std::map<std::string_view, const Field*> by_key;
    for (const Field& field : fields) by_key[field.key] = &field;
    // No variation has a longer name, and the search stays linear for an attribute that does.
    constexpr std::size_t longest_name = 64;
    const auto is_parameter = [&](std::string_view key) {
        // JWildfire gives every variation a priority, and nothing else.
        if (by_key.contains(std::string(key) + "_fx_priority")) return false;
        for (std::size_t end = key.find('_'); end < longest_name; end = key.find('_', end + 1))
            if (by_key.contains(key.substr(0, end))) return true;
        return false;
    };
    for (const Field& field : fields) {
        if (check_against(xform_attributes, field, flame)) continue;
        const bool is_motion_curve = field.name.find("Curve_") != std::string_view::npos;
        if (is_motion_curve || field.key.starts_with("wfield_") || field.key.ends_with("_fx_priority")) continue;
        if (could_be_a_weight(field.value) && !is_parameter(field.key))
            flame.unsupported.push_back(field.unsupported());
    }
}

} // namespace kiln
