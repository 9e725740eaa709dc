// Finds, makes and keeps the links between xforms.

#include "flame/editing/xforms.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace kiln::editing {
namespace {

using Indices = std::vector<std::size_t>;

/// A link's sources lead only to its targets, and nothing else leads to those. Each end is one xform unless the user
/// has duplicated it.
struct Link {
    Indices sources, targets;
};

std::vector<Link> find_links(const Layer& layer) {
    const std::size_t count = layer.xforms.size();
    std::map<Indices, Indices> sources_by_targets;
    Indices source_counts(count);
    for (std::size_t from = 0; from < count; ++from) {
        Indices targets;
        for (std::size_t to = 0; to < count; ++to)
            if (xaos(layer, from, to) != 0) targets.push_back(to);
        for (const std::size_t to : targets) ++source_counts[to];
        sources_by_targets[targets].push_back(from);
    }

    std::vector<Link> links;
    for (const auto& entry : sources_by_targets) {
        const Link link{entry.second, entry.first};
        const auto follows_only_sources = [&](std::size_t to) {
            return source_counts[to] == link.sources.size() && !std::ranges::binary_search(link.sources, to);
        };
        if (!link.targets.empty() && std::ranges::all_of(link.targets, follows_only_sources)) links.push_back(link);
    }
    // When every xform is in a chain, the way from the chains' ends back to their starts has the same pattern. The
    // ends are the xforms that are drawn or, failing that, the later ones.
    if (!links.empty() && links.size() == sources_by_targets.size()) {
        links.erase(std::ranges::max_element(links, {}, [&](const Link& link) {
            return std::pair(layer.xforms[link.sources.back()].opacity, link.sources.back());
        }));
    }
    return links;
}

/// Keeps the xforms from `first` to before `end` out of a link.
void exclude_from(const Link& link, Layer& layer, std::size_t first, std::size_t end) {
    for (std::size_t other = first; other < end; ++other) {
        for (const std::size_t source : link.sources) set_xaos(layer, source, other, 0);
        for (const std::size_t target : link.targets) set_xaos(layer, other, target, 0);
    }
}

} // namespace

void link_new_xform(Layer& layer, std::size_t after) {
    Xform linked = new_xform(layer);
    linked.colour_speed = 0;
    linked.xaos = layer.xforms.at(after).xaos;
    linked.opacity = std::exchange(layer.xforms[after].opacity, 0);
    const std::size_t index = layer.xforms.size();
    layer.xforms.push_back(std::move(linked));
    for (std::size_t other = 0; other <= index; ++other) {
        set_xaos(layer, after, other, 0);
        set_xaos(layer, other, index, 0);
    }
    set_xaos(layer, after, index, 1);
}

void append_xforms(Layer& layer, std::span<const Xform> more) {
    const Layer added{.xforms = {more.begin(), more.end()}};
    const std::vector<Link> links = find_links(layer);
    const std::size_t first = layer.xforms.size();
    for (Xform xform : more) {
        if (!xform.xaos.empty()) xform.xaos.insert(xform.xaos.begin(), first, 1);
        layer.xforms.push_back(std::move(xform));
    }
    for (const Link& link : links) exclude_from(link, layer, first, layer.xforms.size());
    for (Link link : find_links(added)) {
        for (Indices* end : {&link.sources, &link.targets})
            for (std::size_t& index : *end) index += first;
        exclude_from(link, layer, 0, first);
    }
}

void duplicate_xforms(Layer& layer, std::span<const std::size_t> xforms) {
    const std::vector<Link> links = find_links(layer);
    Indices order(layer.xforms.size());
    std::iota(order.begin(), order.end(), 0);
    std::map<std::size_t, std::size_t> copy_of;
    std::vector<Xform> from_finals;
    for (const std::size_t index : xforms) {
        if (index < layer.xforms.size()) {
            copy_of[index] = order.size();
            order.push_back(index);
        } else {
            from_finals.emplace_back(xform_at(layer, index)).weight = new_xform(layer).weight;
        }
    }
    rearrange(layer, order);
    const auto is_copied = [&](std::size_t index) { return copy_of.contains(index); };
    for (const Link& link : links) {
        if (!std::ranges::all_of(link.sources, is_copied) || !std::ranges::all_of(link.targets, is_copied)) continue;
        for (const std::size_t source : link.sources) {
            for (const std::size_t target : link.targets) {
                set_xaos(layer, source, copy_of[target], 0);
                set_xaos(layer, copy_of[source], target, 0);
            }
        }
    }
    append_xforms(layer, from_finals);
}

void bypass_in_links(Layer& layer, std::size_t xform) {
    const Xform deleted = layer.xforms.at(xform);
    for (const Link& link : find_links(layer)) {
        if (link.targets == Indices{xform}) {
            for (const std::size_t source : link.sources) {
                layer.xforms[source].xaos = deleted.xaos;
                if (layer.xforms[source].opacity == 0) layer.xforms[source].opacity = deleted.opacity;
            }
        }
        if (link.sources != Indices{xform}) continue;
        for (std::size_t from = 0; from < layer.xforms.size(); ++from)
            if (const double factor = xaos(layer, from, xform); factor != 0)
                for (const std::size_t target : link.targets) set_xaos(layer, from, target, factor);
    }
}

} // namespace kiln::editing
