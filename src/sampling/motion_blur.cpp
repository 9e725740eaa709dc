#include "sampling/motion_blur.hpp"

#include "flame/validate.hpp"
#include "sampling/sample_limit.hpp"
#include "sampling/shutter_tables.hpp"
#include "sampling/step_settings.hpp"
#include "util/stopwatch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kiln {
namespace {

/// A time sample, and the orbits that follow it.
struct ShutterTime {
    double frames_later;
    u64 first_orbit, orbit_count;
};

struct Shutter {
    Orbits orbits;
    std::vector<ShutterTime> instants;
    double weight; ///< The pass's mean time weight, over that of all passes.
};

/// The temporal filter decides how many orbits an instant gets, so that no sample has to carry a weight. As in flam3,
/// orbits are shortened until every instant has a whole number of them.
Shutter open_shutter(const Flame& flame, int pass, Orbits orbits) {
    const int count = std::clamp(flame.sampling.temporal_samples, 1, max_time_samples);
    const double steps = double(count) * flame.sampling.passes;
    std::vector<double> weights(count);
    for (int index = 0; index < count; ++index)
        weights[index] = time_weight(flame, double(pass) * count + index, steps);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    double all_passes = 0;
    for (int other = 0; other < flame.sampling.passes; ++other)
        for (int index = 0; index < count; ++index)
            all_passes += time_weight(flame, double(other) * count + index, steps);

    // Uneven shares need enough orbits to come out right.
    constexpr u64 min_uneven_orbits = 512;
    const bool uneven = count > 1 && flame.sampling.temporal_filter != TemporalFilter::box;
    const u64 total = round_up(std::max(orbits.count(), uneven ? min_uneven_orbits : 1), u64(count));
    orbits.length = u32(divide_up(orbits.samples, total));
    orbits.samples = total * orbits.length;

    Shutter shutter{orbits, {}, sum * flame.sampling.passes / all_passes};
    double passed = 0;
    u64 dealt = 0;
    for (int index = 0; index < count; ++index) {
        passed += weights[index];
        const u64 end = sum > 0 ? u64(std::llround(passed / sum * double(total))) : total;
        const double place = steps > 1 ? (double(pass) * count + index) / (steps - 1) - 0.5 : 0;
        if (end > dealt) shutter.instants.push_back({flame.sampling.temporal_filter_width * place, dealt, end - dealt});
        dealt = end;
    }
    return shutter;
}

/// What all the batches of one pass start from.
struct BlurredPass {
    Flame flame;
    Look look;
    Grid grid;
    SampleOptions sampling;
    Motion motion;
    SamplePlan still{flame, look, grid, without_range(sampling)};
    Shutter shutter = open_shutter(flame, sampling.pass, still.orbits);

    static SampleOptions without_range(SampleOptions sampling) {
        sampling.range = {};
        return sampling;
    }

    ShutterSpan span_of(std::size_t index) const {
        const ShutterTime& instant = shutter.instants[index];
        const auto all = double(shutter.orbits.count());
        const double share = double(instant.orbit_count) / all;
        return {double(instant.first_orbit) / all + share / 2, share};
    }
};

/// The flame at one instant after another.
class MovingFlame {
public:
    explicit MovingFlame(const BlurredPass& pass) : flame(pass.flame), pass_(pass) {}

    void move_to(std::size_t instant) {
        Flame moved = pass_.motion(pass_.shutter.instants[instant].frames_later);
        moved.sampling.randomness = flame.sampling.randomness;
        moved.sampling.rand_range = flame.sampling.rand_range;
        has_depth_camera = pass_.look != Look::flam3 && tilts(moved.camera.view3d);
        settings = make_step_settings(moved, pass_.look, pass_.grid, pass_.sampling, pass_.still.colours, {});
        keeps_choices =
            std::ranges::equal(flame.first_layer().xforms, moved.first_layer().xforms,
                               [](const Xform& a, const Xform& b) { return a.weight == b.weight && a.xaos == b.xaos; });
        // The moved flame's other values may have been extrapolated to nonsense.
        flame.first_layer().xforms = std::move(moved.first_layer().xforms);
        flame.first_layer().final_xform = std::move(moved.first_layer().final_xform);
        flame.first_layer().palette = std::move(moved.first_layer().palette);
        validate(flame);
    }

    Flame flame;
    StepSettings<double> settings{};
    bool has_depth_camera = false;
    bool keeps_choices = false; ///< Whether the last move left the weights and xaos as they were.

private:
    const BlurredPass& pass_;
};

bool has_structure(const SamplePlan& plan, const XformTables& xforms, const ChoiceTable& choices,
                   const StepSettings<double>& settings, bool has_depth_camera) {
    const auto shape = [](const XformTables& of) {
        return std::tie(of.xform_count, of.has_final, of.has_depth, of.remembers, of.record_size, of.layouts,
                        of.operations);
    };
    return shape(plan.xforms) == shape(xforms) && plan.choices.has_xaos == choices.has_xaos &&
           plan.has_depth_camera == has_depth_camera && plan.settings.blurs_by_depth == settings.blurs_by_depth;
}

/// Gathers consecutive instants into plans.
class BatchBuilder {
public:
    BatchBuilder(const BlurredPass& pass, std::size_t first_instant)
        : pass_(pass), first_(first_instant), end_(first_instant) {}

    /// The instant after the last that was added.
    std::size_t end() const { return end_; }
    bool is_empty() const { return end_ == first_; }
    bool is_full() const { return bytes() >= max_batch_bytes; }

    void add(const MovingFlame& moving) {
        XformTables xforms = make_xform_tables(moving.flame, pass_.look, moving.has_depth_camera);
        if (is_empty() || !moving.keeps_choices) {
            choices_ = make_choice_table(moving.flame.first_layer().xforms);
            if (SharedChoices fresh(choices_.entries); fresh != shared_choices_) {
                choices_move_ = !is_empty();
                shared_choices_ = fresh;
            }
        }
        if (is_empty() || !has_structure(plans_.back(), xforms, choices_, moving.settings, moving.has_depth_camera)) {
            SamplePlan& plan = plans_.emplace_back(pass_.still);
            plan.time_samples.clear();
            plan.has_depth_camera = moving.has_depth_camera;
            plan.xforms = xforms;
            plan.xforms.warnings = pass_.still.xforms.warnings;
            plan.choices = choices_;
            plan.settings = moving.settings;
            bytes_ += plan_bytes(plan);
        }
        bytes_ += sizeof(TimeSample) + xforms.values.size() * sizeof(double) + xforms.xform_count * sizeof(u32);
        const u64 first_orbit = pass_.shutter.instants[end_++].first_orbit;
        plans_.back().time_samples.push_back(
            {first_orbit, std::move(xforms.values), shared_choices_, {}, moving.settings});
    }

    PlanBatch finish(const ShutterTables::Result& tables) && {
        PlanBatch batch{.bytes = bytes()};
        std::size_t instant = first_;
        for (SamplePlan& plan : plans_) {
            take_tables(plan, tables, instant);
            instant += plan.time_samples.size();
            take_orbits(plan, pass_.shutter.instants[instant - 1]);
            batch.plans.push_back(std::make_shared<const SamplePlan>(std::move(plan)));
        }
        return batch;
    }

private:
    /// A GPU keeps a choice table for every moment as soon as two differ, so shared ones then count too.
    std::size_t bytes() const {
        return bytes_ + (choices_move_ ? (end_ - first_) * shared_choices_.size() * sizeof(u32) : 0);
    }

    /// Gives the moments what could only be known once the whole shutter had been seen.
    void take_tables(SamplePlan& plan, const ShutterTables::Result& tables, std::size_t instant) const {
        plan.colours = tables.colours;
        plan.weights = {.weights = tables.weights.weights, .full_visibility = tables.weights.full_visibility};
        plan.format = make_format(plan.format.grid, plan.colours, plan.weights);
        check_samples(double(plan.pass_samples), plan.format, {});
        // A pass of no weight keeps a trace of one, since the developer divides by it.
        const double weight = std::max(pass_.shutter.weight, 1e-30);
        plan.format.colour_unit *= weight;
        plan.format.density_unit *= weight;

        const bool has_classes = std::ranges::any_of(tables.weights.class_of_xform, [](u32 one) { return one != 1; });
        const bool has_extras =
            has_classes || std::ranges::any_of(plan.time_samples, [](const TimeSample& time_sample) {
                return time_sample.settings.has_extras;
            });
        for (TimeSample& time_sample : plan.time_samples) {
            const ShutterSpan span = pass_.span_of(instant++);
            time_sample.weight_classes = tables.weight_classes(span, plan.xforms.xform_count);
            time_sample.settings.colour_page = tables.colour_page(span);
            time_sample.settings.dither_mask = plan.colours.dither_mask;
            time_sample.settings.has_weight_classes = has_classes;
            time_sample.settings.has_extras = has_extras;
        }
        plan.settings = plan.time_samples[0].settings;
        plan.weights.class_of_xform = plan.time_samples[0].weight_classes;
    }

    void take_orbits(SamplePlan& plan, const ShutterTime& last) const {
        const Orbits& all = pass_.shutter.orbits;
        const SampleRange& range = pass_.sampling.range;
        const u64 first = plan.time_samples[0].first_orbit * all.length;
        const u64 end = (last.first_orbit + last.orbit_count) * all.length;
        plan.orbits = within(all, {std::max(first, range.first), std::min(end, range.end)});
        plan.pass_samples = all.samples;
    }

    const BlurredPass& pass_;
    std::size_t first_, end_;
    std::vector<SamplePlan> plans_;
    std::size_t bytes_ = 0;
    ChoiceTable choices_; ///< Of the last instant, like `shared_choices_`.
    SharedChoices shared_choices_;
    bool choices_move_ = false;
};

using SharedPass = std::shared_ptr<const BlurredPass>;

/// The batch of a builder. An empty builder first gets as many instants as there is room and time for.
PlanBatch complete(const SharedPass& pass, const std::shared_ptr<const ShutterTables::Result>& tables,
                   BatchBuilder builder) {
    const std::size_t count = pass->shutter.instants.size();
    if (builder.is_empty()) {
        const Stopwatch stopwatch;
        MovingFlame moving(*pass);
        do {
            moving.move_to(builder.end());
            builder.add(moving);
        } while (builder.end() < count && !builder.is_full() && stopwatch.seconds() < max_batch_seconds);
    }
    const std::size_t end = builder.end();
    PlanBatch batch = std::move(builder).finish(*tables);
    if (end < count) batch.next = [=] { return complete(pass, tables, BatchBuilder(*pass, end)); };
    return batch;
}

/// No plan is complete until every instant's palette and opacities have been seen. The first batch's instants are
/// planned on the way, so that only those past it are worked out twice.
PlanBatch look_through(const SharedPass& pass, std::size_t instant, ShutterTables tables, BatchBuilder builder) {
    const Stopwatch stopwatch;
    MovingFlame moving(*pass);
    bool builds = instant == 0;
    while (instant < pass->shutter.instants.size()) {
        moving.move_to(instant);
        tables.add(moving.flame, pass->span_of(instant++));
        if ((builds = builds && !builder.is_full())) builder.add(moving);
        if (stopwatch.seconds() > max_batch_seconds)
            return {.next = [=] { return look_through(pass, instant, tables, builder); }};
    }
    return complete(pass, std::make_shared<const ShutterTables::Result>(tables.finish()), std::move(builder));
}

} // namespace

double time_weight(const Flame& flame, double step, double steps) {
    const double exponent = flame.sampling.temporal_filter_exp;
    switch (flame.sampling.temporal_filter) {
    case TemporalFilter::box: break;
    case TemporalFilter::gaussian: return std::exp(-4.5 * std::pow(2 * step / steps - 1, 2));
    case TemporalFilter::exp: return std::pow((exponent >= 0 ? step + 1 : steps - step) / steps, std::abs(exponent));
    }
    return 1;
}

PlanBatch plan_blur_batch(const Flame& flame, Look look, const Grid& grid, const SampleOptions& sampling,
                          const Motion& motion) {
    const auto pass = std::make_shared<const BlurredPass>(BlurredPass{flame, look, grid, sampling, motion});
    return look_through(pass, 0, ShutterTables(pass->flame, look), BatchBuilder(*pass, 0));
}

Plans plan_motion_blur(const Flame& flame, Look look, const Grid& grid, const SampleOptions& sampling,
                       const Motion& motion) {
    Plans plans;
    for (PlanBatch batch = plan_blur_batch(flame, look, grid, sampling, motion);; batch = batch.next()) {
        plans.insert(plans.end(), batch.plans.begin(), batch.plans.end());
        if (!batch.next) return plans;
    }
}

} // namespace kiln
