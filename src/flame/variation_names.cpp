#include "flame/variation_names.hpp"

namespace kiln {

std::optional<VariationAttribute> variation_attribute(std::string_view key, SourceApp app) {
    return resolve_attribute(key, app == SourceApp::fractorium ? Dialect::fractorium : Dialect::flam3);
}

std::pair<std::string, std::string> split_use(const std::string& key) {
    const std::size_t begin = key.find('#'), end = key.rfind('#') + 1;
    if (begin == std::string::npos) return {key, {}};
    return {key.substr(0, begin) + key.substr(end), key.substr(begin, end - begin)};
}

std::string use_mark(int earlier_uses) { return earlier_uses == 0 ? "" : '#' + std::to_string(earlier_uses) + '#'; }

std::string variation_name(const Variation& variation, SourceApp app) {
    const VariationType& type = *variation.type;
    if (app == SourceApp::fractorium && !type.fractorium_runs_as.empty())
        return attribute_name({find_variation(type.fractorium_runs_as), variation.stage, -1});
    if (app != SourceApp::fractorium && variation.stage == Stage::pre && !type.pre_name.empty())
        return std::string(type.pre_name);
    return attribute_name({variation.type, variation.stage, -1});
}

} // namespace kiln
