#include "engine/motion_blur.hpp"

#include "engine/sample_limit.hpp"
#include "engine/shutter_tables.hpp"
#include "engine/step_settings.hpp"
#include "flame/validate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

/// A time sample, and the orbits that follow it.
struct Instant {
    double frames_later;
    u64 first_orbit, orbit_count;
};

struct Shutter {
    Orbits orbits;
    std::vector<Instant> instants;
    double weight; ///< The pass's mean time weight, over that of all passes.
};

/// The temporal filter decides how many orbits an instant gets, so that no sample has to carry a weight. As in flam3,
/// orbits are shortened until every instant has a whole number of them.
Shutter open_shutter(const Flame& flame, int pass, Orbits orbits) {
    const int count = std::clamp(flame.temporal_samples, 1, most_moments);
    const double steps = double(count) * flame.passes;
    std::vector<double> weights(count);
    for (int index = 0; index < count; ++index)
        weights[index] = time_weight(flame, double(pass) * count + index, steps);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    double all_passes = 0;
    for (int other = 0; other < flame.passes; ++other)
        for (int index = 0; index < count; ++index)
            all_passes += time_weight(flame, double(other) * count + index, steps);

    // Uneven shares need enough orbits to come out right.
    constexpr u64 fewest_uneven_orbits = 512;
    const bool uneven = count > 1 && flame.temporal_filter != TemporalFilter::box;
    const u64 total = round_up(std::max(orbits.count(), uneven ? fewest_uneven_orbits : 1), u64(count));
    orbits.length = u32(divide_up(orbits.samples, total));
    orbits.samples = total * orbits.length;

    Shutter shutter{orbits, {}, sum * flame.passes / all_passes};
    double passed = 0;
    u64 dealt = 0;
    for (int index = 0; index < count; ++index) {
        passed += weights[index];
        const u64 end = sum > 0 ? u64(std::llround(passed / sum * double(total))) : total;
        const double place = steps > 1 ? (double(pass) * count + index) / (steps - 1) - 0.5 : 0;
        if (end > dealt) shutter.instants.push_back({flame.temporal_filter_width * place, dealt, end - dealt});
        dealt = end;
    }
    return shutter;
}

/// Takes what moves from `moved`. Its other values may have been extrapolated to nonsense, and are not used.
void take_xforms_and_palette(Flame& flame, Flame& moved) {
    flame.xforms = std::move(moved.xforms);
    flame.final_xform = std::move(moved.final_xform);
    flame.palette = std::move(moved.palette);
}

bool has_structure(const SamplePlan& plan, const XformTables& xforms, const ChoiceTable& choices,
                   const StepSettings<double>& settings, bool has_depth_camera) {
    const auto shape = [](const XformTables& of) {
        return std::tie(of.xform_count, of.has_final, of.has_depth, of.remembers, of.record_size, of.layouts,
                        of.operations);
    };
    return shape(plan.xforms) == shape(xforms) && plan.choices.has_xaos == choices.has_xaos &&
           plan.has_depth_camera == has_depth_camera && plan.settings.blurs_by_depth == settings.blurs_by_depth;
}

/// Gives the moments what could only be known once all had been seen.
void finish(SamplePlan& plan, const ShutterTables::Result& tables, std::size_t first_instant) {
    plan.colours = tables.colours;
    plan.weights = tables.weights;
    plan.format = make_format(plan.format.grid, plan.colours, plan.weights);
    check_samples(double(plan.pass_samples), plan.format, {});
    const bool has_classes = std::ranges::any_of(plan.weights.class_of_xform, [](u32 found) { return found != 1; });
    const bool has_extras = has_classes || std::ranges::any_of(plan.moments, [](const Moment& moment) {
                                return moment.settings.has_extras;
                            });
    for (std::size_t index = 0; index < plan.moments.size(); ++index) {
        Moment& moment = plan.moments[index];
        moment.weight_classes = tables.classes[first_instant + index];
        moment.settings.colour_page = tables.colour_pages[first_instant + index];
        moment.settings.dither_mask = plan.colours.dither_mask;
        moment.settings.has_weight_classes = has_classes;
        moment.settings.has_extras = has_extras;
    }
    plan.settings = plan.moments[0].settings;
    plan.weights.class_of_xform = plan.moments[0].weight_classes;
}

} // namespace

double time_weight(const Flame& flame, double step, double steps) {
    const double exponent = flame.temporal_filter_exp;
    switch (flame.temporal_filter) {
    case TemporalFilter::box: break;
    case TemporalFilter::gaussian: return std::exp(-4.5 * std::pow(2 * step / steps - 1, 2));
    case TemporalFilter::exp: return std::pow((exponent >= 0 ? step + 1 : steps - step) / steps, std::abs(exponent));
    }
    return 1;
}

Plans plan_motion_blur(const Flame& flame, Look look, const Grid& grid, const Sampling& sampling,
                       const Motion& motion) {
    Sampling whole = sampling;
    whole.range = {};
    const SamplePlan still(flame, look, grid, whole);
    const Shutter shutter = open_shutter(flame, sampling.pass, still.orbits);

    std::vector<SamplePlan> stretches;
    ShutterTables tables(flame, look, shutter.orbits.count());
    Flame checked = flame;
    for (const Instant& instant : shutter.instants) {
        Flame moved = motion(instant.frames_later);
        moved.randomness = flame.randomness;
        moved.rand_range = flame.rand_range;
        const bool has_depth_camera = look != Look::flam3 && tilts(moved.camera3d);
        const StepSettings<double> settings = make_step_settings(moved, look, grid, sampling, still.colours, {});
        take_xforms_and_palette(checked, moved);
        validate(checked);
        tables.add(checked, instant.first_orbit, instant.orbit_count);

        XformTables xforms = make_xform_tables(checked, look, has_depth_camera);
        ChoiceTable choices = make_choice_table(checked.xforms);
        if (stretches.empty() || !has_structure(stretches.back(), xforms, choices, settings, has_depth_camera)) {
            SamplePlan& plan = stretches.emplace_back(still);
            plan.moments.clear();
            plan.has_depth_camera = has_depth_camera;
            plan.xforms = xforms;
            plan.xforms.warnings = still.xforms.warnings;
            plan.choices = choices;
            plan.settings = settings;
        }
        stretches.back().moments.push_back(
            {instant.first_orbit, std::move(xforms.values), std::move(choices.entries), {}, settings});
    }

    const ShutterTables::Result shared = tables.finish();
    Plans plans;
    std::size_t done = 0;
    for (SamplePlan& plan : stretches) {
        finish(plan, shared, done);
        done += plan.moments.size();
        const Instant& last = shutter.instants[done - 1];
        const u64 length = shutter.orbits.length, first = plan.moments[0].first_orbit * length;
        const u64 end = (last.first_orbit + last.orbit_count) * length;
        plan.orbits =
            within(shutter.orbits, {std::max(first, sampling.range.first), std::min(end, sampling.range.end)});
        plan.pass_samples = shutter.orbits.samples;
        // A pass of no weight keeps a trace of one, since the developer divides by it.
        const double weight = std::max(shutter.weight, 1e-30);
        plan.format.colour_unit *= weight;
        plan.format.density_unit *= weight;
        plans.push_back(std::make_shared<const SamplePlan>(std::move(plan)));
    }
    return plans;
}

} // namespace kiln
