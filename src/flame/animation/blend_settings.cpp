#include "flame/animation/blend.hpp"

#include "flame/settings.hpp"

#include <cmath>
#include <functional>

namespace kiln {
namespace {

bool is_untouched(const Curve& curve) {
    const auto is_at = [&](std::size_t i, double corner) { return curve[i].x == corner && curve[i].y == corner; };
    return curve.empty() || (curve.size() == 4 && is_at(0, 0) && is_at(1, 0) && is_at(2, 1) && is_at(3, 1));
}

/// Editors write a curve that does nothing as two double points. The curves near that one do a lot, so a blend
/// starts from the straight line instead.
void straighten_untouched_curves(Flame& key) {
    const bool all_untouched = std::ranges::all_of(
        curve_attributes, [&](const auto& attribute) { return is_untouched(key.tone.curves.*attribute.second); });
    for (const auto& [name, member] : curve_attributes) {
        Curve& curve = key.tone.curves.*member;
        if (all_untouched || (key.info.app == SourceApp::fractorium && is_untouched(curve)))
            curve = {{0, 0}, {1 / 3.0, 1 / 3.0}, {2 / 3.0, 2 / 3.0}, {1, 1}};
        else if (curve.empty())
            curve = {{0, 0}, {0, 0}, {1, 1}, {1, 1}};
    }
}

void split_widest_gap(Curve& curve) {
    const auto gap = [&](std::size_t i) { return std::abs(curve[i].x - curve[i - 1].x); };
    std::size_t widest = 1;
    for (std::size_t i = 2; i < curve.size(); ++i)
        if (gap(i) > gap(widest)) widest = i;
    const CurvePoint from = curve[widest - 1], to = curve[widest];
    curve.insert(curve.begin() + std::ptrdiff_t(widest), {(from.x + to.x) / 2, (from.y + to.y) / 2});
}

class SettingsBlender {
public:
    SettingsBlender(std::span<const Flame> keys, const BlendWeights& weights, Look look)
        : keys_(keys), weights_(weights), look_(look), nearest_(keys[weights.nearest()]), result_(nearest_) {}

    Flame blend() && {
        blend_camera();
        blend_sampling();
        blend_tone();
        const Flame& first = keys_[0];
        result_.filter.shape = first.filter.shape;
        result_.sampling.temporal_filter = first.sampling.temporal_filter;
        return std::move(result_);
    }

private:
    double mix(const auto& value) const {
        return weights_.mix([&](std::size_t key) { return double(std::invoke(value, keys_[key])); });
    }
    /// Blends a setting whose 0 means "off", which is nothing like a small value.
    double mix_unless_off(const auto& value) const {
        const bool off = std::ranges::any_of(keys_, [&](const Flame& key) { return std::invoke(value, key) == 0; });
        return off ? std::invoke(value, nearest_) : mix(value);
    }
    template <class Part> double mix(Part Flame::*part, auto Part::*member) const {
        return mix([&](const Flame& key) { return key.*part.*member; });
    }
    template <class Part> void blend_positive(Part Flame::*part, double Part::*member) {
        if (const double value = mix(part, member); value > 0) result_.*part.*member = value;
    }

    void blend_camera() {
        for (const auto member : {&Camera::scale, &Camera::zoom, &Camera::rotate, &Camera::magnification})
            result_.camera.*member = mix(&Flame::camera, member);
        for (const int axis : {0, 1})
            result_.camera.centre[axis] = mix([&](const Flame& key) { return key.camera.centre[axis]; });
        for (const auto member :
             {&Camera3d::pitch, &Camera3d::yaw, &Camera3d::perspective, &Camera3d::zpos, &Camera3d::dof})
            result_.camera.view3d.*member = mix([&](const Flame& key) { return key.camera.view3d.*member; });
        result_.camera.view3d.blur_curve =
            mix_unless_off([](const Flame& key) { return key.camera.view3d.blur_curve; });
    }

    void blend_sampling() {
        const auto whole = [](double value, double minimum) { return int(std::clamp(std::rint(value), minimum, 2e9)); };
        for (const auto member : {&Camera::width, &Camera::height})
            result_.camera.*member = whole(mix(&Flame::camera, member), 1);
        for (const auto member :
             {&Sampling::supersample, &Sampling::passes, &Sampling::temporal_samples, &Sampling::orbit_length})
            result_.sampling.*member = whole(mix(&Flame::sampling, member), 1);
        result_.sampling.warm_up = whole(mix(&Flame::sampling, &Sampling::warm_up), 0);
        for (const auto member :
             {&Sampling::rand_range, &Sampling::temporal_filter_width, &Sampling::temporal_filter_exp})
            result_.sampling.*member = mix(&Flame::sampling, member);
        for (const auto member : {&Filter::radius, &Filter::estimator_radius, &Filter::estimator_minimum})
            result_.filter.*member = std::max(mix(&Flame::filter, member), 0.0);
        if (result_.filter.estimator_radius > 0)
            result_.filter.estimator_minimum =
                std::min(result_.filter.estimator_minimum, result_.filter.estimator_radius);
        blend_positive(&Flame::filter, &Filter::estimator_curve);
        blend_positive(&Flame::sampling, &Sampling::quality);
    }

    void blend_tone() {
        for (const auto member : {&Tone::brightness, &Tone::vibrancy}) result_.tone.*member = mix(&Flame::tone, member);
        blend_positive(&Flame::tone, &Tone::gamma);
        const auto blend_if_stated = [&](std::optional<double> Tone::*member, const auto& value_of) {
            if (std::ranges::any_of(keys_, [&](const Flame& key) { return (key.tone.*member).has_value(); }))
                result_.tone.*member = mix([&](const Flame& key) { return value_of(key.tone, look_); });
        };
        blend_if_stated(&Tone::gamma_threshold, gamma_threshold_of);
        blend_if_stated(&Tone::highlight_power, highlight_power_of);
        for (const int i : {0, 1, 2})
            result_.tone.background[i] = mix([&](const Flame& key) { return key.tone.background[i]; });
        result_.tone.logscale_k2 = mix_unless_off([](const Flame& key) { return key.tone.logscale_k2; });
        for (const auto& attribute : curve_attributes) {
            Curve& curve = result_.tone.curves.*attribute.second;
            for (std::size_t i = 0; i < curve.size(); ++i)
                for (const auto part : {&CurvePoint::x, &CurvePoint::y, &CurvePoint::weight})
                    curve[i].*part =
                        mix([&](const Flame& key) { return (key.tone.curves.*attribute.second)[i].*part; });
        }
    }

    std::span<const Flame> keys_;
    const BlendWeights& weights_;
    Look look_;
    const Flame& nearest_;
    Flame result_;
};

} // namespace

void align_curves(std::span<Flame> keys) {
    if (std::ranges::all_of(keys, [&](const Flame& key) { return key.tone.curves == keys[0].tone.curves; })) return;
    for (Flame& key : keys) straighten_untouched_curves(key);
    for (const auto& [name, member] : curve_attributes) {
        std::size_t points = 0;
        for (const Flame& key : keys) points = std::max(points, (key.tone.curves.*member).size());
        for (Flame& key : keys)
            while ((key.tone.curves.*member).size() < points) split_widest_gap(key.tone.curves.*member);
    }
}

Flame blend_settings(std::span<const Flame> keys, const BlendWeights& weights, Look look) {
    return SettingsBlender(keys, weights, look).blend();
}

} // namespace kiln
