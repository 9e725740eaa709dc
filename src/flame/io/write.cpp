#include "flame/io/write.hpp"

#include "flame/io/read_flame.hpp"
#include "flame/io/write_elements.hpp"
#include "flame/palette.hpp"
#include "util/text.hpp"

#include <cmath>
#include <set>

namespace kiln {
namespace {

/// Each attribute under the names asked for. An attribute among `kept`, which Kiln did not read, stays as it is.
std::vector<Attribute> with_spellings(const std::vector<Attribute>& attributes, const std::vector<Attribute>& kept,
                                      SourceApp app, Spellings spellings) {
    std::set<std::pair<std::string_view, std::string_view>> unread;
    for (const auto& [name, value] : kept) unread.emplace(name, value);
    std::vector<Attribute> result;
    for (const Attribute& attribute : attributes) {
        const bool is_unread = unread.contains({attribute.name, attribute.value});
        std::ranges::move(spellings_of(attribute, app, is_unread ? Spellings::flam3 : spellings),
                          std::back_inserter(result));
    }
    return result;
}

/// The shortest text that reads back as this channel. Files give it from 0 to 255, before it is multiplied by alpha.
std::string spell_channel(double value, double alpha) {
    const long double scaled = alpha == 0 ? 0 : value * 255.0L / alpha;
    std::string text;
    for (const int digits : {6, 15, 17, 21}) {
        text = fmt::format("{:.{}g}", scaled, digits);
        if (read_channel(text, alpha) == value) break;
    }
    return text;
}

} // namespace

std::string attributes_xml(std::span<const Attribute> attributes) {
    pugi::xml_document document;
    pugi::xml_node node = document.append_child("a");
    std::set<std::string> names;
    for (const auto& [name, value] : attributes)
        if (names.insert(lower_case(name)).second) node.append_attribute(name.c_str()).set_value(value.c_str());
    const std::string xml = print_xml(node);
    return xml.substr(2, xml.size() - 4);
}

std::string element_xml(std::string_view name, std::span<const Attribute> attributes,
                        std::span<const std::string> children, std::string_view indent) {
    std::string xml = fmt::format("<{}{}{}", name, attributes_xml(attributes), children.empty() ? "/>" : ">");
    if (children.empty()) return xml;
    for (const std::string& child : children) xml += fmt::format("\n{}  {}", indent, child);
    return xml + fmt::format("\n{}</{}>", indent, name);
}

std::string xform_xml(const Xform& xform, bool is_final, SourceApp app, Spellings spellings) {
    std::vector<Attribute> attributes =
        with_spellings(attributes_of(xform, is_final, app), xform.other_attributes, app, spellings);
    if (is_final) std::ranges::move(final_colour_type(xform, app, spellings), std::back_inserter(attributes));
    return element_xml(is_final ? "finalxform" : "xform", attributes, xform.other_elements, "  ");
}

std::string colour_xml(std::size_t index, const Rgba& colour) {
    const auto [r, g, b, a] = colour;
    return fmt::format(R"(<color index="{}" {}="{} {} {}{}"/>)", index, a == 1 ? "rgb" : "rgba", spell_channel(r, a),
                       spell_channel(g, a), spell_channel(b, a), a == 1 ? "" : ' ' + spell_channel(a, 1));
}

std::vector<std::string> palette_xml(const Palette& palette) {
    if (is_absent(palette)) return {};
    const bool opaque = std::ranges::all_of(palette, [](const Rgba& colour) { return colour.a == 1; });
    std::vector<std::string> elements(1);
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
        if (!exact) elements.push_back(colour_xml(i, palette[i]));
    }
    elements.front() = fmt::format("<palette count=\"{}\" format=\"{}\">{}\n  </palette>", palette.size(),
                                   opaque ? "RGB" : "RGBA", hex);
    return elements;
}

std::string to_xml(const Flame& flame, Spellings spellings) {
    const SourceApp app = flame.info.app;
    const bool has_layers = needs_layer_elements(flame);
    std::vector<Attribute> attributes =
        with_spellings(attributes_of(flame), flame.info.other_attributes, app, spellings);
    std::vector<std::string> children;
    for (const Layer& layer : flame.layers) {
        std::vector<std::string> parts;
        for (const Xform& xform : layer.xforms) parts.push_back(xform_xml(xform, false, app, spellings));
        for (const Xform& xform : layer.final_xforms) parts.push_back(xform_xml(xform, true, app, spellings));
        std::ranges::move(palette_xml(layer.palette), std::back_inserter(parts));
        if (has_layers)
            parts = {element_xml("layer", attributes_of(layer), parts, "  ")};
        else
            std::ranges::move(attributes_of(layer), std::back_inserter(attributes));
        std::ranges::move(parts, std::back_inserter(children));
    }
    std::ranges::copy(flame.info.other_elements, std::back_inserter(children));
    return element_xml(has_layers && app == SourceApp::jwildfire ? "jwf-flame" : "flame", attributes, children) + '\n';
}

std::string to_xml(std::span<const Flame> flames) {
    std::string xml = "<flames>\n";
    for (const Flame& flame : flames) xml += to_xml(flame);
    return xml + "</flames>\n";
}

std::string Flame::xml() const { return to_xml(*this); }

} // namespace kiln
