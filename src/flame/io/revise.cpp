// The text is read, compared with the wanted flame and changed, in rounds until the two agree. Any side effect of a
// change, such as the `animate` that `symmetry` implies, is put right by the next round. So only the reader needs to
// know what a text means.

#include "flame/io/revise.hpp"

#include "flame/io/revise_steps.hpp"
#include "flame/io/write.hpp"
#include "flame/io/write_elements.hpp"
#include "util/encoding.hpp"
#include "util/text.hpp"

#include <cmath>
#include <deque>
#include <set>
#include <utility>

namespace kiln {
namespace {

/// Inserts elements after the layer's xforms and its first few final xforms.
void insert_after_xforms(const Revision& revision, std::size_t final_xforms, std::span<const std::string> xml) {
    const LayerElements& elements = revision.elements;
    if (final_xforms > 0)
        revision.splices.insert_after(elements.final_xforms[final_xforms - 1], xml);
    else if (!elements.xforms.empty())
        revision.splices.insert_after(elements.xforms.back(), xml);
    else
        revision.splices.insert_first(elements.parent, xml);
}

/// While the numbers of final xforms differ, each round removes or adds the first one that does not match.
void revise_final_xforms(const Revision& revision) {
    const std::vector<Xform>&present = revision.present_layer.final_xforms,
          &wanted = revision.wanted_layer.final_xforms;
    const std::vector<Element>& elements = revision.elements.final_xforms;
    const SourceApp app = revision.wanted.info.app;
    const std::size_t same = std::ranges::mismatch(present, wanted).in1 - present.begin();
    if (present.size() > wanted.size())
        revision.splices.remove(elements[same]);
    else if (present.size() < wanted.size())
        insert_after_xforms(revision, same, std::array{xform_xml(wanted[same], true, app, Spellings::own)});
    else
        for (std::size_t i = same; i < wanted.size(); ++i) revise_xform(revision, elements[i], present[i], wanted[i]);
}

void revise_other_elements(const Element& root, std::span<const Element> present, const Flame& wanted,
                           Splices& splices) {
    std::multiset<std::string> missing(wanted.info.other_elements.begin(), wanted.info.other_elements.end());
    for (const Element& element : present) {
        if (const auto found = missing.find(element.xml()); found != missing.end())
            missing.erase(found);
        else
            splices.remove(element);
    }
    if (!splices.empty()) return;
    for (const std::string& xml : wanted.info.other_elements) {
        if (missing.erase(xml) == 0) continue;
        if (const std::vector<Element> children = root.children(); !children.empty())
            splices.insert_after(children.back(), {&xml, 1});
        else
            splices.insert_first(root, {&xml, 1});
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
        insert_after_xforms(revision, revision.elements.final_xforms.size(), palette_xml(wanted));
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
    if (!field || field->number() <= -1 || revision.present.info.app == SourceApp::jwildfire) return;
    for (std::size_t i = 0; i < revision.wanted_layer.xforms.size(); ++i) {
        const bool has_own_opacity =
            double(i) == std::trunc(field->number()) && revision.present.info.app != SourceApp::fractorium;
        if (!has_own_opacity && revision.present_layer.xforms[i].opacity != revision.wanted_layer.xforms[i].opacity)
            return revision.splices.remove(*field);
    }
}

/// Takes the first step that finds anything to change, so that no two splices overlap. `arranged` says whether the
/// xforms are known to be in their places.
void revise_layer(const Revision& revision, bool& arranged) {
    const Layer &present = revision.present_layer, &wanted = revision.wanted_layer;
    const Splices& splices = revision.splices;
    revise_layer_settings(revision);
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
    if (splices.empty()) revise_final_xforms(revision);
    if (splices.empty()) revise_palette(revision);
}

/// No step opens an empty element, or adds or removes a <layer>.
bool can_be_revised(const Element& root, const FlameElements& elements, const Flame& present, const Flame& wanted) {
    if (present.layers.size() != wanted.layers.size()) return false;
    for (std::size_t index = 0; index < wanted.layers.size(); ++index) {
        const Element& parent = elements.layers[index].parent;
        const ElementRange range = parent.range();
        if (range.start_tag_end == range.end && (parent == root || present.layers[index] != wanted.layers[index]))
            return false;
        if (parent == root && wanted.layers.size() == 1 && needs_layer_elements(wanted)) return false;
    }
    return true;
}

std::optional<std::string> revised_in_rounds(std::string bytes, const std::string& encoding, double time,
                                             const Flame& wanted) {
    const std::size_t max_rounds = 24 + 8 * wanted.layers.size();
    std::deque<bool> arranged(wanted.layers.size());
    for (std::size_t round = 0; round < max_rounds; ++round) {
        const SourceText source(decode(bytes, encoding), {});
        const XmlTree document(source, 0, source.text().size());
        FlameElements elements;
        Flame present = read_flame(document.root(), ReadAs::written, &elements);
        if (!document.root().field("time")) present.time = time;
        const Element root = document.root();
        if (!can_be_revised(root, elements, present, wanted)) break;
        Splices splices(source);
        for (std::size_t index = 0; index < wanted.layers.size() && splices.empty(); ++index) {
            const Revision revision{
                root, present, wanted, splices, elements.layers[index], present.layers[index], wanted.layers[index]};
            if (index == 0) revise_settings(revision);
            if (splices.empty()) revise_layer(revision, arranged[index]);
        }
        if (splices.empty()) revise_other_elements(root, elements.others, wanted, splices);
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
