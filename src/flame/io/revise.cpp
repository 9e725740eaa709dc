// The text is read, compared with the wanted flame and changed, in rounds until the two agree. Any side effect of a
// change, such as the `animate` that `symmetry` implies, is put right by the next round. So only the reader needs to
// know what a text means.

#include "flame/io/revise.hpp"

#include "flame/io/revise_steps.hpp"
#include "flame/io/unsupported.hpp"
#include "flame/io/write.hpp"
#include "flame/io/write_elements.hpp"
#include "util/encoding.hpp"
#include "util/text.hpp"

#include <cmath>
#include <set>
#include <utility>

namespace kiln {
namespace {

void insert_after_xforms(const Revision& revision, std::span<const std::string> xml) {
    const FlameElements& elements = revision.elements;
    if (elements.final_xform)
        revision.splices.insert_after(*elements.final_xform, xml);
    else if (!elements.xforms.empty())
        revision.splices.insert_after(elements.xforms.back(), xml);
    else
        revision.splices.insert_first(revision.parent(), xml);
}

void revise_final_xform(const Revision& revision) {
    const auto &present = revision.present_layer.final_xform, &wanted = revision.wanted_layer.final_xform;
    const auto& element = revision.elements.final_xform;
    if (element && present && wanted)
        revise_xform(revision, *element, *present, *wanted);
    else if (element)
        revision.splices.remove(*element);
    else if (wanted)
        insert_after_xforms(revision, std::array{xform_xml(*wanted, true, revision.wanted.info.app, Spellings::own)});
}

void revise_other_elements(const Revision& revision) {
    std::multiset<std::string> missing(revision.wanted.info.other_elements.begin(),
                                       revision.wanted.info.other_elements.end());
    for (const Element& element : revision.elements.others) {
        if (const auto found = missing.find(element.xml()); found != missing.end())
            missing.erase(found);
        else
            revision.splices.remove(element);
    }
    if (!revision.splices.empty()) return;
    for (const std::string& xml : revision.wanted.info.other_elements) {
        if (missing.erase(xml) == 0) continue;
        const Element& parent = belongs_in_layer(xml) ? revision.parent() : revision.root;
        if (const std::vector<Element> children = parent.children(); !children.empty())
            revision.splices.insert_after(children.back(), {&xml, 1});
        else
            revision.splices.insert_first(parent, {&xml, 1});
    }
}

bool has_a_row_for_each_colour(std::span<const Element> elements, const Palette& palette) {
    if (elements.size() != palette.size()) return false;
    for (std::size_t i = 0; i < elements.size(); ++i) {
        const auto index = elements[i].field("index");
        if (!index || parse_number(index->value) != double(i)) return false;
    }
    return true;
}

void revise_palette(const Revision& revision) {
    const Palette &present = revision.present_layer.palette, &wanted = revision.wanted_layer.palette;
    if (present == wanted) return;
    Splices& splices = revision.splices;
    // These two attributes would overrule or alter the new colours, so they go first.
    for (const Field& field : revision.root.fields()) {
        const bool numbers_palette = field.key == "palette" && parse_number(field.value) != -1;
        if (numbers_palette || field.key == "flam3h_hsv") splices.remove(field);
    }
    if (!splices.empty()) return;

    const std::span<const Element> elements = revision.elements.palette;
    if (elements.empty()) {
        insert_after_xforms(revision, palette_xml(wanted));
    } else if (present.size() == wanted.size() && has_a_row_for_each_colour(elements, wanted)) {
        for (std::size_t i = 0; i < wanted.size(); ++i)
            if (present[i] != wanted[i]) splices.replace(elements[i], std::array{colour_xml(i, wanted[i])});
    } else {
        splices.replace(elements.front(), palette_xml(wanted));
        for (const Element& element : elements.subspan(1)) splices.remove(element);
    }
}

/// `soloxform` overrules the opacities, so it is removed before an opacity is changed.
void release_solo(const Revision& revision) {
    const auto field = revision.root.field("soloxform");
    if (!field || field->number() <= -1) return;
    for (std::size_t i = 0; i < revision.wanted_layer.xforms.size(); ++i) {
        const bool has_own_opacity =
            double(i) == std::trunc(field->number()) && revision.present.info.app != SourceApp::fractorium;
        if (!has_own_opacity && revision.present_layer.xforms[i].opacity != revision.wanted_layer.xforms[i].opacity)
            return revision.splices.remove(*field);
    }
}

/// Takes the first step that finds anything to change, so that no two splices overlap. `arranged` says whether the
/// xforms are known to be in their places.
void revise_once(const Revision& revision, bool& arranged) {
    const Layer &present = revision.present_layer, &wanted = revision.wanted_layer;
    const Splices& splices = revision.splices;
    revise_settings(revision);
    if (!splices.empty()) return;

    arranged &= present.xforms.size() == wanted.xforms.size();
    Origins origins;
    if (arranged)
        while (origins.size() < wanted.xforms.size()) origins.emplace_back(origins.size());
    else
        origins = match_xforms(revision);
    expand_symmetries(revision, origins);
    if (!splices.empty()) return;
    if (!std::exchange(arranged, true)) arrange_xforms(revision, origins);

    if (splices.empty()) release_solo(revision);
    if (!splices.empty()) return;
    for (std::size_t i = 0; i < wanted.xforms.size(); ++i)
        revise_xform(revision, revision.elements.xforms[i], present.xforms[i], wanted.xforms[i]);
    if (splices.empty()) revise_other_elements(revision);
    if (splices.empty()) revise_final_xform(revision);
    if (splices.empty()) revise_palette(revision);
}

std::optional<std::string> revised_in_rounds(std::string bytes, const std::string& encoding, double time,
                                             const Flame& wanted) {
    constexpr int max_rounds = 24;
    bool arranged = false;
    for (int round = 0; round < max_rounds; ++round) {
        const SourceText source(decode(bytes, encoding), {});
        const XmlTree document(source, 0, source.text().size());
        FlameElements elements;
        Flame present = read_flame(document.root(), ReadAs::written, &elements);
        if (!document.root().field("time")) present.time = time;
        Splices splices(source);
        const Revision revision{document.root(), elements, present, wanted, splices};
        const ElementRange parent = revision.parent().range();
        const Layer &has = revision.present_layer, &wants = revision.wanted_layer;
        // No step opens an empty element, or changes a <layer> tag.
        if (parent.start_tag_end == parent.end ||
            has.element_attributes.has_value() != wants.element_attributes.has_value() ||
            attributes_xml(attributes_of(has)) != attributes_xml(attributes_of(wants)))
            break;
        revise_once(revision, arranged);
        if (splices.empty()) return bytes;
        bytes = splices.apply(bytes, encoding);
    }
    return std::nullopt;
}

} // namespace

std::string revised(std::string_view bytes, const std::string& encoding, double time, const Flame& flame) {
    // The target is the flame as it would read back, since a file cannot hold all that a Flame can, such as a final
    // xform's weight.
    const SourceText rewritten(to_xml(flame), {});
    const Flame wanted = read_flame(XmlTree(rewritten, 0, rewritten.text().size()).root());
    try {
        if (auto result = revised_in_rounds(std::string(bytes), encoding, time, wanted)) return std::move(*result);
    } catch (const InputError&) {
        // The old text has a fault, or would have one under the new flame's program.
    }
    return encode(trimmed(rewritten.text()), encoding);
}

} // namespace kiln
