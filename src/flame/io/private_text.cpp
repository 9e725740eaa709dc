// A shared picture keeps only text that is known to be harmless, since no list of private attributes could be complete.

#include "flame/io/read.hpp"
#include "flame/io/write.hpp"
#include "flame/io/write_elements.hpp"
#include "flame/io/xml_tree.hpp"
#include "flame/variation_names.hpp"
#include "util/text.hpp"

#include <utility>

namespace kiln {
namespace {

constexpr std::string_view credit_keys[] = {"nick",   "url",       "author",  "artist",  "creator",
                                            "credit", "copyright", "license", "licence", "meta_info_author"};
constexpr std::string_view label_keys[] = {"name", "layer_name", "plugins", "var_order", "data"};
constexpr std::string_view private_words[] = {"note", "comment", "file", "path", "folder", "phone", "date"};
/// An attribute whose name has one of these endings takes a keyword.
constexpr std::string_view keyword_endings[] = {"interpolation", "_type",  "_space",    "mode",   "_shape",
                                                "_kernel",       "_curve", "_function", "format", "_shading"};
constexpr std::string_view picture_elements[] = {"layer",  "xform",        "finalxform", "bgxform", "symmetry",
                                                 "motion", "flame_motion", "palette",    "colors",  "color"};

bool is_path(std::string_view text) {
    text = trimmed(text);
    return text.starts_with('/') || text.starts_with("~/") || text.starts_with("\\\\") ||
           lower_case(text).starts_with("file:") || text.find(":\\") != not_found || text.find(":/") == 1;
}

bool is_private(const Attribute& attribute) {
    const std::string key = lower_case(attribute.name), value = lower_case(trimmed(attribute.value));
    if (std::ranges::count(credit_keys, key) != 0 || std::ranges::count(label_keys, key) != 0) return is_path(value);
    if (std::ranges::any_of(private_words, [&](std::string_view word) { return key.find(word) != not_found; }))
        return true;
    const auto is_number = [](std::string_view word) { return parse_number(word).has_value(); };
    if (std::ranges::all_of(split_words(value), is_number) || value == "true" || value == "false") return false;
    const bool is_word = value.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == not_found;
    const bool takes_keywords =
        key.starts_with("sld_render_") ||
        std::ranges::any_of(keyword_endings, [&](std::string_view ending) { return key.ends_with(ending); });
    return !is_word || !takes_keywords;
}

/// The element without its private text; empty if it plays no part in a picture or an animation.
std::string public_xml(const Element& element, int depth) {
    // A layer holds xforms, and they hold motion.
    constexpr int max_depth = 2;
    if (depth > max_depth || std::ranges::count(picture_elements, element.key()) == 0) return {};
    std::vector<Attribute> attributes = element.attributes();
    std::erase_if(attributes, is_private);
    std::vector<std::string> children;
    for (const Element& child : element.children()) children.push_back(public_xml(child, depth + 1));
    if (const std::string text = element.text();
        element.key() == "palette" && text.find_first_not_of("0123456789abcdefABCDEF \t\n") == not_found)
        children.emplace_back(trimmed(text));
    std::erase(children, "");
    return element_xml(element.key(), attributes, children, "  ");
}

/// Copies the artist's name and address from an <edit>, which is where flam3 and Electric Sheep keep them.
void take_credit(const Element& edit, std::vector<Attribute>& attributes) {
    for (const char* key : {"nick", "url"}) {
        const auto field = edit.field(key);
        if (field && !field->value.empty() && std::ranges::count(attributes, key, &Attribute::name) == 0)
            attributes.push_back({key, std::string(field->value)});
    }
}

void remove_private_text(auto& holder) {
    for (std::string& xml : holder.other_elements) {
        const SourceText source(std::exchange(xml, {}), {});
        try {
            const XmlTree document(source, 0, source.text().size());
            if (document.root().key() == "edit") take_credit(document.root(), holder.other_attributes);
            xml = public_xml(document.root(), 0);
        } catch (const InputError&) {
            // What cannot be read cannot be known to be harmless.
        }
    }
    std::erase(holder.other_elements, "");
    std::erase_if(holder.other_attributes, is_private);
}

/// A text that Kiln does not support is a file's name, a picture or code, and a sub-flame has notes of its own.
void remove_private_texts(Variation& variation, const Location& where) {
    for (const std::size_t index : flame_texts_of(variation))
        variation.texts[index] = to_xml(without_private_text(read_sub_flame(variation.texts[index], where)));
    for (std::size_t index = 0; index < std::min(variation.texts.size(), variation.type->texts.size()); ++index)
        if (variation.type->texts[index].kind == VariationText::Kind::unsupported || is_path(variation.texts[index]))
            variation.texts[index].clear();
}

} // namespace

Flame without_private_text(Flame flame) {
    remove_private_text(flame.info);
    for (Layer& layer : flame.layers) {
        for_each_xform(layer, [](Xform& xform) {
            remove_private_text(xform);
            for (Variation& variation : xform.variations) remove_private_texts(variation, xform.location);
            if (is_path(xform.name)) xform.name.clear();
        });
        std::erase_if(layer.other_attributes, is_private);
        if (is_path(layer.name)) layer.name.clear();
    }
    if (is_path(flame.info.name)) flame.info.name.erase(0, flame.info.name.find_last_of("/\\") + 1);
    return flame;
}

std::vector<Attribute> credit_of(const Flame& flame) {
    std::vector<Attribute> credit = without_private_text(flame).info.other_attributes;
    std::erase_if(credit,
                  [](const Attribute& one) { return std::ranges::count(credit_keys, lower_case(one.name)) == 0; });
    return credit;
}

} // namespace kiln
