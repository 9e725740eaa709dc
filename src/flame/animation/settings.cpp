#include "flame/animation/settings.hpp"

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
        curve_attributes, [&](const auto& attribute) { return is_untouched(key.curves.*attribute.second); });
    for (const auto& [name, member] : curve_attributes) {
        Curve& curve = key.curves.*member;
        if (all_untouched || (key.program == SourceApp::fractorium && is_untouched(curve)))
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
    SettingsBlender(std::span<const Flame> keys, const Weights& weights)
        : keys_(keys), weights_(weights), nearest_(keys[weights.nearest()]), result_(nearest_) {}

    Flame blend() && {
        blend_camera();
        blend_sampling();
        blend_tone();
        const Flame& first = keys_[0];
        result_.filter_shape = first.filter_shape;
        result_.temporal_filter = first.temporal_filter;
        result_.palette_mode = first.palette_mode;
        for (const Flame& key : keys_)
            for (const auto flag : {&Stated::highlight_power, &Stated::palette_mode, &Stated::gamma_threshold})
                result_.stated.*flag |= key.stated.*flag;
        return std::move(result_);
    }

private:
    double mix(const auto& value) const {
        return weights_.mix([&](std::size_t key) { return double(std::invoke(value, keys_[key])); });
    }
    /// For a setting whose 0 means "off" and is far from its small values.
    double mix_unless_off(const auto& value) const {
        const bool off = std::ranges::any_of(keys_, [&](const Flame& key) { return std::invoke(value, key) == 0; });
        return off ? std::invoke(value, nearest_) : mix(value);
    }
    void blend_positive(double Flame::*member) {
        if (const double value = mix(member); value > 0) result_.*member = value;
    }

    void blend_camera() {
        for (const auto member : {&Flame::scale, &Flame::zoom, &Flame::rotate}) result_.*member = mix(member);
        for (const int axis : {0, 1}) result_.centre[axis] = mix([&](const Flame& key) { return key.centre[axis]; });
        for (const auto member :
             {&Camera3d::pitch, &Camera3d::yaw, &Camera3d::perspective, &Camera3d::zpos, &Camera3d::dof})
            result_.camera3d.*member = mix([&](const Flame& key) { return key.camera3d.*member; });
        result_.camera3d.blur_curve = mix_unless_off([](const Flame& key) { return key.camera3d.blur_curve; });
    }

    void blend_sampling() {
        const auto whole = [&](int Flame::*member, double least) {
            return int(std::clamp(std::rint(mix(member)), least, 2e9));
        };
        for (const auto member : {&Flame::width, &Flame::height, &Flame::supersample, &Flame::passes,
                                  &Flame::temporal_samples, &Flame::orbit_length})
            result_.*member = whole(member, 1);
        result_.warm_up = whole(&Flame::warm_up, 0);
        for (const auto member : {&Flame::rand_range, &Flame::temporal_filter_width, &Flame::temporal_filter_exp})
            result_.*member = mix(member);
        for (const auto member : {&Flame::filter_radius, &Flame::estimator_radius, &Flame::estimator_minimum})
            result_.*member = std::max(mix(member), 0.0);
        if (result_.estimator_radius > 0)
            result_.estimator_minimum = std::min(result_.estimator_minimum, result_.estimator_radius);
        blend_positive(&Flame::estimator_curve);
        blend_positive(&Flame::quality);
    }

    void blend_tone() {
        for (const auto member :
             {&Flame::brightness, &Flame::gamma_threshold, &Flame::vibrancy, &Flame::highlight_power})
            result_.*member = mix(member);
        blend_positive(&Flame::gamma);
        for (const int i : {0, 1, 2}) result_.background[i] = mix([&](const Flame& key) { return key.background[i]; });
        result_.logscale_k2 = mix_unless_off(&Flame::logscale_k2);
        for (const auto& attribute : curve_attributes) {
            Curve& curve = result_.curves.*attribute.second;
            for (std::size_t i = 0; i < curve.size(); ++i)
                for (const auto part : {&CurvePoint::x, &CurvePoint::y, &CurvePoint::weight})
                    curve[i].*part = mix([&](const Flame& key) { return (key.curves.*attribute.second)[i].*part; });
        }
    }

    std::span<const Flame> keys_;
    const Weights& weights_;
    const Flame& nearest_;
    Flame result_;
};

} // namespace

void align_curves(std::span<Flame> keys) {
    if (std::ranges::all_of(keys, [&](const Flame& key) { return key.curves == keys[0].curves; })) return;
    for (Flame& key : keys) straighten_untouched_curves(key);
    for (const auto& [name, member] : curve_attributes) {
        std::size_t points = 0;
        for (const Flame& key : keys) points = std::max(points, (key.curves.*member).size());
        for (Flame& key : keys)
            while ((key.curves.*member).size() < points) split_widest_gap(key.curves.*member);
    }
}

Flame blend_settings(std::span<const Flame> keys, const Weights& weights) {
    return SettingsBlender(keys, weights).blend();
}

} // namespace kiln
