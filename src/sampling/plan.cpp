#include "sampling/plan.hpp"

#include "flame/validate.hpp"
#include "sampling/sample_limit.hpp"
#include "sampling/step_settings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kiln {
namespace {

Orbits make_orbits(const Flame& flame, Look look, const HistogramFormat& format, const SampleOptions& sampling) {
    const double samples =
        flame.sampling.quality * std::exp2(2 * zoom_of(flame, look)) * flame.camera.width * flame.camera.height;
    check_samples(samples, format, flame.info.location);
    const u64 key = derive_key(derive_key(scramble(sampling.seed), sampling.frame), u64(sampling.pass));
    return {key, std::max(u64(std::llround(samples / flame.sampling.passes)), u64(1)), u32(flame.sampling.orbit_length),
            u32(flame.sampling.warm_up)};
}

/// Whether rounding would show. Points pass through values near 1 on their way to even the smallest coordinates.
template <class Real> bool is_too_deep(const Flame& flame, Look look, const Grid& grid) {
    constexpr double visible_cells = 1.0 / 16;
    const double reach = std::max({std::abs(flame.camera.centre[0]), std::abs(flame.camera.centre[1]), 1.0});
    const double cells_per_unit = std::abs(pixels_per_unit(flame, look)) * grid.supersample;
    return reach * std::numeric_limits<Real>::epsilon() * cells_per_unit > visible_cells;
}

/// What the picture will not show as the file asks, though it can be drawn.
std::vector<std::string> doubts_about(const Flame& flame, Look look, const Grid& grid, Precision precision) {
    std::vector<std::string> doubts;
    if (precision == Precision::float32 ? is_too_deep<float>(flame, look, grid)
                                        : is_too_deep<double>(flame, look, grid))
        doubts.push_back(fmt::format("the zoom is too deep for {} precision, so the picture may show stripes or blocks",
                                     name_of(precision)));
    if (look == Look::flam3 && tilts(flame.camera.view3d))
        doubts.emplace_back("the flam3 look has no 3D camera; --look apophysis or --look fractorium uses it");
    if (std::ranges::any_of(flame.first_layer().palette, [](const Rgba& colour) {
            return std::min({colour.r, colour.g, colour.b, colour.a}) < 0;
        }))
        doubts.emplace_back("negative palette values count as 0");
    return doubts;
}

} // namespace

HistogramFormat make_format(const Grid& grid, const ColourTable& colours, const WeightTable& weights) {
    const double visibility = weights.full_visibility;
    if (!colours.has_alpha && weights.weights.size() <= 2)
        return {grid, PlainBin::channels, visibility * colours.full_colour / 255, visibility, visibility};
    const double weight_unit = visibility / full_weight, byte_unit = weight_unit * 256 / 255;
    return {grid, WeightedBin::channels, byte_unit * colours.full_colour, byte_unit * colours.full_alpha, weight_unit};
}

void require_same_format(const HistogramFormat& held, const HistogramFormat& added) {
    if (held != added) throw make_error("cannot add histograms of different sizes or units");
}

std::size_t plan_bytes(const SamplePlan& plan) {
    const auto bytes = [](const auto& table) { return std::span(table).size_bytes(); };
    return sizeof plan + bytes(plan.xforms.values) + bytes(plan.xforms.layouts) + bytes(plan.xforms.operations) +
           bytes(plan.choices.entries) + bytes(plan.colours.entries);
}

Orbits within(Orbits pass, const SampleRange& range) {
    const u64 end = std::min(range.end, pass.samples);
    if (range.first >= end) return {pass.key, 0, pass.length, pass.warm_up};
    pass.samples = end - range.first;
    pass.first_orbit = range.first / pass.length;
    pass.skipped = u32(range.first % pass.length);
    return pass;
}

SamplePlan::SamplePlan(const Flame& flame, Look look, const Grid& grid, const SampleOptions& sampling) {
    validate(flame);
    if (grid.cells() >= std::numeric_limits<u32>::max())
        throw InputError(flame.info.location,
                         "{}x{} at supersample {} does not fit in memory: it has {} cells, and the limit is 2^32",
                         grid.width, grid.height, grid.supersample, grid.cells());
    precision = sampling.precision;
    if (precision == Precision::automatic)
        precision = is_too_deep<float>(flame, look, grid) ? Precision::float64 : Precision::float32;
    has_depth_camera = look != Look::flam3 && tilts(flame.camera.view3d);
    xforms = make_xform_tables(flame, look, has_depth_camera);
    for (const std::string& doubt : doubts_about(flame, look, grid, precision))
        xforms.warnings.push_back(flame.info.location.prefix(doubt));
    choices = make_choice_table(flame.first_layer().xforms);
    colours = make_colour_table(flame, look);
    weights = make_weight_table(flame, look);
    format = make_format(grid, colours, weights);
    const Orbits pass = make_orbits(flame, look, format, sampling);
    pass_samples = pass.samples;
    orbits = within(pass, sampling.range);
    settings = make_step_settings(flame, look, grid, sampling, colours, weights);
    time_samples.push_back({0, xforms.values, SharedChoices(choices.entries), weights.class_of_xform, settings});
}

std::size_t SamplePlan::time_sample_of(u64 orbit) const {
    const auto later = std::ranges::upper_bound(time_samples, orbits.first_orbit + orbit, {}, &TimeSample::first_orbit);
    return std::size_t(std::max(later - time_samples.begin(), std::ptrdiff_t(1)) - 1);
}

EvaluatorTables<double> SamplePlan::program_at(const TimeSample& time_sample) const {
    EvaluatorTables<double> tables = evaluator(time_sample.values.data());
    tables.choices = time_sample.choices.data();
    tables.weight_classes = time_sample.weight_classes.data();
    return tables;
}

} // namespace kiln
