// The different names that programs have for the same setting.

#include "flame/io/attributes.hpp"
#include "flame/io/xml_tree.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <cmath>
#include <numbers>

namespace kiln {
namespace {

constexpr std::pair<std::string_view, std::string_view> usual_names[] = {{"symmetry", "color_speed"},
                                                                         {"oversample", "supersample"},
                                                                         {"cam_persp", "cam_perspective"},
                                                                         {"cam_dist", "cam_perspective"},
                                                                         {"angle", "rotate"},
                                                                         {"cam_zoom", "zoom"},
                                                                         {"interpolation_space", "interpolation_type"}};

struct OtherName {
    std::string name;         ///< Empty if the setting has only its usual name.
    bool is_apps_own = false; ///< Whether the flame's program reads only this name.
};

OtherName other_name(const std::string& usual, SourceApp app) {
    const bool reads_old_names = app == SourceApp::apophysis || app == SourceApp::jwildfire;
    if (usual == "color_speed") return {"symmetry", reads_old_names};
    if (usual == "supersample") return {"oversample", reads_old_names};
    if (usual == "cam_perspective") return {"cam_persp", app == SourceApp::fractorium || app == SourceApp::jwildfire};
    if (usual == "new_linear" && app == SourceApp::jwildfire) return {"preserve_z", true};
    // JWildfire ignores `zoom`. In its own flames and in Fractorium's, cam_zoom already has a meaning.
    if (usual == "zoom" && app != SourceApp::jwildfire && app != SourceApp::fractorium) return {"cam_zoom"};
    if (const auto meaning = variation_attribute(lower_case(usual), app); meaning && app != SourceApp::jwildfire)
        return {apophysis_name(*meaning), app == SourceApp::apophysis};
    return {};
}

bool serves_all_apps(SourceApp app, Spellings spellings) {
    return spellings == Spellings::all ||
           (spellings == Spellings::own && (app == SourceApp::flam3 || app == SourceApp::kiln));
}

} // namespace

std::vector<Attribute> spellings_of(const Attribute& usual, SourceApp app, Spellings spellings) {
    const auto [name, is_apps_own] = other_name(usual.name, app);
    if (name.empty() || spellings == Spellings::flam3) return {usual};
    const Attribute other{name, value_under(lower_case(name), usual.value, app)};
    if (!parse_number(other.value)) return {usual};
    // The usual name comes last so that it wins, since `symmetry` cannot hold every color_speed exactly.
    if (serves_all_apps(app, spellings)) return {other, usual};
    return {is_apps_own ? other : usual};
}

std::vector<Attribute> final_colour_type(const Xform& final_xform, SourceApp app, Spellings spellings) {
    if (final_xform.colour_speed == 0 || final_xform.colour_type || app == SourceApp::jwildfire ||
        !serves_all_apps(app, spellings))
        return {};
    return {{"color_type", "DIFFUSION"}};
}

std::string_view usual_name(std::string_view key, SourceApp app) {
    if (key == "cam_zoom" && app == SourceApp::jwildfire) return key;
    if (key == "preserve_z" && app == SourceApp::jwildfire) return "new_linear";
    const auto* found = std::ranges::find(usual_names, key, [](const auto& entry) { return entry.first; });
    return found == std::end(usual_names) ? key : found->second;
}

std::string value_under(std::string_view key, const std::string& value, SourceApp app) {
    const double number = parse_number(value).value_or(0);
    if (key == "symmetry") return fmt::format("{:.15g}", 1 - 2 * number);
    if (key == "angle") return fmt::format("{}", (0 - number) * std::numbers::pi / 180);
    if (key == "cam_dist") return fmt::format("{}", number == 0 ? 0 : 1 / number);
    if (key == "cam_zoom" && app != SourceApp::fractorium) return fmt::format("{}", std::exp2(number));
    return value;
}

} // namespace kiln
