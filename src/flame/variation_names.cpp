#include "flame/variation_names.hpp"

namespace kiln {
namespace {

// pre_blur is a Gaussian blur everywhere but in Fractorium, where it is the pre_ form of blur.
// Outside Fractorium's files that form therefore needs a name of its own.
constexpr std::string_view fractorium_pre_blur = "pre_ember_blur";

} // namespace

std::optional<VariationAttribute> variation_attribute(std::string_view key, SourceApp app) {
    if (key == fractorium_pre_blur || (key == "pre_blur" && app == SourceApp::fractorium))
        return VariationAttribute{find_variation("blur"), Stage::pre, -1};
    return resolve_attribute(key);
}

std::pair<std::string, std::string> split_use(const std::string& key) {
    const std::size_t begin = key.find('#'), end = key.rfind('#') + 1;
    if (begin == std::string::npos) return {key, {}};
    return {key.substr(0, begin) + key.substr(end), key.substr(begin, end - begin)};
}

std::string variation_name(const Variation& variation, SourceApp app) {
    const std::string& name = variation.type->name;
    if (app == SourceApp::fractorium && name == "pre_blur") return "pre_gaussian_blur";
    if (app != SourceApp::fractorium && name == "blur" && variation.stage == Stage::pre)
        return std::string(fractorium_pre_blur);
    return attribute_name({variation.type, variation.stage, -1});
}

} // namespace kiln
