#include "apps/flam3/printer.hpp"

#include "apps/flam3/environment.hpp"
#include "flame/animation/key.hpp"
#include "flame/io/write.hpp"
#include "flame/io/xml_tree.hpp"
#include "flame/settings.hpp"
#include "util/text.hpp"
#include "variations/catalog.hpp"

#include <cmath>
#include <sstream>

namespace kiln::flam3 {
namespace {

void set(pugi::xml_node node, const char* name, const std::string& value) {
    pugi::xml_attribute old = node.attribute(name);
    (old ? old : node.append_attribute(name)).set_value(value.c_str());
}

/// Adds the settings that Kiln's files omit at their defaults, because scripts search the text for them.
void add_default_settings(pugi::xml_node node, const Flame& flame) {
    set(node, "passes", std::to_string(flame.sampling.passes));
    set(node, "temporal_samples", std::to_string(flame.sampling.temporal_samples));
    set(node, "temporal_filter_width", fmt::format("{}", flame.sampling.temporal_filter_width));
    set(node, "temporal_filter_type", std::string(keyword(flame.sampling.temporal_filter)));
    set(node, "filter_shape", std::string(keyword(flame.filter.shape)));
}

void remove_later_variations(Flame& flame) {
    constexpr int variations_in_flam27 = 54;
    const auto is_later = [](const Variation& variation) {
        return variation.type->flam3_number < 0 || variation.type->flam3_number >= variations_in_flam27;
    };
    for_each_xform(flame.first_layer(), [&](Xform& xform) { std::erase_if(xform.variations, is_later); });
}

void spell_for_flam27(pugi::xml_node flame) {
    flame.remove_attribute("highlight_power");
    for (pugi::xml_node xform : flame.children()) {
        if (!std::string_view(xform.name()).ends_with("xform")) continue;
        pugi::xml_attribute speed = xform.attribute("color_speed");
        speed.set_name("symmetry");
        speed.set_value(fmt::format("{}", 1 - 2 * speed.as_double()).c_str());
        for (const char* name : {"animate", "opacity", "chaos"}) xform.remove_attribute(name);
    }
}

void limit_edit_depth(pugi::xml_node edit, int depth) {
    std::vector<pugi::xml_node> level{edit};
    for (; depth > 1 && !level.empty(); --depth)
        for (const pugi::xml_node parent : std::exchange(level, {}))
            for (const pugi::xml_node child : parent.children("edit")) level.push_back(child);
    for (pugi::xml_node last : level)
        while (last.remove_child("edit")) {
        }
}

} // namespace

Printer::Printer(std::string_view extras)
    : for_flam27_(integer("flam27", 0) != 0), rounds_colours_(variable("intpalette")),
      in_hex_(integer("hexpalette", 0) != 0), edit_depth_(integer("print_edit_depth", 0)) {
    if (!extras_.load_string(fmt::format("<flame {}/>", extras).c_str()))
        throw make_error("extras must be attributes such as nick=\"me\", got {}", excerpt(extras));
}

std::string Printer::operator()(Flame flame, pugi::xml_node edit) const {
    const Palette palette = std::exchange(flame.first_layer().palette, {});
    flame.blend = flame.blend.normalised();
    // flam3 prints these even where the flame leaves them to the look.
    flame.tone.gamma_threshold = gamma_threshold_of(flame.tone, Look::flam3);
    flame.tone.highlight_power = highlight_power_of(flame.tone, Look::flam3);
    flame.first_layer().palette_mode = palette_mode_of(flame.first_layer(), Look::flam3);
    if (for_flam27_) {
        remove_motion(flame);
        remove_later_variations(flame);
    }
    pugi::xml_document document;
    if (!document.load_string(with_legal_names(to_xml(flame, Spellings::flam3)).c_str()))
        throw InputError(flame.info.location, "the flame cannot be written as XML");
    pugi::xml_node node = document.document_element();
    add_default_settings(node, flame);
    if (for_flam27_) spell_for_flam27(node);
    for (const pugi::xml_attribute extra : extras_.document_element().attributes())
        set(node, extra.name(), extra.value());
    add_palette(node, palette);
    while (node.remove_child("edit")) {
    }
    if (edit) node.append_copy(edit);
    if (edit_depth_ > 0) limit_edit_depth(node.child("edit"), edit_depth_);

    std::ostringstream text;
    node.print(text, "   ");
    return std::move(text).str();
}

void Printer::add_palette(pugi::xml_node flame, const Palette& palette) const {
    if (in_hex_) {
        const auto byte = [](double channel) { return std::lround(255 * std::clamp(channel, 0.0, 1.0)); };
        std::string hex;
        for (std::size_t i = 0; i < palette.size(); ++i)
            hex += fmt::format("{}{:02x}{:02x}{:02x}", i % 8 == 0 ? "\n      " : "", byte(palette[i].r),
                               byte(palette[i].g), byte(palette[i].b));
        pugi::xml_node node = flame.append_child("palette");
        set(node, "count", std::to_string(palette.size()));
        set(node, "format", "RGB");
        node.text() = (hex + "\n   ").c_str();
        return;
    }
    const auto level = [&](double channel) { return rounds_colours_ ? std::round(255 * channel) : 255 * channel; };
    for (std::size_t i = 0; i < palette.size(); ++i) {
        const auto [r, g, b, a] = palette[i];
        const bool has_alpha = a != 1 && !for_flam27_;
        // Readers multiply the colour by alpha.
        const double divisor = has_alpha && a != 0 ? a : 1;
        std::string levels = fmt::format("{:g} {:g} {:g}", level(r / divisor), level(g / divisor), level(b / divisor));
        if (has_alpha) levels += fmt::format(" {:g}", level(a));
        const pugi::xml_node node = flame.append_child("color");
        set(node, "index", std::to_string(i));
        set(node, has_alpha ? "rgba" : "rgb", levels);
    }
}

} // namespace kiln::flam3
