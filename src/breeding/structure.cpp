#include "breeding/structure.hpp"

#include "breeding/rng.hpp"
#include "flame/editing/xforms.hpp"
#include "flame/motion_curves.hpp"
#include "flame/validate.hpp"
#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <algorithm>

namespace kiln::breeding {

Flame as_parent(const Flame& flame, Look look) {
    validate(flame);
    Flame parent = at_own_frame(flame, look);
    std::erase_if(parent.layers, [](const Layer& layer) { return !layer.is_drawn(); });
    if (parent.layers.size() > 1)
        throw InputError(flame.info.location, "breeding needs a flame of one visible layer, and this one has {}",
                         parent.layers.size());
    return parent;
}

bool is_symmetry(const Xform& xform) {
    const auto& [a, b, c, d, e, f] = xform.affine;
    return xform.colour_speed == 0 && xform.variations.size() == 1 && xform.variations[0].type->has(trait::is_linear) &&
           c == 0 && f == 0 && std::abs(std::abs(a * e - b * d) - 1) < 1e-4;
}

void append(Layer& layer, Xform xform) {
    // A file's xaos rows may be longer than its list of xforms.
    for (Xform& other : layer.xforms) other.xaos.resize(std::min(other.xaos.size(), layer.xforms.size()));
    layer.xforms.push_back(std::move(xform));
}

void erase(Flame& flame, std::size_t index) {
    Layer& layer = flame.first_layer();
    std::vector<std::size_t> order;
    for (std::size_t other = 0; other < layer.xforms.size(); ++other)
        if (other != index) order.push_back(other);
    editing::rearrange(layer, order);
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
