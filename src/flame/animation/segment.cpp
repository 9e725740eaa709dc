#include "flame/animation/segment.hpp"

#include "flame/animation/blend.hpp"

#include <utility>

namespace kiln {
namespace {

std::vector<Flame> flames_of(std::span<const Key* const> keys, std::optional<double> motion_phase) {
    std::vector<Flame> flames;
    for (const Key* key : keys) flames.push_back(motion_phase ? key->moved(*motion_phase) : key->flame());
    return flames;
}

std::vector<Layer> take_layers(std::span<Flame> flames) {
    std::vector<Layer> layers;
    for (Flame& flame : flames) layers.push_back(std::exchange(flame.first_layer(), Layer{.palette = {}}));
    return layers;
}

/// The weights of one xform when each moves in its own part of the segment, in their order.
BlendWeights staggered(double x, double stagger, std::size_t position, std::size_t count) {
    const double delay = stagger * double(position) / double(count);
    const double duration = 1 - stagger * double(count - 1) / double(count);
    return BlendWeights::linear(smooth_step(std::clamp((x - delay) / duration, 0.0, 1.0)));
}

Affines affines_of(const AlignedXform& aligned, Affine<double> Xform::*which) {
    Affines affines;
    for (std::size_t key = 0; key < aligned.keys.size(); ++key) affines[key] = aligned.keys[key].*which;
    return affines;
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
    : rules_(keys[0]->rules()), look_(keys[0]->look()), settings_(flames_of(keys, motion_phase)),
      layers_(take_layers(settings_)),
      xforms_(align_xforms(keys, layers_, keys[keys.size() / 2 - 1]->rules().is_legacy())),
      palettes_(layers_, rules_, look_) {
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

Flame Segment::at(double x, double stagger, std::optional<double> spin) const {
    const bool is_linear = settings_.size() == 2;
    const BlendWeights weights = is_linear ? BlendWeights::linear(x) : BlendWeights::smooth(x);
    Flame flame = blend_settings(settings_, weights, look_);
    Layer& layer = flame.layers.front();
    layer.palette_mode = layers_[0].palette_mode;
    layer.weight = weights.mix([&](std::size_t key) { return layers_[key].weight; });
    layer.palette = palettes_.blend(weights);
    const std::size_t count = xforms_.xforms.size();
    layer.xforms.reserve(count);
    for (std::size_t position = 0; position < count; ++position) {
        const AlignedXform& aligned = xforms_.xforms[position];
        const BlendWeights own = is_linear && stagger > 0 ? staggered(x, stagger, position, count) : weights;
        std::vector<double>& xaos = layer.xforms.emplace_back(blend_xform(aligned, own, spin, false)).xaos;
        for (std::size_t next = 0; next < xaos.size(); ++next)
            xaos[next] = std::max(weights.mix([&](std::size_t key) { return aligned.keys[key].xaos[next]; }), 0.0);
    }
    for (const AlignedXform& aligned : xforms_.final_xforms)
        layer.final_xforms.emplace_back(blend_xform(aligned, weights, spin, true)).weight = 0;
    return flame;
}

} // namespace kiln
