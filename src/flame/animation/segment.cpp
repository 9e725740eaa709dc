#include "flame/animation/segment.hpp"

#include "flame/animation/blend.hpp"

#include <functional>
#include <utility>

namespace kiln {
namespace {

std::vector<Flame> flames_of(std::span<const Key* const> keys, std::optional<double> motion_phase) {
    std::vector<Flame> flames;
    for (const Key* key : keys) flames.push_back(motion_phase ? key->moved(*motion_phase) : key->flame());
    return flames;
}

/// The weights of one xform when each moves in its own part of the segment, in their order.
BlendWeights staggered(double x, double stagger, std::size_t position, std::size_t count) {
    const double delay = stagger * double(position) / double(count);
    const double duration = 1 - stagger * double(count - 1) / double(count);
    return BlendWeights::linear(smooth_step(std::clamp((x - delay) / duration, 0.0, 1.0)));
}

/// `which` gives one of an xform's affines.
Affines affines_of(const AlignedXform& aligned, const auto& which) {
    Affines affines;
    for (std::size_t key = 0; key < aligned.keys.size(); ++key) affines[key] = std::invoke(which, aligned.keys[key]);
    return affines;
}

void blend_jwildfire_numbers(const AlignedXform& aligned, const BlendWeights& weights, AffineBlend rule, Xform& xform) {
    for (const auto maps : {&Xform::affine3d, &Xform::post3d})
        for (const auto plane : {&DepthAffines::yz, &DepthAffines::xz})
            xform.*maps.*plane =
                blend_affines(affines_of(aligned, [&](const Xform& key) { return key.*maps.*plane; }), weights, rule);
    for (const int i : {0, 1, 2})
        xform.target_colour[i] = weights.mix([&](std::size_t key) { return aligned.keys[key].target_colour[i]; });
    using Modifiers = ColourModifiers;
    for (const auto modifier : {&Modifiers::gamma, &Modifiers::contrast, &Modifiers::saturation, &Modifiers::hue})
        for (const auto number : {&Modifiers::Modifier::value, &Modifiers::Modifier::symmetry})
            xform.modifiers.*modifier.*number =
                weights.mix([&](std::size_t key) { return aligned.keys[key].modifiers.*modifier.*number; });
}

/// Removes the variations that have faded out altogether.
void remove_absent_variations(const AlignedXform& aligned, std::size_t nearest, std::vector<Variation>& variations) {
    for (std::size_t i = variations.size(); i-- > 0;)
        if (variations[i].weight == 0 && aligned.is_absent[i][nearest]) variations.erase(variations.begin() + long(i));
}

void blend_variations(const AlignedXform& aligned, const BlendWeights& weights, std::vector<Variation>& nearest) {
    for (std::size_t i = 0; i < nearest.size(); ++i) {
        const auto of = [&](std::size_t key) -> const Variation& { return aligned.keys[key].variations[i]; };
        const std::vector<bool>& switches = aligned.switches[i];
        if (!switches[0]) nearest[i].weight = weights.mix([&](std::size_t key) { return of(key).weight; });
        for (std::size_t p = 0; p < nearest[i].parameters.size(); ++p)
            if (!switches[1 + p])
                nearest[i].parameters[p] = weights.mix([&](std::size_t key) { return of(key).parameters[p]; });
    }
}

} // namespace

Segment::Segment(std::span<const Key* const> keys, std::optional<double> motion_phase)
    : rules_(keys[0]->rules()), look_(keys[0]->look()), settings_(flames_of(keys, motion_phase)) {
    for (std::size_t index = 0; index < settings_[0].layers.size(); ++index) {
        std::vector<Layer> layers;
        for (Flame& key : settings_) layers.push_back(std::move(key.layers[index]));
        AlignedXforms xforms = align_xforms({keys, index, layers}, keys[keys.size() / 2 - 1]->rules().is_legacy());
        PaletteBlender palettes(layers, rules_, look_);
        layers_.push_back({std::move(layers), std::move(xforms), std::move(palettes)});
    }
    for (Flame& key : settings_) key.layers.clear();
    rules_.interpolation.reset();
    align_curves(settings_);
    for (Flame& key : settings_) key.blend = rules_;
}

Xform Segment::blend_xform(const AlignedXform& aligned, const BlendWeights& weights, std::optional<double> spin,
                           bool is_final) const {
    const auto mix = [&](double Xform::*member) {
        return weights.mix([&](std::size_t key) { return aligned.keys[key].*member; });
    };
    // Other programs' flames use values beyond flam3's range, and keep them.
    const auto mix_fraction = [&](double Xform::*member) {
        double min = 0, max = 1;
        for (std::size_t key = 0; key < weights.size(); ++key) {
            if (settings_[key].info.app == SourceApp::flam3) continue;
            min = std::min(min, aligned.keys[key].*member);
            max = std::max(max, aligned.keys[key].*member);
        }
        return std::clamp(mix(member), min, max);
    };
    Xform xform = aligned.keys[weights.nearest()];
    xform.weight = std::max(mix(&Xform::weight), 0.0);
    xform.opacity = std::max(mix(&Xform::opacity), 0.0);
    xform.colour = mix_fraction(&Xform::colour);
    xform.colour_speed = mix_fraction(&Xform::colour_speed);
    xform.animate = mix(&Xform::animate);
    xform.direct_colour = mix(&Xform::direct_colour);
    blend_variations(aligned, weights, xform.variations);
    if (runs_weightless_variations(look_)) remove_absent_variations(aligned, weights.nearest(), xform.variations);
    blend_jwildfire_numbers(aligned, weights, *rules_.affines, xform);

    Affines affines = affines_of(aligned, &Xform::affine);
    std::optional<TurnStarts> starts;
    if (spin) {
        const std::array spins = {SpunParts(aligned.keys[0], is_final, settings_[0].info.app),
                                  SpunParts(aligned.keys[1], is_final, settings_[1].info.app)};
        if (spins[0].axes != spins[1].axes) starts = turn_starts(affines, spins[0].axes ? 0 : 1);
        for (const std::size_t key : {0, 1})
            if (!aligned.is_padding[key] || rules_.affines == AffineBlend::log)
                affines[key] = spins[key].applied_to(affines[key], *spin);
    }
    xform.affine = blend_affines(affines, weights, *rules_.affines, starts);
    xform.post = blend_affines(affines_of(aligned, &Xform::post), weights, *rules_.affines);
    return xform;
}

Layer Segment::blend_layer(const LayerBlend& blend, const BlendWeights& weights, double x, double stagger,
                           std::optional<double> spin) const {
    const auto mix = [&](double Layer::*member) {
        return std::max(weights.mix([&](std::size_t key) { return blend.keys[key].*member; }), 0.0);
    };
    Layer layer{.palette = blend.palettes.blend(weights),
                .palette_mode = blend.keys[0].palette_mode,
                .smooth_gradient = blend.keys[weights.nearest()].smooth_gradient,
                .weight = mix(&Layer::weight),
                .density = mix(&Layer::density)};
    const std::size_t count = blend.xforms.xforms.size();
    layer.xforms.reserve(count);
    for (std::size_t position = 0; position < count; ++position) {
        const AlignedXform& aligned = blend.xforms.xforms[position];
        const BlendWeights own = weights.size() == 2 && stagger > 0 ? staggered(x, stagger, position, count) : weights;
        std::vector<double>& xaos = layer.xforms.emplace_back(blend_xform(aligned, own, spin, false)).xaos;
        for (std::size_t next = 0; next < xaos.size(); ++next)
            xaos[next] = std::max(weights.mix([&](std::size_t key) { return aligned.keys[key].xaos[next]; }), 0.0);
    }
    for (const AlignedXform& aligned : blend.xforms.final_xforms)
        layer.final_xforms.emplace_back(blend_xform(aligned, weights, spin, true)).weight = 0;
    return layer;
}

Flame Segment::at(double x, double stagger, std::optional<double> spin) const {
    const BlendWeights weights = settings_.size() == 2 ? BlendWeights::linear(x) : BlendWeights::smooth(x);
    Flame flame = blend_settings(settings_, weights, look_);
    for (const LayerBlend& blend : layers_) flame.layers.push_back(blend_layer(blend, weights, x, stagger, spin));
    return flame;
}

} // namespace kiln
