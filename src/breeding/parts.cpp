#include "breeding/parts.hpp"

#include "util/error.hpp"
#include "variations/catalog.hpp"

#include <algorithm>
#include <map>

namespace kiln::breeding {
namespace {

struct Span {
    double low, high;
    bool whole = false;
};

/// Where a parameter gives a shape worth seeing, by its attribute or, for all of a variation's, by that one's name.
/// Parameters that are not here keep their defaults.
const Span* span_of(const VariationType& type, const std::string& parameter) {
    constexpr bool whole = true;
    // clang-format off
    static const std::map<std::string, Span> spans = {
        {"auger_freq", {1, 5, whole}}, {"auger_weight", {0.1, 0.5}}, {"auger_sym", {0, 1}}, {"bent2", {-1.5, 1.5}},
        {"bipolar", {-0.5, 0.5}}, {"blob_low", {0.5, 0.9}}, {"blob_high", {1, 1.2}}, {"blob_waves", {3, 8, whole}},
        {"bwraps_cellsize", {0.5, 1.5}}, {"bwraps_gain", {1, 2}}, {"cell", {0.5, 2.5}}, {"conic", {0, 1}},
        {"cpow_r", {0.8, 1.6}}, {"cpow_i", {-0.5, 0.5}}, {"cpow_power", {1, 4, whole}}, {"curl_c1", {-0.7, 0.7}},
        {"curl_c2", {-0.3, 0.3}}, {"curve_xamp", {-1, 1}}, {"curve_yamp", {-1, 1}}, {"disc2", {0, 0.5}},
        {"escher", {-1, 1}}, {"fan2", {-1, 1}}, {"flower_petals", {3, 7, whole}}, {"flower_holes", {0, 0.5}},
        {"flux", {-0.5, 0.5}}, {"hypertile1_p", {4, 7, whole}}, {"hypertile1_q", {5, 7, whole}},
        {"julian_power", {2, 6, whole}}, {"julian_dist", {-1, 1, whole}}, {"juliascope_power", {2, 6, whole}},
        {"juliascope_dist", {-1, 1, whole}}, {"lazysusan_spin", {-pi, pi}}, {"lazysusan_twist", {-1, 1}},
        {"lazysusan_space", {0, 0.2}}, {"mobius", {-1, 1}}, {"modulus", {0.3, 1}}, {"murl_c", {0.05, 0.5}},
        {"murl_power", {2, 5, whole}}, {"ngon_sides", {3, 6, whole}}, {"ngon_power", {2, 2}}, {"ngon_corners", {0.5, 1}},
        {"oscilloscope_separation", {0, 1}}, {"parabola", {0.5, 1.5}}, {"pdj", {-2, 2}}, {"perspective_angle", {0.1, 0.7}},
        {"perspective_dist", {1, 3}}, {"pie_slices", {3, 10, whole}}, {"popcorn2_x", {0, 0.1}}, {"popcorn2_y", {0, 0.1}},
        {"popcorn2_c", {0, 3}}, {"radial_blur", {-1, 1}}, {"rectangles", {0.2, 1}}, {"rings2", {0.4, 1.2}},
        {"separation", {0, 0.7}}, {"split_xsize", {-1, 1}}, {"split_ysize", {-1, 1}}, {"splits", {0, 1}},
        {"stripes", {0, 0.8}}, {"super_shape_m", {3, 8, whole}}, {"super_shape_n1", {1, 6}}, {"waves2_freqx", {2, 6}},
        {"waves2_freqy", {2, 6}}, {"waves2_scalex", {-0.12, 0.12}}, {"waves2_scaley", {-0.12, 0.12}},
        {"wedge_angle", {0, 1}}, {"wedge_count", {2, 6, whole}}, {"wedge_julia_angle", {0, 1}},
        {"wedge_julia_count", {1, 4, whole}}, {"wedge_julia_power", {2, 6, whole}}, {"wedge_julia_dist", {-1, 1, whole}},
        {"wedge_sph_angle", {0, 1}}, {"wedge_sph_count", {2, 6, whole}}, {"whorl", {-0.5, 0.5}}};
    // clang-format on
    for (const std::string& key : {type.name + '_' + parameter, type.name})
        if (const auto found = spans.find(key); found != spans.end()) return &found->second;
    return nullptr;
}

std::vector<const VariationType*> types_named(std::string_view names) {
    std::vector<const VariationType*> types;
    while (!names.empty()) {
        const std::string_view name = names.substr(0, names.find(' '));
        types.push_back(find_variation(name));
        if (types.back() == nullptr) throw make_error("there is no variation {}", name);
        names.remove_prefix(std::min(name.size() + 1, names.size()));
    }
    return types;
}

} // namespace

Affine<double> similarity(double size, double degrees, Vec2<double> offset) {
    const auto [x, y] = from_polar(size, degrees * pi / 180);
    return {rounded(x), rounded(-y), rounded(offset.x), rounded(y), rounded(x), rounded(offset.y)};
}

Affine<double> product(const Affine<double>& outer, const Affine<double>& inner) {
    const Affine<double> linear{outer.a, outer.b, 0, outer.d, outer.e, 0};
    const Vec2<double> x = linear({inner.a, inner.d}), y = linear({inner.b, inner.e}), o = outer({inner.c, inner.f});
    return {rounded(x.x), rounded(y.x), rounded(o.x), rounded(x.y), rounded(y.y), rounded(o.y)};
}

bool PartGenerator::allows(const VariationType* type) const {
    if (options_.pool.empty()) return options_.plugins || type->flam3_number >= 0;
    return std::ranges::count(options_.pool, type) != 0;
}

bool PartGenerator::allows(std::string_view names) const {
    return std::ranges::all_of(types_named(names), [&](const VariationType* type) { return allows(type); });
}

Variation PartGenerator::of_type(const VariationType* type, Range weight, std::span<const ParameterRange> settings) {
    Variation made{.type = type, .stage = type->name == "pre_blur" ? Stage::pre : Stage::regular};
    made.weight = within(weight);
    for (const VariationParameter& parameter : type->parameters) {
        const Span* span = span_of(*type, parameter.name);
        const auto setting = std::ranges::find(settings, parameter.name, &ParameterRange::parameter);
        Range range = span != nullptr ? Range(span->low, span->high) : Range(parameter.default_value);
        if (setting != settings.end()) range = setting->range;
        double value = range.low;
        if (range.high != range.low) {
            // No whole parameter is of any use at 0.
            do value = span != nullptr && span->whole ? integer(int(range.low), int(range.high)) : within(range);
            while (value == 0);
        }
        made.parameters.push_back(value);
    }
    return made;
}

Variation PartGenerator::variation(std::string_view names, Range weight,
                                   std::initializer_list<ParameterRange> settings) {
    std::vector<const VariationType*> types = types_named(names);
    std::erase_if(types, [&](const VariationType* type) { return !allows(type); });
    if (types.empty()) return of_type(one_of(options_.pool), weight, {});
    return of_type(one_of(types), weight, settings);
}

Variation PartGenerator::any_variation(std::string_view names, Range weight) {
    return options_.pool.empty() ? variation(names, weight) : of_type(one_of(options_.pool), weight, {});
}

void PartGenerator::perturb(Variation& variation, double amount) {
    for (std::size_t i = 0; i < variation.parameters.size(); ++i) {
        double& value = variation.parameters[i];
        const Span* span = span_of(*variation.type, variation.type->parameters[i].name);
        const bool is_whole = value == std::round(value);
        if (span == nullptr) {
            if (!is_whole && value != variation.type->parameters[i].default_value)
                value = rounded(value * factor(1 + amount));
        } else if (!span->whole || !is_whole) {
            value = rounded(value + about(amount * (span->high - span->low) / 2));
        } else if (span->low > 0 && chance(amount)) {
            value += std::abs(value) > span->low ? sign() : std::copysign(1, value);
        }
    }
}

Affine<double> PartGenerator::affine(Range size, Range reach, Range degrees) {
    const std::array drawn = {within(size), within(degrees), within(reach), about(pi)};
    return similarity(drawn[0], drawn[1], from_polar(drawn[2], drawn[3]));
}

Xform PartGenerator::final_xform(std::string_view names) {
    return {.affine = affine({0.6, 1.2}, {0, chance(0.5) ? 0 : 0.6}),
            .variations = {variation(names)},
            .colour_speed = 0,
            .animate = 0};
}

} // namespace kiln::breeding
