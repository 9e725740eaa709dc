#include "flame/write.hpp"

#include "base/text.hpp"
#include "flame/readers.hpp"
#include "flame/settings.hpp"
#include "flame/variation_names.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <map>
#include <set>

namespace kiln {
namespace {

template <class Value> std::string spell(const Value& value) {
    if constexpr (std::is_enum_v<Value>)
        return std::string(keyword(value));
    else if constexpr (std::is_convertible_v<Value, std::string_view>)
        return std::string(value);
    else if constexpr (std::is_arithmetic_v<Value>)
        return fmt::format("{}", +value);
    else if constexpr (std::is_same_v<Value, Affine<double>>)
        return spell(std::array{value.a, value.d, value.b, value.e, value.c, value.f});
    else
        return fmt::format("{}", fmt::join(value, " "));
}

class StartTag {
public:
    explicit StartTag(const char* name) : node_(document_.append_child(name)) {}

    /// XML allows a name once, so a second one is dropped.
    void add(std::string_view name, const auto& value) {
        if (names_.insert(lower_case(name)).second)
            node_.append_attribute(std::string(name).c_str()).set_value(spell(value).c_str());
    }

    /// Where a file repeated a name, the later value counted.
    void add_kept(const std::vector<Attribute>& attributes) {
        std::map<std::string, const std::string*> last;
        for (const auto& [name, value] : attributes) last[lower_case(name)] = &value;
        for (const Attribute& attribute : attributes) add(attribute.name, *last[lower_case(attribute.name)]);
    }

    /// The whole element, with each child on a line of its own.
    std::string around(const std::vector<std::string>& children, std::string_view indent) const {
        std::string xml = print_xml(node_);
        if (children.empty()) return xml;
        xml.erase(xml.size() - 2, 1);
        for (const std::string& child : children) xml += fmt::format("\n{}  {}", indent, child);
        return xml + fmt::format("\n{}</{}>", indent, node_.name());
    }

private:
    pugi::xml_document document_;
    pugi::xml_node node_;
    std::set<std::string> names_;
};

/// Parameters that other programs added to flam3's variations. flam3 warns about each that it meets.
bool is_unknown_to_flam3(std::string_view attribute) {
    return attribute == "log_base" || attribute == "split_shift" || attribute == "waves2_freqz" ||
           attribute == "waves2_scalez";
}

void add_variations(StartTag& tag, const Xform& xform, Program program) {
    std::map<std::string, int> uses;
    for (const Variation& variation : xform.variations) {
        std::string name = variation_name(variation, program);
        if (const int use = uses[name]++) name += fmt::format("#{}#", use);
        tag.add(name, variation.weight);
        for (std::size_t i = 0; i < variation.parameters.size(); ++i) {
            const VariationParameter& parameter = variation.type->parameters.at(i);
            const std::string attribute = name + '_' + parameter.name;
            if (variation.parameters[i] != parameter.default_value || !is_unknown_to_flam3(attribute))
                tag.add(attribute, variation.parameters[i]);
        }
    }
}

/// A parameter kept from before its variation was added must not win over the variation's own, under any spelling.
std::vector<Attribute> still_unread(const Xform& xform, Program program) {
    std::vector<Attribute> kept = xform.other_attributes;
    std::erase_if(kept, [&](const Attribute& attribute) {
        if (attribute.name == "color_type" && lower_case(attribute.value) == "none") return xform.colour_speed != 0;
        const auto meaning = variation_attribute(lower_case(attribute.name), program);
        return meaning && std::ranges::any_of(xform.variations, [&](const Variation& variation) {
                   return variation.type == meaning->type && variation.stage == meaning->stage;
               });
    });
    return kept;
}

std::string xform_xml(const Xform& xform, bool is_final, Program program) {
    StartTag tag(is_final ? "finalxform" : "xform");
    if (!is_final) tag.add("weight", xform.weight);
    tag.add("color", xform.colour);
    tag.add("color_speed", xform.colour_speed);
    tag.add("animate", xform.animate);
    if (xform.animate_origin != 0) tag.add("animate_origin", xform.animate_origin);
    if (xform.direct_colour != 1) tag.add("var_color", xform.direct_colour);
    add_variations(tag, xform, program);
    tag.add("coefs", xform.affine);
    if (xform.post != Affine<double>{}) tag.add("post", xform.post);
    if (!is_final && !xform.xaos.empty()) tag.add("chaos", xform.xaos);
    tag.add("opacity", xform.opacity);
    tag.add_kept(still_unread(xform, program));
    return tag.around(xform.other_elements, "  ");
}

/// Files give a channel from 0 to 255, before it is multiplied by alpha.
std::string spell_channel(double value, double alpha) {
    const long double scaled = alpha == 0 ? 0 : value * 255.0L / alpha;
    std::string text;
    for (const int digits : {6, 15, 17, 21}) {
        text = fmt::format("{:.{}g}", scaled, digits);
        if (read_channel(text, alpha) == value) break;
    }
    return text;
}

/// Hex text, which every program reads, then a <color> for each entry that 8 bits do not hold exactly.
void add_palette(std::vector<std::string>& children, const Palette& palette) {
    if (std::ranges::all_of(palette, [](const Rgba& colour) { return colour == Rgba{}; })) return;
    const bool opaque = std::ranges::all_of(palette, [](const Rgba& colour) { return colour.a == 1; });
    const std::size_t hex_place = children.size();
    children.emplace_back();
    std::string hex;
    for (std::size_t i = 0; i < palette.size(); ++i) {
        if (i % 8 == 0) hex += "\n    ";
        const auto [r, g, b, a] = palette[i];
        const std::array channels = {r, g, b, a};
        bool exact = true;
        for (const double channel : std::span(channels).first(opaque ? 3 : 4)) {
            const long byte = std::lround(255 * std::clamp(channel, 0.0, 1.0));
            fmt::format_to(std::back_inserter(hex), "{:02X}", byte);
            exact &= double(byte) / 255 == channel;
        }
        if (exact) continue;
        children.push_back(fmt::format(R"(<color index="{}" {}="{} {} {}{}"/>)", i, a == 1 ? "rgb" : "rgba",
                                       spell_channel(r, a), spell_channel(g, a), spell_channel(b, a),
                                       a == 1 ? "" : ' ' + spell_channel(a, 1)));
    }
    children[hex_place] = fmt::format("<palette count=\"{}\" format=\"{}\">{}\n  </palette>", palette.size(),
                                      opaque ? "RGB" : "RGBA", hex);
}

/// Apophysis reads only `curves`, and only the other four attributes can hold more than four points.
void add_curves(StartTag& tag, const Curves& curves) {
    if (curves == Curves{}) return;
    std::vector<double> first_points;
    bool all_have_four = true;
    for (const auto& [name, member] : curve_attributes) {
        Curve curve = curves.*member;
        all_have_four &= curve.size() == 4;
        if (curve.empty()) curve = {{0, 0}, {0, 0}, {1, 1}, {1, 1}};
        curve.resize(4);
        for (const auto [x, y, weight] : curve) first_points.insert(first_points.end(), {x, y, weight});
    }
    tag.add("curves", first_points);
    if (all_have_four) return;
    for (const auto& [name, member] : curve_attributes) {
        std::vector<double> points;
        for (const CurvePoint& point : curves.*member) points.insert(points.end(), {point.x, point.y});
        tag.add(name, points);
    }
}

void add_settings(StartTag& tag, const Flame& flame) {
    static const auto defaults = [] {
        std::map<std::string_view, std::string> texts;
        const Flame plain;
        visit_settings(plain, [&](std::string_view name, const auto& value, bool) { texts[name] = spell(value); });
        return texts;
    }();
    visit_settings(flame, [&](std::string_view name, const auto& value, bool always) {
        const bool keyword_was_unknown =
            std::ranges::find(flame.other_attributes, name, &Attribute::name) != flame.other_attributes.end();
        if (name == "cam_perspective" && flame.program == Program::fractorium) {
            if (flame.camera3d.perspective != 0) tag.add("cam_persp", value);
        } else if (spell(value) != defaults.at(name) || (always && !keyword_was_unknown)) {
            tag.add(name, value);
        }
    });
}

/// The version decides the look.
std::string_view version_of(const Flame& flame) {
    if (program_of(flame.version) == flame.program) return flame.version;
    return flame.program == Program::fractorium ? "EMBER" : keyword(flame.program);
}

} // namespace

std::string to_xml(const Flame& flame, Spellings /*spellings*/) {
    StartTag tag("flame");
    if (!flame.name.empty()) tag.add("name", flame.name);
    if (const std::string_view version = version_of(flame); !version.empty()) tag.add("version", version);
    tag.add("size", std::array{flame.width, flame.height});
    add_settings(tag, flame);
    add_curves(tag, flame.curves);
    tag.add_kept(flame.other_attributes);

    std::vector<std::string> children;
    children.reserve(flame.xforms.size());
    for (const Xform& xform : flame.xforms) children.push_back(xform_xml(xform, false, flame.program));
    if (flame.final_xform) children.push_back(xform_xml(*flame.final_xform, true, flame.program));
    add_palette(children, flame.palette);
    children.insert(children.end(), flame.other_elements.begin(), flame.other_elements.end());
    return tag.around(children, "") + '\n';
}

std::string to_xml(std::span<const Flame> flames) {
    std::string xml = "<flames>\n";
    for (const Flame& flame : flames) xml += to_xml(flame);
    return xml + "</flames>\n";
}

} // namespace kiln
