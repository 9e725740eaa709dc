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

class Checker {
public:
    explicit Checker(const Location& where) : where_(where) {}

    void finite(std::string_view name, std::span<const double> values) const {
        for (const double value : values)
            if (!std::isfinite(value)) throw InputError(where_, "{} must be finite, got {}", name, value);
    }
    void finite(std::string_view name, std::initializer_list<double> values) const { finite(name, std::span(values)); }
    void finite(std::string_view name, const Affine<double>& m) const { finite(name, {m.a, m.b, m.c, m.d, m.e, m.f}); }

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

void validate_estimator(const Flame& flame, const Checker& check) {
    check.within("estimator_radius", flame.filter.estimator_radius, 0, limits::radius);
    check.within("estimator_minimum", flame.filter.estimator_minimum, 0);
    if (flame.filter.estimator_radius == 0) return;
    if (flame.filter.estimator_minimum > flame.filter.estimator_radius)
        throw InputError(flame.info.location, "estimator_minimum ({}) must not be above estimator_radius ({})",
                         flame.filter.estimator_minimum, flame.filter.estimator_radius);
    check.positive("estimator_curve", flame.filter.estimator_curve);
    const double widest = flame.sampling.supersample * flame.filter.estimator_radius + 1;
    const double narrowest = flame.sampling.supersample * flame.filter.estimator_minimum + 1;
    const double min_curve = std::log10(widest / narrowest) / 7;
    if (flame.filter.estimator_curve < min_curve)
        throw InputError(flame.info.location, "estimator_curve must be at least {} for this estimator_radius, got {}",
                         std::ceil(min_curve * 1000) / 1000, flame.filter.estimator_curve);
}

void validate_settings(const Flame& flame) {
    const Checker check(flame.info.location);
    visit_settings(flame, [&]<class Value>(std::string_view name, const Value& value, bool /*always*/) {
        if constexpr (std::is_same_v<Value, double>) check.finite(name, {value});
        if constexpr (std::is_same_v<Value, std::optional<double>>) check.finite(name, {value.value_or(0)});
        if constexpr (std::ranges::range<Value>) check.finite(name, std::span<const double>(value));
    });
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
    validate_estimator(flame, check);

    check.within("the number of palette colours", double(flame.first_layer().palette.size()), 1,
                 limits::palette_entries);
    for (const Rgba& colour : flame.first_layer().palette)
        check.finite("a palette colour", {colour.r, colour.g, colour.b, colour.a});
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
    check.within("the number of variations", double(xform.variations.size()), 0, limits::variations);
    for (const Variation& variation : xform.variations) {
        check.finite(variation.type->name, {variation.weight});
        check.finite(variation.type->name, variation.parameters);
    }
}

} // namespace

void validate(const Flame& flame) {
    if (flame.first_layer().xforms.empty()) throw InputError(flame.info.location, "the flame has no xforms");
    validate_settings(flame);
    const Checker check(flame.info.location);
    check.within("the number of xforms", double(flame.first_layer().xforms.size()), 1, limits::xforms);
    double total_weight = 0;
    for (const Xform& xform : flame.first_layer().xforms) {
        validate_xform(xform);
        total_weight += xform.weight;
        double row_weight = 0;
        for (std::size_t j = 0; j < std::min(xform.xaos.size(), flame.first_layer().xforms.size()); ++j) {
            if (flame.first_layer().xforms[j].weight > 0)
                Checker(xform.location).within("each entry of chaos", xform.xaos[j], 0);
            row_weight += flame.first_layer().xforms[j].weight * xform.xaos[j];
        }
        Checker(xform.location).finite("the sum of the weights times chaos", {row_weight});
    }
    if (flame.first_layer().final_xform) validate_xform(*flame.first_layer().final_xform);
    if (total_weight == 0) throw InputError(flame.info.location, "every xform has weight 0");
    check.finite("the sum of the weights", {total_weight});
}

} // namespace kiln
