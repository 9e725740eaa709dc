#include "sampling/plan.hpp"

#include "sampling/pairing.hpp"
#include "sampling/sample_limit.hpp"
#include "sampling/step_settings.hpp"
#include "variations/catalog.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace kiln {
namespace {

u64 count_pass_samples(const Flame& flame, Look look, const HistogramFormat& format) {
    const double samples = flame.sampling.quality * samples_per_quality(flame, look, format.grid);
    check_samples(samples, format, flame.info.location);
    return std::max(u64(std::llround(samples / passes_of(flame.sampling, look))), u64(1));
}

/// JWildfire runs one orbit for a whole render. Where that shows, a flame that states no length gets long orbits.
u32 orbit_length(const Flame& flame, const KernelStructure& structure) {
    constexpr u32 long_orbit = 250'000;
    const int stated = flame.sampling.orbit_length;
    const bool goes_long = std::ranges::any_of(structure.operations, [](const Operation& operation) {
        return variation_types()[operation.type].has(trait::needs_long_orbits);
    });
    return goes_long && stated == Sampling{}.orbit_length ? long_orbit : u32(stated);
}

Orbits make_orbits(const Component& component, Look look, u64 pass_samples, u32 length, const SampleOptions& options) {
    const Sampling& sampling = component.flame.sampling;
    u64 key = derive_key(derive_key(scramble(options.seed), options.frame), u64(options.pass));
    if (component.number.index != 0) key = derive_key(~key, component.number.index);
    const int warm_up = std::max(sampling.warm_up, values_of(look).tests_periodically ? jwildfire_warm_up : 0);
    return {key, component.number.samples_among(pass_samples), length, u32(warm_up)};
}

ColourTable colours_of(const Component& component, Look look, bool plots_rgb) {
    const Flame& flame = component.flame;
    if (!plots_rgb) return make_colour_table(flame, look);
    const auto has_alpha = [](const Rgba& colour) { return colour.a != 1; };
    if (values_of(look).alpha_thins_density && std::ranges::any_of(flame.first_layer().palette, has_alpha))
        throw InputError(flame.info.location,
                         "the {} look cannot draw a palette's alpha together with layers or a variation's own colours",
                         name_of(look));
    return make_rgb_table(component.full_level);
}

/// Whether rounding would show. Points pass through values near 1 on their way to even the smallest coordinates.
template <class Real> bool is_too_deep(const Flame& flame, Look look, const Grid& grid) {
    constexpr double visible_cells = 1.0 / 16;
    const double reach = std::max({std::abs(flame.camera.centre[0]), std::abs(flame.camera.centre[1]), 1.0});
    const double cells_per_unit = std::abs(pixels_per_unit(flame, look)) * grid.supersample;
    return reach * std::numeric_limits<Real>::epsilon() * cells_per_unit > visible_cells;
}

/// Warns of what the picture will not show as the file asks, although it can be drawn.
void add_warnings(std::vector<Warning>& warnings, const Flame& flame, Look look, const Grid& grid,
                  Precision precision) {
    const auto warn = [&](std::string message, Warning::Kind kind = Warning::Kind::general) {
        warnings.push_back({kind, flame.info.location, std::move(message)});
    };
    if (precision == Precision::float32 ? is_too_deep<float>(flame, look, grid)
                                        : is_too_deep<double>(flame, look, grid))
        warn(fmt::format("the zoom is too deep for {} precision, so the picture may show stripes or blocks",
                         name_of(precision)));
    if (flame.camera.view3d.is_in_use() && !values_of(look).has_3d_camera)
        warn(fmt::format("the {} look has no 3D camera", name_of(look)), Warning::Kind::camera_3d_ignored);
    const auto is_negative = [](const Rgba& colour) { return std::min({colour.r, colour.g, colour.b, colour.a}) < 0; };
    if (std::ranges::any_of(flame.first_layer().palette, is_negative)) warn("negative palette values count as 0");
}

/// The bits of all the real numbers that a step reads. Some may be NaNs, which would not compare equal.
std::vector<u64> bits_of(const TimeSample& time_sample) {
    std::vector<u64> bits;
    // Adding 0 turns -0 into 0.
    const auto take = [&](double value) { return bits.emplace_back(std::bit_cast<u64>(value + 0.0)), value; };
    std::ranges::for_each(time_sample.values, take);
    convert_settings<double>(time_sample.settings, take);
    return bits;
}

} // namespace

HistogramFormat make_format(const Grid& grid, const ColourTable& colours, const WeightTable& weights) {
    const double visibility = weights.full_visibility;
    if (!colours.has_alpha && weights.weights.size() <= 2)
        return {grid, PlainBin::channels, visibility * colours.full_colour / 255, visibility, visibility};
    const double weight_unit = visibility / full_weight, byte_unit = weight_unit * 256 / 255;
    return {grid, WeightedBin::channels, byte_unit * colours.full_colour, byte_unit * colours.full_alpha, weight_unit};
}

std::size_t plan_bytes(const SamplePlan& plan) {
    const auto bytes = [](const auto& table) { return std::span(table).size_bytes(); };
    std::size_t sum =
        sizeof plan + bytes(plan.structure.layouts) + bytes(plan.structure.operations) + bytes(plan.colours.entries);
    for (const SharedTable& table : plan.structure.tables.owners) sum += bytes(*table);
    for (const TimeSample& time_sample : plan.time_samples)
        sum += bytes(time_sample.values) + time_sample.choices.size() * sizeof(u32);
    return sum;
}

Orbits within(Orbits orbits, const SampleRange& range) {
    const u64 covered = orbits.first_orbit * orbits.length + orbits.skipped;
    const u64 first = std::max(range.first, covered), end = std::min(range.end, covered + orbits.samples);
    if (first >= end) return {orbits.key, 0, orbits.length, orbits.warm_up};
    orbits.samples = end - first;
    orbits.first_orbit = first / orbits.length;
    orbits.skipped = u32(first % orbits.length);
    return orbits;
}

SamplePlan::SamplePlan(const Component& given, Look look, const Grid& grid, const SampleOptions& options)
    : component(given.number), precision(options.precision) {
    const Flame& flame = given.flame;
    if (precision == Precision::automatic)
        precision = is_too_deep<float>(flame, look, grid) ? Precision::float64 : Precision::float32;

    ChoiceTable choices = make_choice_table(flame.first_layer().xforms, look);
    XformTables xforms = make_xform_tables(given, look, choices);
    structure = std::move(xforms.structure);
    const WeightTable weights = make_weight_table(given, look, structure.plots_rgb);
    colours = colours_of(given, look, structure.plots_rgb);
    class_weights = weights.weights;
    add_features(structure, options, colours, weights);
    format = make_format(grid, colours, weights);
    pass_samples = count_pass_samples(flame, look, format);
    orbits = make_orbits(given, look, pass_samples, orbit_length(flame, structure), options);
    time_samples.push_back({0, std::move(xforms.values), SharedChoices(std::move(choices.entries)),
                            weights.class_of_xform, make_step_settings(flame, given, look, grid, options, colours)});

    choose_pairing(*this, options.pairing);

    warnings = std::move(xforms.warnings);
    add_warnings(warnings, flame, look, grid, precision);
}

std::size_t SamplePlan::time_sample_of(u64 orbit) const {
    const auto later = std::ranges::upper_bound(time_samples, orbit, {}, &TimeSample::first_orbit);
    return std::size_t(std::max(later - time_samples.begin(), std::ptrdiff_t(1)) - 1);
}

bool SamplePlan::draws_same_samples_as(const SamplePlan& other) const {
    const auto integers_of = [](const SamplePlan& plan) {
        const TimeSample& still = plan.time_samples.front();
        return std::tie(plan.structure, plan.colours.entries, plan.class_weights, plan.orbits.length,
                        plan.orbits.warm_up, still.choices, still.weight_classes, still.settings.box_muller);
    };
    return integers_of(*this) == integers_of(other) &&
           bits_of(time_samples.front()) == bits_of(other.time_samples.front());
}

} // namespace kiln
