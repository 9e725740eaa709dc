#include "flame/variation_names.hpp"

namespace kiln {

Dialect dialect_of_files(SourceApp app) {
    return app == SourceApp::fractorium  ? Dialect::fractorium
           : app == SourceApp::jwildfire ? Dialect::jwildfire
                                         : Dialect::flam3;
}

std::optional<VariationAttribute> variation_attribute(std::string_view key, SourceApp app) {
    return resolve_attribute(key, dialect_of_files(app));
}

std::pair<std::string, std::string> split_use(const std::string& key) {
    const std::size_t begin = key.find('#'), end = key.rfind('#') + 1;
    if (begin == std::string::npos) return {key, {}};
    return {key.substr(0, begin) + key.substr(end), key.substr(begin, end - begin)};
}

std::string use_mark(int earlier_uses) { return earlier_uses == 0 ? "" : '#' + std::to_string(earlier_uses) + '#'; }

std::string variation_name(const Variation& variation, SourceApp app) {
    const VariationType& type = *variation.type;
    if (app == SourceApp::jwildfire) return attribute_name({&type, variation.stage}, Dialect::jwildfire);
    if (app == SourceApp::fractorium && !type.fractorium_runs_as.empty())
        return attribute_name({find_variation(type.fractorium_runs_as), variation.stage, -1});
    if (app != SourceApp::fractorium && variation.stage == Stage::pre && !type.pre_name.empty())
        return std::string(type.pre_name);
    return attribute_name({variation.type, variation.stage, -1});
}

std::string parameter_suffix(const Variation& variation, std::size_t parameter, SourceApp app) {
    const Dialect dialect = dialect_of_files(app);
    const std::string whole = attribute_name({variation.type, variation.stage, int(parameter)}, dialect);
    return whole.empty() ? whole : whole.substr(attribute_name({variation.type, variation.stage}, dialect).size());
}

std::string_view text_of(const Variation& variation, std::size_t index) {
    return index < variation.texts.size() ? std::string_view(variation.texts[index])
                                          : variation.type->texts[index].default_text;
}

std::vector<std::size_t> flame_texts_of(const Variation& variation) {
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < std::min(variation.texts.size(), variation.type->texts.size()); ++i)
        if (variation.type->texts[i].kind == VariationText::Kind::flame && !variation.texts[i].empty())
            indices.push_back(i);
    return indices;
}

} // namespace kiln
