#include "breeding/structure.hpp"

#include "breeding/parts.hpp"
#include "flame/symmetry.hpp"

#include <algorithm>

namespace kiln::breeding {

bool is_symmetry(const Xform& xform) {
    const auto& [a, b, c, d, e, f] = xform.affine;
    return xform.colour_speed == 0 && xform.variations.size() == 1 && xform.variations[0].type->name == "linear" &&
           c == 0 && f == 0 && std::abs(std::abs(a * e - b * d) - 1) < 1e-4;
}

void append(Flame& flame, Xform xform) {
    // A file's rows may be longer than its list of xforms.
    for (Xform& other : flame.xforms) other.xaos.resize(std::min(other.xaos.size(), flame.xforms.size()));
    flame.xforms.push_back(std::move(xform));
}

void erase(Flame& flame, std::size_t index) {
    flame.xforms.erase(flame.xforms.begin() + std::ptrdiff_t(index));
    for (Xform& xform : flame.xforms)
        if (index < xform.xaos.size()) xform.xaos.erase(xform.xaos.begin() + std::ptrdiff_t(index));
}

void add_symmetry(Flame& flame, int kind) {
    // The copies are equally bright when each new xform weighs as much as all the others together.
    double total = 0;
    for (const Xform& xform : flame.xforms) total += xform.weight;
    for (Xform xform : symmetry_xforms(kind)) {
        xform.weight = std::max(rounded(total), 1e-6);
        xform.affine = product({}, xform.affine);
        xform.colour = rounded(xform.colour);
        append(flame, xform);
    }
}

void blend_in(Xform& xform, const Variation& variation) {
    const auto same = std::ranges::find_if(xform.variations, [&](const Variation& other) {
        return other.type == variation.type && other.stage == variation.stage;
    });
    if (same == xform.variations.end())
        xform.variations.push_back(variation);
    else
        same->weight = rounded(same->weight + variation.weight);
}

} // namespace kiln::breeding
