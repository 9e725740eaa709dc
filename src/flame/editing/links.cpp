#include "flame/editing/links.hpp"

#include "flame/editing/xforms.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace kiln::editing {
namespace {

using Indices = std::vector<std::size_t>;

/// The sources lead only to the targets, and nothing else leads to those. Each end is one xform until it is duplicated.
struct Link {
    Indices sources, targets;
};

std::vector<Link> find_links(const Flame& flame) {
    const std::size_t count = flame.first_layer().xforms.size();
    std::map<Indices, Indices> sources_by_targets;
    Indices source_counts(count);
    for (std::size_t from = 0; from < count; ++from) {
        Indices targets;
        for (std::size_t to = 0; to < count; ++to)
            if (xaos(flame, from, to) != 0) targets.push_back(to);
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
            return std::pair(flame.first_layer().xforms[link.sources.back()].opacity, link.sources.back());
        }));
    }
    return links;
}

} // namespace

void link_new_xform(Flame& flame, std::size_t after) {
    Xform linked = new_xform(flame);
    linked.colour_speed = 0;
    linked.xaos = flame.first_layer().xforms.at(after).xaos;
    linked.opacity = std::exchange(flame.first_layer().xforms[after].opacity, 0);
    const std::size_t index = flame.first_layer().xforms.size();
    flame.first_layer().xforms.push_back(std::move(linked));
    for (std::size_t other = 0; other <= index; ++other) {
        set_xaos(flame, after, other, 0);
        set_xaos(flame, other, index, 0);
    }
    set_xaos(flame, after, index, 1);
}

void append_xforms(Flame& flame, std::span<const Xform> more) {
    const std::vector<Link> links = find_links(flame);
    const std::size_t first = flame.first_layer().xforms.size();
    flame.first_layer().xforms.insert(flame.first_layer().xforms.end(), more.begin(), more.end());
    for (const Link& link : links) {
        for (std::size_t added = first; added < flame.first_layer().xforms.size(); ++added) {
            for (const std::size_t source : link.sources) set_xaos(flame, source, added, 0);
            for (const std::size_t target : link.targets) set_xaos(flame, added, target, 0);
        }
    }
}

void bypass_in_links(Flame& flame, std::size_t xform) {
    const Xform deleted = flame.first_layer().xforms.at(xform);
    for (const Link& link : find_links(flame)) {
        if (link.targets == Indices{xform}) {
            for (const std::size_t source : link.sources) {
                flame.first_layer().xforms[source].xaos = deleted.xaos;
                if (flame.first_layer().xforms[source].opacity == 0)
                    flame.first_layer().xforms[source].opacity = deleted.opacity;
            }
        }
        if (link.sources != Indices{xform}) continue;
        for (std::size_t from = 0; from < flame.first_layer().xforms.size(); ++from)
            if (const double factor = xaos(flame, from, xform); factor != 0)
                for (const std::size_t target : link.targets) set_xaos(flame, from, target, factor);
    }
}

} // namespace kiln::editing
