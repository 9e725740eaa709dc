#include "flame/validate.hpp"

#include "flame/limits.hpp"
#include "flame/settings.hpp"
#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <span>

namespace kiln {
namespace {

/// Throws InputError, at one location, for each value that fails a check.
class Checker {
public:
    explicit Checker(const Location& where) : where_(where) {}

    void finite(std::string_view name, std::span<const double> values) const {
        for (const double value : values)
            if (!std::isfinite(value)) throw InputError(where_, "{} must be finite, got {}", name, value);
    }
    void finite(std::string_view name, std::initializer_list<double> values) const { finite(name, std::span(values)); }
    void finite(std::string_view name, const Affine<double>& m) const { finite(name, {m.a, m.b, m.c, m.d, m.e, m.f}); }

    /// Checks a setting of any type. One that is not made of real numbers passes.
    template <class Value> void finite_setting(std::string_view name, const Value& value) const {
        if constexpr (std::is_same_v<Value, double>)
            finite(name, {value});
        else if constexpr (std::is_same_v<Value, std::optional<double>>)
            finite(name, {value.value_or(0)});
        else if constexpr (std::is_same_v<Value, Affine<double>> ||
                           std::is_convertible_v<const Value&, std::span<const double>>)
            finite(name, value);
    }
    void finite(std::string_view name, const Spline& spline) const {
        for (const auto& point : spline.points) finite(name, point);
    }
    void finite(std::span<const MotionCurve> curves) const {
        for (const MotionCurve& curve : curves) finite(curve.name, curve.spline);
    }

    void positive(std::string_view name, double value) const {
        if (!(value > 0)) throw InputError(where_, "{} must be above 0, got {}", name, value);
    }
    void within(std::string_view name, double value, double min, double limit = HUGE_VAL) const {
        if (value < min) throw InputError(where_, "{} must be at least {}, got {}", name, min, value);
        if (value > limit) throw InputError(where_, "{} is {}, past the limit of {}", name, value, limit);
    }

private:
    const Location& where_;
};

void validate_estimator(const Filter& filter, int supersample, const Location& where) {
    const Checker check(where);
    const double radius = filter.estimator_radius, minimum = filter.estimator_minimum, curve = filter.estimator_curve;
    check.within("estimator_radius", radius, 0, limits::radius);
    check.within("estimator_minimum", minimum, 0);
    if (radius == 0) return;
    if (minimum > radius)
        throw InputError(where, "estimator_minimum ({}) must not be above estimator_radius ({})", minimum, radius);
    check.positive("estimator_curve", curve);
    // Below this curve, a cell would need over 10^7 samples to reach the narrowest blur.
    const double min_curve = std::log10((supersample * radius + 1) / (supersample * minimum + 1)) / 7;
    if (curve < min_curve)
        throw InputError(where, "estimator_curve must be at least {} for this estimator_radius, got {}",
                         std::ceil(min_curve * 1000) / 1000, curve);
}

void validate_jwildfire_settings(const Flame& flame) {
    const Checker check(flame.info.location);
    visit_jwildfire_settings(flame,
                             [&](std::string_view name, const auto& value) { check.finite_setting(name, value); });
    visit_mixer_curves(flame.tone.mixer,
                       [&](std::string_view name, const Spline& curve) { check.finite(name, curve); });
    check.finite(flame.animation.motion_curves);
    if (const auto& gradient = flame.tone.gradient) {
        for (const Rgb& corner : gradient->corners) check.finite("the background gradient", corner);
        check.finite("background_cc", gradient->centre.value_or(Rgb{}));
    }
    check.finite("scale times cam_zoom", {flame.camera.scale * flame.camera.magnification});
    check.positive("cam_zoom", std::abs(flame.camera.magnification));
    check.within("post_blur_radius", flame.sampling.post_blur.radius, 0, limits::radius);
    check.within("motion_blur_length", flame.animation.blur_length, 0, limits::blur_length);
    if (flame.sampling.post_symmetry.kind == PostSymmetry::Kind::point)
        check.within("post_symmetry_order", flame.sampling.post_symmetry.order, 1);
}

void validate_settings(const Flame& flame) {
    const Checker check(flame.info.location);
    visit_settings(flame, [&](std::string_view name, const auto& value, bool) { check.finite_setting(name, value); });
    check.within("the width in size", flame.camera.width, 1, limits::picture_side);
    check.within("the height in size", flame.camera.height, 1, limits::picture_side);
    check.positive("scale", std::abs(flame.camera.scale));
    check.within("zoom", flame.camera.zoom, -64, 64);
    check.positive("quality", flame.sampling.quality);
    check.within("the number of samples (quality x pixels x 4^zoom)",
                 flame.sampling.quality * flame.camera.width * flame.camera.height * std::exp2(2 * flame.camera.zoom),
                 0, limits::samples);
    check.within("supersample", flame.sampling.supersample, 1, limits::supersample);
    check.within("passes", flame.sampling.passes, 1, limits::passes);
    check.within("sub_batch_size", flame.sampling.orbit_length, 1, limits::orbit_steps);
    check.within("fuse", flame.sampling.warm_up, 0, limits::orbit_steps);
    check.within("filter", flame.filter.radius, 0, limits::radius);
    check.positive("gamma", flame.tone.gamma);
    validate_estimator(flame.filter, flame.sampling.supersample, flame.info.location);
    for (const auto& [name, member] : curve_attributes)
        for (const CurvePoint& point : flame.tone.curves.*member) check.finite(name, {point.x, point.y, point.weight});
}

void validate_xform(const Xform& xform) {
    const Checker check(xform.location);
    check.finite("weight", {xform.weight});
    check.within("weight", xform.weight, 0);
    check.finite("coefs", xform.affine);
    check.finite("post", xform.post);
    check.finite("color", {xform.colour});
    check.finite("color_speed", {xform.colour_speed});
    check.finite("var_color", {xform.direct_colour});
    check.finite("opacity", {xform.opacity});
    check.within("opacity", xform.opacity, 0);
    check.finite("chaos", xform.xaos);
    visit_jwildfire_xform_settings(
        xform, [&](std::string_view name, const auto& value) { check.finite_setting(name, value); });
    check.finite(xform.motion_curves);
    check.within("the number of variations", double(xform.variations.size()), 0, limits::variations);
    for (const Variation& variation : xform.variations) {
        if (!variation.type || variation.parameters.size() != variation.type->parameters.size())
            throw InputError(xform.location, "a variation lacks its type or some of its parameters");
        check.finite(variation.type->name, {variation.weight});
        check.finite(variation.type->name, variation.parameters);
    }
}

void validate_layer(const Layer& layer, const Location& where) {
    const Checker check(where);
    check.within("the number of palette colours", double(layer.palette.size()), 1, limits::palette_entries);
    for (const auto [r, g, b, a] : layer.palette) check.finite("a palette colour", {r, g, b, a});
    check.within("the number of final xforms", double(layer.final_xforms.size()), 0, limits::final_xforms);
    check.finite("a layer's weight and density", {layer.weight, layer.density});
    check.within("a layer's weight", layer.weight, 0);
    check.finite(layer.motion_curves);
    for_each_xform(layer, validate_xform);
    double total_weight = 0;
    for (const Xform& xform : layer.xforms) {
        total_weight += xform.weight;
        double row_weight = 0;
        for (std::size_t j = 0; j < std::min(xform.xaos.size(), layer.xforms.size()); ++j) {
            if (layer.xforms[j].weight > 0) Checker(xform.location).within("each entry of chaos", xform.xaos[j], 0);
            row_weight += layer.xforms[j].weight * xform.xaos[j];
        }
        Checker(xform.location).finite("the sum of the weights times chaos", {row_weight});
    }
    if (total_weight == 0) throw InputError(where, "every xform has weight 0");
    check.finite("the sum of the weights", {total_weight});
}

} // namespace

void validate(const Flame& flame) {
    const Location& where = flame.info.location;
    const std::vector<const Layer*> layers = flame.drawn_layers();
    std::size_t xforms = 0;
    for (const Layer& layer : flame.layers) xforms += layer.xforms.size();
    if (layers.empty()) throw InputError(where, "the flame has no xforms{}", xforms > 0 ? " in a visible layer" : "");
    Checker(where).within("the number of layers", double(flame.layers.size()), 1, limits::layers);
    Checker(where).within("the number of xforms", double(xforms), 1, limits::xforms);
    validate_settings(flame);
    validate_jwildfire_settings(flame);
    for (const Layer* layer : layers) validate_layer(*layer, layer->location.line > 0 ? layer->location : where);
}

} // namespace kiln
