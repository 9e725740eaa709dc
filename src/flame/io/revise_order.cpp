// Finds which of a text's xforms became which of the edited flame's, and puts their elements in the new order.
// Any pairing leads to the right flame; a good one changes little text.

#include "flame/io/revise_steps.hpp"
#include "flame/io/write_elements.hpp"

#include <array>

namespace kiln {
namespace {

/// The sorted hashes of an xform's attributes. Xaos is left out, since it changes when other xforms move.
using Features = std::vector<std::size_t>;

std::vector<Features> features_of(const Layer& layer, SourceApp app) {
    std::vector<Features> all;
    for (const Xform& xform : layer.xforms) {
        Features& features = all.emplace_back();
        for (const auto& [name, value] : attributes_of(xform, false, app))
            if (name != "chaos") features.push_back(std::hash<std::string>()(fmt::format("{}={}", name, value)));
        std::ranges::sort(features);
    }
    return all;
}

std::size_t count_differences(const Features& a, const Features& b) {
    std::size_t common = 0;
    for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
        const std::size_t min = std::min(*x, *y);
        common += *x == *y ? 1 : 0;
        if (*x == min) ++x;
        if (*y == min) ++y;
    }
    return a.size() + b.size() - 2 * common;
}

bool is_symmetry(const Element& element) { return element.key() == "symmetry"; }

/// Whether the xform at `index` is the first that its element gives.
bool starts_element(const std::vector<Element>& elements, std::size_t index) {
    return index == 0 || elements[index] != elements[index - 1];
}

} // namespace

Origins match_xforms(const Revision& revision) {
    const std::vector<Features> before = features_of(revision.present_layer, revision.present.info.app),
                                after = features_of(revision.wanted_layer, revision.wanted.info.app);
    Origins origins(after.size());
    std::vector<bool> taken(before.size());
    for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
        taken[i] = before[i] == after[i];
        if (taken[i]) origins[i] = i;
    }
    // The most similar pairs sort first, and among equals those in which the xform moves least.
    std::vector<std::array<std::uint32_t, 4>> pairs;
    for (std::uint32_t to = 0; to < after.size(); ++to)
        for (std::uint32_t from = 0; from < before.size() && !origins[to]; ++from)
            if (!taken[from])
                pairs.push_back({std::uint32_t(count_differences(before[from], after[to])),
                                 std::max(from, to) - std::min(from, to), from, to});
    std::ranges::sort(pairs);
    for (const auto& [differences, move, from, to] : pairs) {
        if (taken[from] || origins[to]) continue;
        taken[from] = true;
        origins[to] = from;
    }
    return origins;
}

void expand_symmetries(const Revision& revision, const Origins& origins) {
    const Layer &present = revision.present_layer, &wanted = revision.wanted_layer;
    const std::vector<Element>& elements = revision.elements.xforms;
    for (std::size_t first = 0; first < elements.size(); ++first) {
        if (!starts_element(elements, first) || !is_symmetry(elements[first])) continue;
        std::size_t to = std::ranges::find(origins, std::optional(first)) - origins.begin();
        std::vector<std::string> xforms;
        bool is_intact = true;
        for (std::size_t from = first; from < elements.size() && elements[from] == elements[first]; ++from, ++to) {
            xforms.push_back(xform_xml(present.xforms[from], false, revision.present.info.app, Spellings::own));
            is_intact =
                is_intact && to < origins.size() && origins[to] == from && present.xforms[from] == wanted.xforms[to];
        }
        if (!is_intact) revision.splices.replace(elements[first], xforms);
    }
}

void arrange_xforms(const Revision& revision, const Origins& origins) {
    const std::vector<Element>& elements = revision.elements.xforms;
    const std::vector<Features> before = features_of(revision.present_layer, revision.present.info.app),
                                after = features_of(revision.wanted_layer, revision.wanted.info.app);
    Splices& splices = revision.splices;
    std::vector<bool> stays(elements.size());
    std::optional<std::size_t> anchor; // The last element so far that stays where it is.
    std::vector<std::string> following;
    const auto insert_following = [&] {
        if (anchor)
            splices.insert_after(elements[*anchor], following);
        else
            splices.insert_first(revision.elements.parent, following);
        following.clear();
    };
    for (std::size_t to = 0; to < origins.size(); ++to) {
        if (const std::optional<std::size_t> from = origins[to]) {
            if (!starts_element(elements, *from)) continue;
            if (anchor && *from < *anchor) {
                following.push_back(splices.text_of(elements[*from]));
                continue;
            }
            insert_following();
            anchor = from;
            stays[*from] = true;
            continue;
        }
        // A duplicate keeps the spellings of its original.
        const std::size_t original = std::ranges::find(before, after[to]) - before.begin();
        following.push_back(
            original < elements.size() && !is_symmetry(elements[original])
                ? splices.text_of(elements[original])
                : xform_xml(revision.wanted_layer.xforms[to], false, revision.wanted.info.app, Spellings::own));
    }
    insert_following();
    for (std::size_t from = 0; from < elements.size(); ++from)
        if (starts_element(elements, from) && !stays[from]) splices.remove(elements[from]);
}

} // namespace kiln
