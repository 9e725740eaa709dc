#include "flame/io/misspelling.hpp"
#include "flame/io/unsupported.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <set>

namespace kiln {
namespace {

const NeutralValues xform_attributes = {
    // Editors' notes, animation, and parameters that no program acts on.
    {"amw_amp", "*"},
    {"auger_half_scale", "*"},
    {"enabled", "*"},
    {"name", "*"},
    {"note_modded_for_jwildfire_workflow", "*"},
    {"post_auger_half_scale", "*"},
    {"pre_auger_half_scale", "*"},
    {"var_order", "*"},
    // JWildfire. A material acts only in solid rendering, which is reported.
    {"material", "*"},
    {"material_speed", "*"},
    {"mirror_pre_post_translations", "*"},
};

/// A variation's weight is a number; other text is somebody's note.
bool could_be_a_weight(std::string_view value) {
    value = trimmed(value);
    const bool numeric = value.find_first_of("0123456789+-.") == 0 || is_one_of(value, "nan|inf|infinity");
    return numeric && parse_number(value) != 0;
}

/// Whether the key is one of the names, an underscore and more.
bool starts_with_any(std::string_view key, const auto& names) {
    // No variation has a longer name than this. The limit keeps the search linear for a very long attribute.
    constexpr std::size_t max_name_size = 64;
    for (std::size_t end = key.find('_'); end < max_name_size; end = key.find('_', end + 1))
        if (names.contains(key.substr(0, end))) return true;
    return false;
}

/// The variations of an xform to which JWildfire has given a priority, as all but its oldest versions do.
std::set<std::string, std::less<>> declared_variations(const Element& xform) {
    constexpr std::string_view suffix = "_fx_priority";
    std::set<std::string, std::less<>> names;
    for (const Field& field : xform.fields())
        if (field.key.ends_with(suffix)) names.insert(field.key.substr(0, field.key.size() - suffix.size()));
    return names;
}

/// Tells the variations among an xform's unknown attributes from their parameters.
class UnknownAttributes {
public:
    UnknownAttributes(std::span<const Field> fields, const Flame& flame) {
        for (const Field& field : fields) keys_.insert(field.key);
        // Apophysis and Fractorium list a flame's variations in `plugins`, and JWildfire gives each a priority.
        std::set<std::string> plugins;
        const auto list = std::ranges::find(flame.info.other_attributes, "plugins", &Attribute::name);
        if (list != flame.info.other_attributes.end() && !fields.empty())
            for (const std::string_view word : split_words(truncated(list->value, 4096)))
                plugins.insert(lower_case(word));
        for (const Field& field : fields) {
            if (!plugins.contains(field.key) && !keys_.contains(field.key + "_fx_priority")) continue;
            declared_.insert(field.key);
            uses_a_declared_one_ |= could_be_a_weight(field.value);
        }
    }

    /// Whether the file itself lists this attribute as a variation.
    bool is_declared(std::string_view key) const { return declared_.contains(key); }

    bool is_parameter(std::string_view key) const {
        if (is_declared(key)) return false;
        return starts_with_any(key, keys_);
    }

    /// This guess is true only in an xform that is refused for a variation anyway, so it cannot let a flame through.
    bool is_probably_a_parameter(std::string_view key) const {
        return uses_a_declared_one_ && !declared_.contains(key);
    }

private:
    std::set<std::string_view> keys_, declared_;
    bool uses_a_declared_one_ = false;
};

/// Whether the key looks like a parameter that another program added to one of Kiln's variations, as elliptic_mode is.
bool extends_a_known_variation(std::string_view key) {
    const std::size_t end = key.rfind('_');
    return end != not_found && resolve_attribute(key.substr(0, end));
}

/// Names that differ only at the end, such as waves2 and waves3, or splits_x and splits_z, are not misspellings.
bool differs_in_ending(std::string_view a, std::string_view b) {
    const std::size_t common = std::ranges::mismatch(a, b).in1 - a.begin();
    return common == b.size() || (a.size() == b.size() && common + 1 == a.size());
}

/// The setting, or parameter of one of the xform's variations, that `key` is a misspelling of; empty if none.
std::string nearest_setting(std::string_view key, const Xform& xform, SourceApp app) {
    constexpr std::string_view settings[] = {"weight", "color", "color_speed", "symmetry", "opacity",  "animate",
                                             "coefs",  "post",  "chaos",       "plotmode", "var_color"};
    if (const std::string_view name = nearest_name(key, settings); !name.empty()) return std::string(name);
    for (const Variation& variation : xform.variations) {
        const std::string start = variation_name(variation, app) + '_';
        if (!key.starts_with(lower_case(start))) continue;
        const std::string_view word = key.substr(start.size());
        for (const VariationParameter& parameter : variation.type->parameters) {
            const std::string name = lower_case(parameter.name);
            if (name.size() >= 4 && is_misspelling(word, name) && !differs_in_ending(word, name))
                return start + std::string(parameter.name);
        }
    }
    return {};
}

std::string nearest_variation(std::string_view key) {
    if (key.size() < 5) return {};
    for (const VariationType& type : variation_types()) {
        const std::string name = lower_case(type.name);
        if (is_misspelling(key, name) && edit_distance(key, name) == 1 && !differs_in_ending(key, name))
            return std::string(type.name);
    }
    return {};
}

} // namespace

void check_unread_xform_attributes(std::span<const Field> fields, const Element& element, Xform& xform, Flame& flame,
                                   ReadAs reading) {
    // Each remark on a nearest name takes a search, so only this many items get one.
    constexpr std::size_t max_remarks = 100;
    std::size_t earlier = 0;
    for (const Layer& layer : flame.layers)
        for_each_xform(layer, [&](const Xform& other) { earlier += other.unsupported.size(); });
    const UnknownAttributes unknown(fields, flame);
    const CurveFields curves(fields);
    const bool is_jwildfire = flame.info.app == SourceApp::jwildfire;
    const std::set<std::string, std::less<>> declared =
        is_jwildfire ? declared_variations(element) : std::set<std::string, std::less<>>();
    std::set<std::string_view> skipped;
    for (const Field& field : fields) {
        if (check_against(xform_attributes, field, flame) || curves.has(field)) continue;
        if (field.key.starts_with("wfield_") || field.key.ends_with("_fx_priority") || unknown.is_parameter(field.key))
            continue;
        if (is_jwildfire && unknown.is_declared(field.key) && parse_number(field.value) == 0) {
            // JWildfire runs a variation of weight 0, which most often does nothing but may colour or hide the point.
            const bool may_act = field.key.starts_with("dc_") || field.key.starts_with("pre") ||
                                 field.key.starts_with("post") || field.key.find("crop") != not_found;
            refuse_unless_drawn(field.unsupported(), flame, may_act ? ReadAs::written : ReadAs::drawn);
            continue;
        }
        const bool is_number = could_be_a_weight(field.value),
                   remarks = earlier + flame.info.unsupported.size() < max_remarks && !unknown.is_declared(field.key);
        std::string nearest = remarks ? nearest_setting(field.key, xform, flame.info.app) : "";
        const bool is_implied = unknown.is_probably_a_parameter(field.key) && !extends_a_known_variation(field.key);
        if (nearest.empty() && (!is_number || is_implied)) continue;
        if (nearest.empty() && remarks) nearest = nearest_variation(field.key);
        Unsupported item = field.unsupported();
        if (!nearest.empty()) item.name = with_nearest_name(item.name, item.location, nearest);
        // JWildfire has renamed some parameters, and skips their old names. Every real variation is declared here.
        const bool is_skipped = !unknown.is_declared(field.key) && starts_with_any(field.key, declared);
        if (is_skipped) skipped.insert(field.name);
        refuse_unless_drawn(std::move(item), flame, is_skipped ? ReadAs::drawn : is_number ? ReadAs::written : reading);
    }
    std::erase_if(xform.other_attributes, [&](const Attribute& kept) { return skipped.contains(kept.name); });
    check_motion_curves(fields, flame, reading);
    check_weighting_field(fields, flame);
}

} // namespace kiln
