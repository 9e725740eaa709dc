#include "flame/io/read_flame.hpp"
#include "flame/io/read_jwildfire.hpp"
#include "flame/io/read_values.hpp"
#include "flame/limits.hpp"
#include "flame/motion_curves.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

namespace kiln {
namespace {

constexpr int flam3_variations = 99;

class XformReader {
public:
    XformReader(Flame& flame, ReadAs reading) : flame_(flame), reading_(reading) {}

    Xform read(const Element& element, const Layer& layer) && {
        xform_.location = element.location();
        if (!is_jwildfire_) xform_.colour = double((layer.xforms.size() + layer.final_xforms.size()) % 2);
        if (flame_.info.app == SourceApp::fractorium && element.key() == "finalxform") xform_.animate = 0;
        // Parameters may come before their variation, so they wait until all weights are read.
        std::vector<Field> rest, unknown_fields;
        for (Field& field : element.fields())
            if (!read_setting(field) && !read_weight(field)) rest.push_back(std::move(field));
        // JWildfire reads only `symmetry`. Kiln writes color_speed beside it for the last digits, so it counts if it
        // agrees.
        if (is_jwildfire_ &&
            std::abs(xform_.colour_speed - speed_by_symmetry_) > 1e-12 * std::max(1.0, std::abs(speed_by_symmetry_)))
            xform_.colour_speed = speed_by_symmetry_;
        if (reading_ != ReadAs::flam3) {
            Xform trial;
            xform_.motion_curves =
                take_motion_curves(rest, [&](std::string_view name) { return apply_curve(trial, name, 1); });
        }
        for (Field& field : rest)
            if (!read_parameter(field) && !read_priority(field)) unknown_fields.push_back(std::move(field));
        std::erase_if(unknown_fields, [&](const Field& field) {
            return set_bare_parameter(field.key, [&] { return field.number(); });
        });
        take_weights_that_are_parameters();

        for (const Field& field : unknown_fields) xform_.other_attributes.push_back(field.kept());
        check_unread_xform_attributes(unknown_fields, element, xform_, flame_, reading_);
        for (const Element& child : element.children()) {
            xform_.other_elements.push_back(child.xml());
            check_unread_element(child, flame_, reading_);
        }
        return std::move(xform_);
    }

private:
    /// One use of a variation: its type, its stage, and JWildfire's mark of a repeat, such as "#1#".
    using Use = std::tuple<const VariationType*, Stage, std::string>;

    bool read_setting(const Field& field) {
        const std::string& key = field.key;
        const auto number = std::ranges::find(xform_numbers, key, [](const auto& entry) { return entry.first; });
        if (key == "color") {
            // Old files give a second colour coordinate, which no program uses.
            const std::vector<double> values = field.numbers();
            if (values.empty() || values.size() > 2) field.refuse("a number");
            xform_.colour = values[0];
        } else if (number != xform_numbers.end()) {
            xform_.*number->second = number_of(field, flame_);
            has_colour_speed_ |= key == "color_speed";
        } else if (key == "name" && !field.value.empty()) {
            xform_.name = field.value;
        } else if (key == "coefs") {
            read_value(field, xform_.affine, flame_);
        } else if (key == "post") {
            read_value(field, xform_.post, flame_);
        } else if (key == "chaos") {
            xform_.xaos = field.numbers();
        } else if (key == "symmetry") {
            const double symmetry = number_of(field, flame_);
            // Fractorium writes `symmetry` beside color_speed, not always to match, and never reads it.
            if (flame_.info.app == SourceApp::fractorium && has_colour_speed_) return true;
            xform_.colour_speed = speed_by_symmetry_ = (1 - symmetry) / 2;
            xform_.animate = symmetry > 0 ? 0 : 1;
        } else if (key == "plotmode") {
            if (lower_case(field.value) == "off" && !is_jwildfire_) xform_.opacity = 0;
        } else {
            return read_jwildfire_setting(field);
        }
        return true;
    }

    bool read_jwildfire_setting(const Field& field) {
        // Other programs have only diffusion. The writer adds it again where JWildfire needs to be told.
        if (field.key == "color_type" && is_one_of(field.value, is_jwildfire_ ? "unset" : "unset|diffusion"))
            return true;
        // Older files give the flame's antialiasing on each xform.
        if (field.key == "antialias_amount" || field.key == "antialias_radius") {
            Antialiasing& antialiasing = flame_.sampling.antialiasing;
            if (const double value = number_of(field, flame_); value > 0 && is_jwildfire_)
                (field.key == "antialias_amount" ? antialiasing.chance : antialiasing.radius) = value;
            return true;
        }
        bool is_read = false;
        visit_jwildfire_xform_settings(xform_, SettingReader{field, field.key, flame_, is_read});
        return is_read;
    }

    bool read_weight(const Field& field) {
        if (field.key == "var" || field.key == "var1") {
            read_numbered_weights(field);
            return true;
        }
        const auto [key, use] = split_use(field.key);
        const auto attribute = variation_attribute(key, flame_.info.app);
        if (!attribute || !attribute->is_weight()) return false;
        set_weight({attribute->type, attribute->stage, use}, number_of(field, flame_));
        return true;
    }

    void read_numbered_weights(const Field& field) {
        std::array<double, flam3_variations> weights{};
        if (field.key == "var") {
            // Apophysis 2 lists only the variations that it had.
            const std::vector<double> listed = field.numbers();
            if (listed.empty() || listed.size() > weights.size()) field.refuse("from 1 to 99 numbers");
            std::ranges::copy(listed, weights.begin());
        } else {
            const int number = field.integer();
            if (number < 0 || number >= flam3_variations) field.refuse("from 0 to 98");
            weights[number] = 1;
        }
        xform_.variations.clear();
        indices_.clear();
        for (const VariationType& type : variation_types())
            if (type.flam3_number >= 0 && weights.at(type.flam3_number) != 0)
                set_weight({&type, type.plain_stage(), ""}, weights[type.flam3_number]);
    }

    void set_weight(const Use& use, double weight) {
        const auto [index, is_new] = indices_.try_emplace(use, xform_.variations.size());
        if (is_new) {
            if (indices_.size() > limits::variations)
                throw InputError(xform_.location, "more variations in one xform than the limit of {}",
                                 limits::variations);
            Variation& added = xform_.variations.emplace_back(Variation{std::get<0>(use), std::get<1>(use)});
            added.parameters = default_parameters(*added.type, dialect_);
            for (const VariationText& text : added.type->texts) added.texts.emplace_back(text.default_text);
        }
        xform_.variations[index->second].weight = weight;
    }

    bool read_parameter(const Field& field) {
        const auto [key, use] = split_use(field.key);
        const auto attribute = variation_attribute(key, flame_.info.app);
        if (!attribute) return false;
        const auto index = indices_.find({attribute->type, attribute->stage, use});
        if (index == indices_.end()) {
            xform_.other_attributes.push_back(field.kept());
            return true;
        }
        if (attribute->text >= 0) {
            read_text(field, xform_.variations[index->second], attribute->text);
            return true;
        }
        set_parameter(index->second, attribute->parameter, number_of(field, flame_));
        named_parameters_.emplace(index->second, attribute->parameter);
        return true;
    }

    void read_text(const Field& field, Variation& variation, int index) {
        const std::string_view digits = trimmed(field.value);
        std::string& text = variation.texts.at(index) = {};
        for (std::size_t at = 0; at < digits.size(); at += 2) {
            const std::string_view pair = digits.substr(at, 2);
            unsigned char byte = 0;
            if (pair.size() < 2 || std::from_chars(pair.begin(), pair.end(), byte, 16).ptr != pair.end())
                field.refuse("a text as pairs of hexadecimal digits");
            text += char(byte);
        }
        if (variation.type->texts[index].kind == VariationText::Kind::unsupported && !text.empty())
            flame_.info.unsupported.push_back(field.unsupported());
    }

    /// Sets a parameter that is written without its variation's name, such as `dist` for julian_dist. If the full name
    /// is given too, the short one is left unread, since it may be a variation that Kiln lacks.
    bool set_bare_parameter(std::string_view name, const auto& read_number) {
        if (flame_.info.app == SourceApp::fractorium || flame_.info.app == SourceApp::jwildfire) return false;
        bool found = false;
        for (std::size_t index = 0; index < xform_.variations.size(); ++index) {
            const auto parameter = find_parameter(*xform_.variations[index].type, name);
            if (!parameter || named_parameters_.contains({index, *parameter})) continue;
            set_parameter(index, *parameter, read_number());
            found = true;
        }
        return found;
    }

    /// Some plugins, such as `shift` and `x`, have the short name of another variation's parameter. The name means that
    /// parameter unless the xform sets one of the plugin's own. This leaves indices_ out of date, so it comes last.
    void take_weights_that_are_parameters() {
        std::vector<std::size_t> taken;
        for (std::size_t index = 0; index < xform_.variations.size(); ++index) {
            const Variation& variation = xform_.variations[index];
            const bool has_own =
                named_parameters_.lower_bound({index, 0}) != named_parameters_.lower_bound({index + 1, 0});
            if (variation.type->flam3_number < 0 && variation.stage == Stage::regular && !has_own &&
                set_bare_parameter(variation.type->name, [&] { return variation.weight; }))
                taken.push_back(index);
        }
        for (; !taken.empty(); taken.pop_back())
            xform_.variations.erase(xform_.variations.begin() + std::ptrdiff_t(taken.back()));
    }

    void set_parameter(std::size_t index, int parameter, double value) {
        Variation& variation = xform_.variations[index];
        variation.parameters.at(parameter) = variation.type->parameters[parameter].clamped(value, dialect_);
    }

    /// JWildfire's NAME_fx_priority gives the stage at which a variation runs, from -1 to 1.
    bool read_priority(const Field& field) {
        constexpr std::string_view suffix = "_fx_priority";
        const auto [key, use] = split_use(field.key);
        if (!key.ends_with(suffix)) return false;
        const std::string name = key.substr(0, key.size() - suffix.size());
        const auto attribute = variation_attribute(name, flame_.info.app);
        if (!attribute) return false;
        const auto index = indices_.find({attribute->type, attribute->stage, use});
        if (index == indices_.end()) return true;
        Variation& variation = xform_.variations[index->second];
        const double priority = field.number();
        // A variation that runs both before and after the others has the priority 2, and cannot be moved.
        const bool wraps = variation.type->has(trait::wraps);
        if (wraps ? priority == 2 : priority == -1 || priority == 0 || priority == 1) {
            const Stage stage = priority < 0 ? Stage::pre : priority == 0 ? Stage::regular : Stage::post;
            const Stage usual = variation.type->has(trait::flattens) && variation.stage == Stage::regular
                                    ? Stage::post
                                    : variation.stage;
            variation.moved_to = wraps || stage == usual ? std::nullopt : std::optional(stage);
        } else {
            xform_.other_attributes.push_back(field.kept());
            flame_.info.unsupported.push_back(field.unsupported_value());
        }
        return true;
    }

    Flame& flame_;
    ReadAs reading_;
    bool is_jwildfire_ = flame_.info.app == SourceApp::jwildfire;
    Dialect dialect_ = dialect_of_files(flame_.info.app);
    Xform xform_;
    std::map<Use, std::size_t> indices_;                     ///< Each use's index in xform_.variations.
    std::set<std::pair<std::size_t, int>> named_parameters_; ///< The indices of a variation and a parameter.
    bool has_colour_speed_ = false;
    double speed_by_symmetry_ = 0.5;
};

} // namespace

Xform read_xform(const Element& element, const Layer& layer, Flame& flame, ReadAs reading) {
    const std::size_t earlier = flame.info.unsupported.size();
    Xform xform = XformReader(flame, reading).read(element, layer);
    xform.unsupported = take_unsupported(flame, earlier);
    return xform;
}

} // namespace kiln
