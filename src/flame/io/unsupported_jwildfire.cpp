// Finds the features of a JWildfire flame that Kiln cannot draw and that no single attribute's value reveals.

#include "flame/io/unsupported.hpp"
#include "util/text.hpp"

namespace kiln {

CurveFields::CurveFields(std::span<const Field> fields) {
    // A curve that has been read leaves only its editor's attributes behind.
    for (const Field& field : fields)
        for (const std::string_view suffix : {"_point_count", "_selected_idx", "_view_xmin"})
            if (field.key.ends_with(suffix))
                prefixes_.insert(std::string_view(field.key).substr(0, field.key.size() - suffix.size()));
}

bool CurveFields::has(const Field& field) const {
    // What follows the prefix has at most two words, as `_view_xmin` does.
    std::string_view prefix = field.key;
    for (int words = 0; words < 2; ++words)
        if (prefixes_.contains(prefix = prefix.substr(0, prefix.rfind('_'))) && prefix != field.key) return true;
    return field.name.find("Curve_") != not_found;
}

std::vector<std::string_view> enabled_curves(std::span<const Field> fields) {
    constexpr std::string_view suffix = "_enabled";
    const CurveFields curves(fields);
    std::vector<std::string_view> prefixes;
    for (const Field& field : fields)
        if (field.key.ends_with(suffix) && is_one_of(field.value, "true") && curves.has(field))
            prefixes.push_back(field.name.substr(0, field.name.size() - suffix.size()));
    return prefixes;
}

void check_motion_curves(std::span<const Field> fields, Flame& flame, ReadAs reading) {
    // These curves belong to the palette's editor, or act only through a feature that is reported if it is on.
    constexpr std::string_view harmless[] = {"grad_edit_", "gradienteditor", "sld_render_", "weightingfield",
                                             "material"};
    for (const std::string_view name : enabled_curves(fields)) {
        const std::string key = lower_case(name);
        if (std::ranges::none_of(harmless, [&](std::string_view start) { return key.starts_with(start); }))
            refuse_unless_drawn({fields.front().location(), fmt::format("the motion curve {}", name)}, flame, reading);
    }
}

void check_weighting_field(std::span<const Field> fields, Flame& flame) {
    const auto type = std::ranges::find(fields, "wfield_type", &Field::key);
    const auto acts = [](const Field& field) {
        if (field.key.starts_with("wfield_")) return field.key.ends_with("_intensity") && !is_one_of(field.value, "0");
        return field.key.ends_with("intensitycurve_enabled") && is_one_of(field.value, "true");
    };
    if (type != fields.end() && !is_one_of(type->value, "none") && std::ranges::any_of(fields, acts))
        flame.info.unsupported.push_back(type->unsupported());
}

} // namespace kiln
