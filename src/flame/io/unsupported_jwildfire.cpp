// Finds the features of a JWildfire flame that Kiln cannot draw and that no single attribute's value reveals.

#include "flame/io/unsupported.hpp"
#include "util/text.hpp"
#include "variations/catalog.hpp"

namespace kiln {
namespace {

bool depth_matters(const Flame& flame) {
    const Camera3d& camera = flame.camera.view3d;
    bool matters = camera.pitch != 0 || camera.perspective != 0 || camera.dof != 0;
    for (const Layer& layer : flame.layers)
        for_each_xform(layer, [&](const Xform& xform) {
            for (const Variation& variation : xform.variations)
                matters |= variation.weight != 0 && (variation.type->traits & trait::reads_z) != 0;
        });
    return matters;
}

bool changes_picture(const Field& field, const Flame& flame) {
    const std::string& key = field.key;
    // Nearly every flame has the default kernel, so that one gets only the general warning.
    if (key == "filter_kernel") return flame.filter.radius > 0 && !is_one_of(field.value, "mitchell_smooth|gaussian");
    if (key == "preserve_z") return !is_one_of(field.value, "0") && !flame.info.new_linear && depth_matters(flame);
    if (key == "cam_dof_scale" || key == "cam_dof_fade")
        return flame.camera.view3d.dof != 0 && !is_one_of(field.value, "1");
    return key == "filter_indicator" && !is_one_of(field.value, "0");
}

} // namespace

MotionCurves::MotionCurves(std::span<const Field> fields) {
    constexpr std::string_view suffix = "_point_count";
    for (const Field& field : fields)
        if (field.key.ends_with(suffix))
            prefixes_.insert(std::string_view(field.key).substr(0, field.key.size() - suffix.size()));
}

bool MotionCurves::has(const Field& field) const {
    // What follows the prefix has at most two words, as `_view_xmin` does.
    std::string_view prefix = field.key;
    for (int words = 0; words < 2; ++words)
        if (prefixes_.contains(prefix = prefix.substr(0, prefix.rfind('_'))) && prefix != field.key) return true;
    return field.name.find("Curve_") != not_found;
}

void check_motion_curves(std::span<const Field> fields, Flame& flame, ReadAs reading) {
    constexpr std::string_view suffix = "_enabled";
    const MotionCurves curves(fields);
    for (const Field& field : fields) {
        if (!field.key.ends_with(suffix) || !is_one_of(field.value, "true") || !curves.has(field)) continue;
        const std::string_view prefix = field.name.substr(0, field.name.size() - suffix.size());
        refuse_unless_drawn({field.location(), fmt::format("the motion curve {}", prefix)}, flame, reading);
    }
}

void check_jwildfire(std::span<const Field> fields, Flame& flame, ReadAs reading) {
    for (const Field& field : fields)
        if (changes_picture(field, flame))
            refuse_unless_drawn({field.location(), fmt::format("{}=\"{}\"", field.name, excerpt(field.value))}, flame,
                                reading);
    flame.info.warnings.push_back(
        {Warning::Kind::unsupported, flame.info.location,
         "this flame is JWildfire's, but Kiln uses Apophysis's tone, filter, colouring and 3D camera, so the picture "
         "will differ: filter_kernel, antialias_amount, white_level, low_density_brightness and smooth_gradient are "
         "not applied"});
}

} // namespace kiln
