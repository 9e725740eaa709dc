#include "apps/viewer/document/pack_edits.hpp"

#include "util/error.hpp"
#include "util/text.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>
#include <sstream>

namespace kiln::viewer {
namespace {

/// Apophysis and `kiln render --flame` find a flame by its name, so two of one name would hide each other.
void make_name_unique(PackFlame& flame, std::set<std::string>& taken) try {
    if (flame.name().empty() || taken.insert(lower_case(flame.name())).second) return;
    Flame renamed = flame.read();
    for (int number = 2; !taken.insert(lower_case(renamed.info.name)).second; ++number)
        renamed.info.name = fmt::format("{} ({})", flame.name(), number);
    flame = flame.with(std::move(renamed));
} catch (const InputError&) {
    // A flame with a fault cannot be edited, so it keeps its name.
}

std::vector<PackFlame> unmarked_flames(const Document& document) {
    std::vector<PackFlame> flames;
    for (std::size_t index = 0; index < document.size(); ++index)
        if (!std::ranges::binary_search(document.marked(), index)) flames.push_back(document.at(index));
    return flames;
}

/// The number of unmarked flames before `place`.
std::size_t unmarked_before(const Document& document, std::size_t place) {
    return place - std::size_t(std::ranges::lower_bound(document.marked(), place) - document.marked().begin());
}

/// Makes the pack `others` with `flames` before the index `place`, and marks those.
void splice(Document& document, const std::string& step, std::vector<PackFlame> others, std::size_t place,
            const std::vector<PackFlame>& flames) {
    others.insert(others.begin() + long(place), flames.begin(), flames.end());
    document.rearrange(step, others, place);
    std::vector<std::size_t> indices(flames.size());
    std::iota(indices.begin(), indices.end(), place);
    document.mark(std::move(indices));
}

} // namespace

void insert_flames(Document& document, const std::string& step, std::size_t place, std::vector<PackFlame> flames) {
    std::vector<PackFlame> present = document.flames();
    std::set<std::string> taken;
    for (const PackFlame& flame : present) taken.insert(lower_case(flame.name()));
    for (PackFlame& flame : flames) {
        flame.id = 0;
        make_name_unique(flame, taken);
    }
    splice(document, step, std::move(present), place, flames);
}

void add_flames(Document& document, const std::string& step, std::vector<PackFlame> flames) {
    insert_flames(document, step, document.marked().back() + 1, std::move(flames));
}

void duplicate_flames(Document& document) { add_flames(document, "Duplicate flames", document.marked_flames()); }

void delete_flames(Document& document) {
    document.rearrange("Delete flames", unmarked_flames(document), unmarked_before(document, document.index()));
}

void move_flames(Document& document, std::size_t place) {
    splice(document, "Move flames", unmarked_flames(document), unmarked_before(document, place),
           document.marked_flames());
}

void sort_flames(Document& document) {
    std::vector<PackFlame> flames = document.flames();
    std::ranges::stable_sort(flames, {}, [](const PackFlame& flame) { return lower_case(flame.name()); });
    const auto selected = std::ranges::find(flames, document.at(document.index()));
    document.rearrange("Sort flames", flames, std::size_t(selected - flames.begin()));
}

std::vector<std::size_t> find_flames_named(const Document& document, const std::string& search) {
    std::istringstream typed(lower_case(search));
    const std::vector<std::string> words(std::istream_iterator<std::string>(typed), {});
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < document.size(); ++index) {
        const std::string name = words.empty() ? "" : lower_case(document.at(index).name());
        if (std::ranges::all_of(words, [&](const std::string& word) { return name.find(word) != name.npos; }))
            found.push_back(index);
    }
    return found;
}

} // namespace kiln::viewer
