#include "flame/io/unsupported.hpp"

#include "flame/io/misspelling.hpp"
#include "flame/settings.hpp"
#include "util/text.hpp"

#include <cmath>

namespace kiln {
namespace {

const NeutralValues flame_settings = {
    {"background_image", ""},    {"filter_indicator", "0"},   {"gradient_map", ""},
    {"shading_shading", "flat"}, {"sld_render_enabled", "0"}, {"stereo3d_mode", "none"},
};

bool same_word(std::string_view a, std::string_view b) {
    const auto x = parse_number(a), y = parse_number(b);
    return x && y ? std::abs(*x - *y) < 1e-6 : lower_case(a) == b;
}

/// The attributes of a flame that change its picture and that Kiln reads.
const std::vector<std::string_view>& setting_names() {
    static const auto names = [] {
        std::vector<std::string_view> all = {"version", "size",     "oversample", "palette",   "soloxform",
                                             "curves",  "cam_zoom", "cam_persp",  "flam3h_hsv"};
        const Flame plain;
        visit_settings(plain, [&](std::string_view name, const auto& /*member*/, bool) { all.push_back(name); });
        for (const auto& [name, member] : curve_attributes) all.push_back(name);
        all.insert(all.end(), {"interpolation", "interpolation_type", "palette_interpolation"});
        return all;
    }();
    return names;
}

} // namespace

bool is_one_of(std::string_view value, std::string_view choices) {
    if (choices == "*") return true;
    const std::size_t bar = choices.find('|');
    return std::ranges::equal(split_words(value), split_words(choices.substr(0, bar)), same_word) ||
           (bar != not_found && is_one_of(value, choices.substr(bar + 1)));
}

bool check_against(const NeutralValues& table, const Field& field, Flame& flame) {
    const auto found = table.find(field.key);
    if (found == table.end()) return false;
    if (!is_one_of(field.value, found->second)) flame.info.unsupported.push_back(field.unsupported());
    return true;
}

std::vector<Unsupported> take_unsupported(Flame& flame, std::size_t earlier) {
    std::vector<Unsupported>& all = flame.info.unsupported;
    std::vector<Unsupported> taken(all.begin() + std::ptrdiff_t(earlier), all.end());
    all.resize(earlier);
    return taken;
}

void refuse_unless_drawn(Unsupported item, Flame& flame, ReadAs reading) {
    constexpr std::size_t max_warnings = 20;
    if (reading == ReadAs::written)
        flame.info.unsupported.push_back(std::move(item));
    else if (flame.info.warnings.size() < max_warnings)
        flame.info.warnings.push_back({Warning::Kind::unsupported, item.location, "ignoring " + excerpt(item.name)});
}

double number_of(const Field& field, Flame& flame) {
    if (field.value.empty())
        flame.info.unsupported.push_back(
            {field.location(), fmt::format("{}=\"\" (line {}; it needs a number)", field.name, field.location().line)});
    return field.number();
}

void check_spelling(const Field& field, Flame& flame, ReadAs reading) {
    const std::vector<std::string_view>& names = setting_names();
    if (flame_settings.contains(field.key) || std::ranges::count(names, field.key) != 0) return;
    if (const std::string_view name = nearest_name(field.key, names); !name.empty())
        refuse_unless_drawn({field.location(), with_nearest_name(field.name, field.location(), name)}, flame, reading);
}

void check_loose_text(const Element& element, Flame& flame, ReadAs reading) {
    const std::string text = element.text();
    if (text.find("=\"") == not_found) return;
    const std::string name = fmt::format("\"{}\" (a tag that has lost its <)", excerpt(truncated(trimmed(text), 40)));
    refuse_unless_drawn({element.location(), name}, flame, reading);
}

void check_unread_element(const Element& element, Flame& flame, ReadAs reading) {
    constexpr std::string_view names[] = {"xform",  "finalxform", "symmetry", "palette",
                                          "colors", "color",      "layer",    "motion"};
    const std::string key = element.key(), tag = '<' + key + '>';
    if (key == "motion" || key == "flame_motion") return;
    const Location where = element.location();
    if (const std::string_view name = nearest_name(key, names); !name.empty() && key != "bgxform")
        refuse_unless_drawn({where, with_nearest_name(tag, where, fmt::format("<{}>", name))}, flame, reading);
    else if (element.field("coefs"))
        refuse_unless_drawn({where, tag}, flame, reading);
}

void check_unread_settings(std::span<const Field> fields, Flame& flame, ReadAs reading) {
    const auto is_blur_curve = [](const MotionCurve& curve) { return lower_case(curve.name) == "camdofcurve"; };
    const bool blurs =
        flame.camera.view3d.dof != 0 || std::ranges::any_of(flame.animation.motion_curves, is_blur_curve);
    for (const Field& field : fields) {
        check_against(flame_settings, field, flame);
        if (field.key == "cam_dof_shape" && blurs && !is_one_of(field.value, "bubble"))
            flame.info.unsupported.push_back(field.unsupported_value());
    }
    check_motion_curves(fields, flame, reading);
}

} // namespace kiln
