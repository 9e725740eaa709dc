#include "sampling/motion_blur.hpp"

#include "flame/motion_curves.hpp"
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

/// When a time sample is taken, and which orbits follow it.
struct ShutterTime {
    double frames_later;
    u64 first_orbit, orbit_count;
};

struct Shutter {
    Orbits orbits;
    std::vector<ShutterTime> times;
    double weight; ///< The pass's mean time weight, over that of all passes.
};

/// The temporal filter decides how many orbits a time sample gets, so that no sample has to carry a weight. As in
/// flam3, orbits are shortened until every time sample has a whole number of them.
Shutter open_shutter(const Sampling& sampling, int passes, int pass, Orbits orbits) {
    const int count = std::clamp(sampling.temporal_samples, 1, max_time_samples);
    const double steps = double(count) * passes;
    std::vector<double> weights(count);
    for (int index = 0; index < count; ++index)
        weights[index] = time_weight(sampling, double(pass) * count + index, steps);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    double all_passes = 0;
    for (int other = 0; other < passes; ++other)
        for (int index = 0; index < count; ++index)
            all_passes += time_weight(sampling, double(other) * count + index, steps);

    // Uneven shares need enough orbits to come out right.
    constexpr u64 min_uneven_orbits = 512;
    const bool uneven = count > 1 && sampling.temporal_filter != TemporalFilter::box;
    const u64 total = round_up(std::max(orbits.count(), uneven ? min_uneven_orbits : 1), u64(count));
    orbits.length = u32(divide_up(orbits.samples, total));
    orbits.samples = total * orbits.length;

    Shutter shutter{orbits, {}, sum * passes / all_passes};
    double passed = 0;
    u64 dealt = 0;
    for (int index = 0; index < count; ++index) {
        passed += weights[index];
        const u64 end = sum > 0 ? u64(std::llround(passed / sum * double(total))) : total;
        const double place = steps > 1 ? (double(pass) * count + index) / (steps - 1) - 0.5 : 0;
        if (end > dealt) shutter.times.push_back({sampling.temporal_filter_width * place, dealt, end - dealt});
        dealt = end;
    }
    return shutter;
}

/// Every time sample gets a whole number of orbits. Where that number is small, pairs would have shorter orbits than
/// single walkers do.
SamplePlan still_plan(const Component& component, Look look, const Grid& grid, SampleOptions options) {
    constexpr u64 min_pairs_each = 4;
    SamplePlan plan(component, look, grid, options);
    const auto time_samples = u64(std::clamp(component.flame.sampling.temporal_samples, 1, max_time_samples));
    if (!plan.structure.is_paired || options.pairing == Pairing::always ||
        plan.orbits.count() >= min_pairs_each * time_samples)
        return plan;
    options.pairing = Pairing::never;
    return {component, look, grid, options};
}

/// What all the batches of one layer's pass start from.
struct BlurredPass {
    Component component;
    Look look;
    Grid grid;
    SampleOptions options;
    Motion motion;
    SamplePlan still = still_plan(component, look, grid, options);
    Shutter shutter =
        open_shutter(component.flame.sampling, passes_of(component.flame.sampling, look), options.pass, still.orbits);

    ShutterSpan span_of(std::size_t index) const {
        const ShutterTime& time = shutter.times[index];
        const auto all = double(shutter.orbits.count());
        const double share = double(time.orbit_count) / all;
        return {double(time.first_orbit) / all + share / 2, share};
    }
};

/// The flame at one time sample after another.
class MovingFlame {
public:
    explicit MovingFlame(const BlurredPass& pass) : component(pass.component), pass_(pass) {
        component.plots_rgb = pass.still.structure.plots_rgb;
    }

    void move_to(std::size_t time) {
        Flame& flame = component.flame;
        Flame moved = pass_.motion(pass_.shutter.times[time].frames_later);
        const double frame = moved.animation.frame;
        moved = with_one_layer(at_frame(std::move(moved), frame, pass_.look), component.number.index);
        moved.sampling.randomness = flame.sampling.randomness;
        moved.sampling.rand_range = flame.sampling.rand_range;
        // These decide the number of samples.
        moved.sampling.post_symmetry.kind = flame.sampling.post_symmetry.kind;
        moved.sampling.post_symmetry.order = flame.sampling.post_symmetry.order;
        moved.sampling.post_blur = flame.sampling.post_blur;
        settings = make_step_settings(moved, component, pass_.look, pass_.grid, pass_.options, pass_.still.colours);
        keeps_choices =
            std::ranges::equal(flame.first_layer().xforms, moved.first_layer().xforms,
                               [](const Xform& a, const Xform& b) { return a.weight == b.weight && a.xaos == b.xaos; });
        // The moved flame's other values may have been extrapolated to nonsense.
        flame.first_layer().xforms = std::move(moved.first_layer().xforms);
        flame.first_layer().final_xforms = std::move(moved.first_layer().final_xforms);
        flame.first_layer().palette = std::move(moved.first_layer().palette);
        flame.camera.view3d = moved.camera.view3d;
        validate(flame);
    }

    Component component;
    StepSettings<double> settings{};
    bool keeps_choices = false; ///< Whether the last move left the weights and xaos as they were.

private:
    const BlurredPass& pass_;
};

/// Gathers consecutive time samples into plans.
class BatchBuilder {
public:
    BatchBuilder(const BlurredPass& pass, std::size_t first_time) : pass_(pass), first_(first_time), end_(first_time) {}

    /// The time sample after the last that was added.
    std::size_t end() const { return end_; }
    bool is_empty() const { return end_ == first_; }
    bool is_full() const { return bytes() >= max_batch_bytes; }

    void add(const MovingFlame& moving) {
        if (is_empty() || !moving.keeps_choices) {
            choices_ = make_choice_table(moving.component.flame.first_layer().xforms, pass_.look);
            if (SharedChoices fresh(choices_.entries); fresh != shared_choices_) {
                choices_move_ = !is_empty();
                shared_choices_ = fresh;
            }
        }
        XformTables xforms = make_xform_tables(moving.component, pass_.look, choices_);
        if (xforms.structure.plots_rgb != moving.component.plots_rgb)
            throw InputError(
                moving.component.flame.info.location,
                "a variation that sets its own colours appears during this frame's motion blur, which only "
                "the jwildfire look can draw");
        // A flame that plots RGB needs none of the shutter's tables.
        const WeightTable weights =
            moving.component.plots_rgb ? make_weight_table(moving.component, pass_.look, true) : WeightTable{};
        add_features(xforms.structure, pass_.options, pass_.still.colours, weights);
        xforms.structure.is_paired = pass_.still.structure.is_paired;
        if (is_empty() || xforms.structure != plans_.back().structure) {
            SamplePlan& plan = plans_.emplace_back(pass_.still);
            plan.time_samples.clear();
            plan.structure = xforms.structure;
            bytes_ += plan_bytes(plan);
        }
        bytes_ +=
            sizeof(TimeSample) + xforms.values.size() * sizeof(double) + xforms.structure.xform_count * sizeof(u32);
        const u64 first_orbit = pass_.shutter.times[end_++].first_orbit;
        plans_.back().time_samples.push_back(
            {first_orbit, std::move(xforms.values), shared_choices_, weights.class_of_xform, moving.settings});
        // Any rows give a true picture, and the still's are nearly always the best.
        plans_.back().time_samples.back().settings.swap_rows =
            choices_.has_xaos ? pass_.still.time_samples[0].settings.swap_rows : ~0U;
    }

    PlanBatch finish(const ShutterTables::Result& tables) && {
        PlanBatch batch{.bytes = bytes()};
        std::size_t time = first_;
        for (SamplePlan& plan : plans_) {
            take_tables(plan, tables, time);
            time += plan.time_samples.size();
            take_orbits(plan, pass_.shutter.times[time - 1]);
            batch.plans.push_back(std::make_shared<const SamplePlan>(std::move(plan)));
        }
        return batch;
    }

private:
    /// A GPU keeps a choice table for every time sample as soon as two differ, so shared ones then count too.
    std::size_t bytes() const {
        return bytes_ + (choices_move_ ? (end_ - first_) * shared_choices_.size() * sizeof(u32) : 0);
    }

    /// Gives the time samples what could only be known once the whole shutter had been seen.
    void take_tables(SamplePlan& plan, const ShutterTables::Result& tables, std::size_t time) const {
        const bool plots_rgb = plan.structure.plots_rgb;
        if (!plots_rgb) {
            plan.colours = tables.colours;
            plan.class_weights = tables.weights.weights;
            plan.format = make_format(plan.format.grid, plan.colours, tables.weights);
            add_features(plan.structure, pass_.options, plan.colours, tables.weights);
        }
        check_samples(double(plan.pass_samples), plan.format, {});
        // A pass of no weight keeps a trace of one, since the post-processor divides by it.
        const double weight = std::max(pass_.shutter.weight, 1e-30);
        plan.format.colour_unit *= weight;
        plan.format.density_unit *= weight;
        if (plots_rgb) return;

        for (TimeSample& time_sample : plan.time_samples) {
            const ShutterSpan span = pass_.span_of(time++);
            time_sample.weight_classes = tables.weight_classes(span, plan.structure.xform_count);
            time_sample.settings.colour_page = tables.colour_page(span);
            time_sample.settings.dither_mask = plan.colours.dither_mask;
        }
    }

    void take_orbits(SamplePlan& plan, const ShutterTime& last) const {
        const Orbits& all = pass_.shutter.orbits;
        const u64 first = plan.time_samples[0].first_orbit * all.length;
        const u64 end = (last.first_orbit + last.orbit_count) * all.length;
        plan.orbits = within(all, {first, end});
        plan.pass_samples = all.samples * plan.component.count;
    }

    const BlurredPass& pass_;
    std::size_t first_, end_;
    std::vector<SamplePlan> plans_;
    std::size_t bytes_ = 0;
    ChoiceTable choices_; ///< Of the last time sample, like `shared_choices_`.
    SharedChoices shared_choices_;
    bool choices_move_ = false;
};

using SharedPass = std::shared_ptr<const BlurredPass>;

/// The batch of a builder. An empty builder first gets as many time samples as there is room and time for.
PlanBatch complete(const SharedPass& pass, const std::shared_ptr<const ShutterTables::Result>& tables,
                   BatchBuilder builder) {
    const std::size_t count = pass->shutter.times.size();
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

/// No plan is complete until every time sample's palette and opacities have been seen. The first batch's time samples
/// are planned on the way, so that only those past it are worked out twice.
PlanBatch scan_shutter(const SharedPass& pass, std::size_t time, ShutterTables tables, BatchBuilder builder) {
    const Stopwatch stopwatch;
    MovingFlame moving(*pass);
    bool builds = time == 0;
    while (time < pass->shutter.times.size()) {
        moving.move_to(time);
        tables.add(moving.component.flame, pass->span_of(time++));
        if ((builds = builds && !builder.is_full())) builder.add(moving);
        if (stopwatch.seconds() > max_batch_seconds)
            return {.next = [=] { return scan_shutter(pass, time, tables, builder); }};
    }
    return complete(pass, std::make_shared<const ShutterTables::Result>(tables.finish()), std::move(builder));
}

/// The first batch of the layers from `layer` on.
PlanBatch plan_layers(const std::shared_ptr<const Components>& layers, u32 layer, Look look, const Grid& grid,
                      const SampleOptions& options, const Motion& motion) {
    const auto pass = std::make_shared<const BlurredPass>(BlurredPass{(*layers)[layer], look, grid, options, motion});
    PlanBatch batch = scan_shutter(pass, 0, ShutterTables(pass->component.flame, look), BatchBuilder(*pass, 0));
    if (layer + 1 == layers->size()) return batch;
    return followed_by(std::move(batch), [=] { return plan_layers(layers, layer + 1, look, grid, options, motion); });
}

} // namespace

double time_weight(const Sampling& sampling, double step, double steps) {
    const double exponent = sampling.temporal_filter_exp;
    switch (sampling.temporal_filter) {
    case TemporalFilter::box: break;
    case TemporalFilter::gaussian: return std::exp(-4.5 * std::pow(2 * step / steps - 1, 2));
    case TemporalFilter::exp: return std::pow((exponent >= 0 ? step + 1 : steps - step) / steps, std::abs(exponent));
    }
    return 1;
}

PlanBatch plan_blur_batch(const Flame& flame, Look look, const Grid& grid, const SampleOptions& options,
                          const Motion& motion) {
    return plan_layers(std::make_shared<const Components>(flame, look, true), 0, look, grid, options, motion);
}

} // namespace kiln
