#include "flame/flame.hpp"

#include <algorithm>
#include <set>

namespace kiln {

BlendRules BlendRules::normalised() const {
    return {.interpolation = interpolation == Interpolation::linear ? std::nullopt : interpolation,
            .affines = affines.value_or(AffineBlend::log),
            .palettes = palettes.value_or(PaletteBlend::hsv_circular),
            .rgb_fraction = rgb_fraction == 0 ? std::nullopt : rgb_fraction};
}

double LoopRules::direction() const { return rotate_xforms_cw.value_or(0) != 0 ? -1 : 1; }

double LoopRules::blend_turns() const {
    const bool is_clockwise = blend_rotate_xforms_cw.value_or(rotate_xforms_cw.value_or(0)) != 0;
    return rotations_per_blend.value_or(1) * (is_clockwise ? -1 : 1);
}

std::vector<const Layer*> Flame::drawn_layers() const {
    std::vector<const Layer*> drawn;
    for (const Layer& layer : layers)
        if (layer.is_drawn()) drawn.push_back(&layer);
    return drawn;
}

std::vector<Unsupported> Flame::unsupported() const {
    std::vector<Unsupported> found;
    std::set<std::string_view> named;
    const auto gather = [&](const ReadFrom& part) {
        for (const Unsupported& item : part.unsupported)
            if (named.insert(item.name).second) found.push_back(item);
    };
    gather(info);
    for (const Layer& layer : layers) {
        if (!layer.visible) continue;
        gather(layer);
        for_each_xform(layer, gather);
    }
    std::ranges::stable_sort(found, {}, [](const Unsupported& item) { return item.location.line; });
    return found;
}

void Flame::forget_unsupported() {
    info.unsupported.clear();
    for (Layer& layer : layers) {
        layer.unsupported.clear();
        for_each_xform(layer, [](Xform& xform) { xform.unsupported.clear(); });
    }
}

} // namespace kiln
