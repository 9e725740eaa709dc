#include "sampling/trace.hpp"

#include "sampling/flush_to_zero.hpp"
#include "sampling/interpreter.hpp"
#include "variations/catalog.hpp"

#include <algorithm>
#include <limits>

namespace kiln {
namespace {

/// What a step did, which try_step() tells only if the point lands in a cell.
template <class Real> struct StepLog {
    Point<Real> point;
    u32 xform = 0;
    u64 work = 0;
};

template <class Real> struct LoggingEvaluator : Interpreter<Real> {
    std::span<const u32> work_of_xform;
    StepLog<Real>& log;

    void apply(u32 xform, Point<Real>& point, Random<Real>& random, Real* memory) const {
        log.xform = xform;
        run(xform, point, random, memory);
    }
    void apply_finals(Point<Real>& point, Random<Real>& random, Real* memory) const {
        for (u32 i = 0; i < this->features().final_count; ++i) run(this->tables.xform_count + i, point, random, memory);
    }

    void run(u32 xform, Point<Real>& point, Random<Real>& random, Real* memory) const {
        Interpreter<Real>::apply(xform, point, random, memory);
        log.point = point;
        log.work += work_of_xform[xform];
    }
};

/// A variation takes about three times as long as the rest of a step, and one with many parameters longer still.
std::vector<u32> work_of(const KernelStructure& xforms) {
    std::vector<u32> work;
    for (const XformLayout& layout : xforms.layouts) {
        work.push_back(1);
        for (const Operation& operation :
             std::span(xforms.operations).subspan(layout.first_operation, layout.operation_count))
            work.back() += 3 + u32(variation_types()[operation.type].parameters.size()) / 3;
    }
    return work;
}

/// Takes single steps of a plan's first time sample in one precision, and records them.
template <class Real> class Tracer {
public:
    explicit Tracer(const SamplePlan& plan)
        : plan_(plan), values_(plan.time_samples.front().values.begin(), plan.time_samples.front().values.end()),
          work_of_xform_(work_of(plan.structure)),
          evaluator_{{plan.tables_at(plan.time_samples.front(), values_.data())}, work_of_xform_, log_},
          settings_(
              convert_settings<Real>(plan.time_samples.front().settings, [](double value) { return Real(value); })) {
        settings_.jitter = 0;
        settings_.load_rounds = settings_.rows = 0;
    }

    /// Runs orbits up to the limits. `before_step(walker, is_plotted)` sees each walker before it moves.
    void run(u32 number, const TraceLimits& limits, const auto& before_step) {
        trace.points.reserve(limits.steps);
        trace.walker_points.reserve(limits.steps);
        const auto goes_on = [&] { return trace.steps < limits.steps && trace.work < limits.work; };
        const u32 warm_up = std::min(plan_.walker_warm_up(), limits.warm_up);
        for (u64 orbit = 0; goes_on(); ++orbit) {
            Walker<Real> walker = start_walker(settings_, make_stream(derive_key(scramble(number), orbit)));
            for (u32 step = 0; step < warm_up + plan_.walker_length() && goes_on(); ++step) {
                before_step(walker, step >= warm_up);
                take_step(walker, step >= warm_up);
            }
        }
    }

    void take_step(Walker<Real>& walker, bool is_plotted) {
        StepCounter counter;
        while (counter.step == 0) try_step(evaluator_, settings_, walker, counter, [](const Sample&) {});
        ++trace.steps;
        trace.work = log_.work;
        trace.bad_points += counter.bad_run;
        if (plan_.structure.tests_periodically && !is_good(walker.point.position, std::numeric_limits<Real>::max()))
            ++trace.bad_points;
        if (!is_plotted) return;
        // A walker that has run out of tries is plotted where it starts again.
        if (counter.bad_run == attempts_per_step && plan_.structure.final_count == 0) log_.point = walker.point;
        trace.points.push_back(seen({walker.stream, settings_.box_muller}));
        trace.walker_points.push_back({walker.point.position.x, walker.point.position.y});
    }

    Trace trace;

private:
    Vec2<double> seen(Random<Real> random) const {
        if (evaluator_.weight_class(log_.xform) == 0 || log_.point.hidden != 0) return {NAN, NAN};
        const auto [x, y] = view_of(plan_.structure, settings_, log_.point, random).xy;
        return std::isfinite(x) && std::isfinite(y) ? Vec2<double>{x, y} : Vec2<double>{HUGE_VAL, HUGE_VAL};
    }

    const SamplePlan& plan_;
    std::vector<Real> values_;
    std::vector<u32> work_of_xform_;
    StepLog<Real> log_;
    LoggingEvaluator<Real> evaluator_;
    StepSettings<Real> settings_;
};

template <class Real> Trace trace_in(const SamplePlan& plan, u32 number, const TraceLimits& limits) {
    Tracer<Real> tracer(plan);
    tracer.run(number, limits, [](const Walker<Real>&, bool) {});
    return std::move(tracer.trace);
}

Walker<double> widened(const Walker<float>& walker, const StepFeatures& features) {
    Walker<double> wide{{}, walker.stream, walker.row};
    const auto assign = [](float given, double& number) { number = given; };
    for_each_number(features, assign, walker.point, wide.point);
    std::ranges::copy(walker.memory, wide.memory);
    return wide;
}

} // namespace

Trace trace_orbits(const SamplePlan& plan, Precision precision, u32 number, const TraceLimits& limits) {
    if (precision == Precision::float64) return trace_in<double>(plan, number, limits);
    [[maybe_unused]] const FlushToZero flushing;
    return trace_in<float>(plan, number, limits);
}

RoundingTrace trace_rounding(const SamplePlan& plan, const TraceLimits& limits) {
    [[maybe_unused]] const FlushToZero flushing;
    Tracer<float> singles(plan);
    Tracer<double> doubles(plan);
    singles.run(0, limits, [&](const Walker<float>& walker, bool is_plotted) {
        Walker<double> exact = widened(walker, plan.structure);
        if (is_plotted) doubles.take_step(exact, true);
    });
    return {std::move(singles.trace.points), std::move(doubles.trace.points)};
}

PictureFrame::PictureFrame(const SamplePlan& plan) {
    const Grid grid = plan.format.grid;
    half_size = {grid.width / 2.0, grid.height / 2.0};
    to_pixel_ = plan.time_samples.front().settings.camera;
    to_pixel_.c -= grid.columns() / 2.0;
    to_pixel_.f -= grid.rows() / 2.0;
    auto& [a, b, c, d, e, f] = to_pixel_;
    for (double* coefficient : {&a, &b, &c, &d, &e, &f}) *coefficient /= grid.supersample;
}

} // namespace kiln
