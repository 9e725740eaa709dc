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

/// The addresses of those of JWildfire's settings that are real numbers, always in the same order.
template <class AnyFlame> auto jwildfire_numbers_of(AnyFlame& flame) {
    std::vector<decltype(&flame.time)> numbers;
    visit_jwildfire_settings(flame, [&]<class Value>(std::string_view /*name*/, Value& value) {
        if constexpr (std::is_floating_point_v<Value>) numbers.push_back(&value);
        if constexpr (std::is_same_v<const Value, const Rgb>)
            for (auto& channel : value) numbers.push_back(&channel);
    });
    return numbers;
}

/// One channel of any background at a corner or, for node 4, in the centre.
double background_at(const Tone& tone, std::size_t node, int channel) {
    if (!tone.gradient) return tone.background[channel];
    const auto& [corners, centre] = *tone.gradient;
    if (node < corners.size()) return corners[node][channel];
    return centre ? (*centre)[channel]
                  : (corners[0][channel] + corners[1][channel] + corners[2][channel] + corners[3][channel]) / 4;
}

class SettingsBlender {
public:
    SettingsBlender(std::span<const Flame> keys, const BlendWeights& weights, Look look)
        : keys_(keys), weights_(weights), look_(look), nearest_(keys[weights.nearest()]), result_(nearest_) {}

    Flame blend() && {
        blend_camera();
        blend_sampling();
        blend_tone();
        blend_jwildfire_settings();
        blend_gradient();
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

    void blend_jwildfire_settings() {
        std::vector<std::vector<const double*>> numbers;
        for (const Flame& key : keys_) numbers.push_back(jwildfire_numbers_of(key));
        std::size_t index = 0;
        for (double* number : jwildfire_numbers_of(result_)) {
            *number = weights_.mix([&](std::size_t key) { return *numbers[key][index]; });
            ++index;
        }
        for (const auto member : {&Tone::contrast, &Tone::white_level})
            if (result_.tone.*member <= 0) result_.tone.*member = nearest_.tone.*member;
    }

    void blend_gradient() {
        const auto has_gradient = [](const Flame& key) { return key.tone.gradient.has_value(); };
        const auto has_centre = [](const Flame& key) { return key.tone.gradient && key.tone.gradient->centre; };
        if (std::ranges::none_of(keys_, has_gradient)) return;
        std::array<Rgb, 5> nodes{};
        for (std::size_t node = 0; node < nodes.size(); ++node)
            for (const int i : {0, 1, 2})
                nodes[node][i] = mix([&](const Flame& key) { return background_at(key.tone, node, i); });
        result_.tone.gradient = {{nodes[0], nodes[1], nodes[2], nodes[3]},
                                 std::ranges::any_of(keys_, has_centre) ? std::optional(nodes[4]) : std::nullopt};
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
