#include "engine/trace.hpp"

#include "engine/flush_to_zero.hpp"
#include "engine/interpreter.hpp"

#include <algorithm>

namespace kiln {
namespace {

/// What a step did, which try_step() tells only if the point lands in a cell.
template <class Real> struct StepLog {
    Point<Real> point;
    u32 xform = 0;
    u64 work = 0;
};

template <class Real> struct LoggingProgram : Interpreter<Real> {
    std::span<const u32> work_of_xform;
    StepLog<Real>& log;

    void apply(u32 xform, Point<Real>& point, Random<Real>& random) const {
        log.xform = xform;
        run(xform, point, random);
    }
    void apply_final(Point<Real>& point, Random<Real>& random) const { run(this->tables.xform_count, point, random); }

    void run(u32 xform, Point<Real>& point, Random<Real>& random) const {
        Interpreter<Real>::apply(xform, point, random);
        log.point = point;
        log.work += work_of_xform[xform];
    }
};

/// A variation takes about three times as long as the rest of a step, and one with many parameters longer still.
std::vector<u32> work_of(const XformTables& xforms) {
    std::vector<u32> work;
    for (const XformLayout& layout : xforms.layouts) {
        work.push_back(1);
        for (const Operation& operation :
             std::span(xforms.operations).subspan(layout.first_operation, layout.operation_count))
            work.back() += 3 + u32(variation_types()[operation.type].parameters.size()) / 3;
    }
    return work;
}

template <class Real> Trace trace_in(const SamplePlan& plan, u32 number, const TraceLimits& limits) {
    const Moment& moment = plan.moments.front();
    const std::vector<Real> values(moment.values.begin(), moment.values.end());
    const std::vector<u32> work_of_xform = work_of(plan.xforms);
    StepLog<Real> log;
    const LoggingProgram<Real> program{{plan.program(values.data())}, work_of_xform, log};
    auto settings = convert_settings<Real>(moment.settings, [](double value) { return Real(value); });
    settings.jitter = 0;
    settings.load_rounds = settings.rows = 0;

    const auto seen = [&](Random<Real> random) -> Vec2<double> {
        if (program.weight_class(log.xform) == 0) return {NAN, NAN};
        const auto [x, y] = plan.has_depth_camera ? settings.depth_camera(log.point, random, settings.blurs_by_depth)
                                                  : log.point.position;
        return std::isfinite(x) && std::isfinite(y) ? Vec2<double>{x, y} : Vec2<double>{HUGE_VAL, HUGE_VAL};
    };

    Trace trace;
    trace.points.reserve(limits.steps);
    trace.walker_points.reserve(limits.steps);
    const auto goes_on = [&] { return trace.steps < limits.steps && log.work < limits.work; };
    const u32 warm_up = std::min(plan.orbits.warm_up, limits.warm_up);
    for (u64 orbit = 0; goes_on(); ++orbit) {
        Walker<Real> walker = start_walker(settings, make_stream(derive_key(scramble(number), orbit)));
        for (u32 step = 0; step < warm_up + plan.orbits.length && goes_on(); ++step, ++trace.steps) {
            Tries tries;
            while (tries.step == 0) try_step(program, settings, walker, tries, [](const Sample&) {});
            trace.bad_points += tries.bad_run;
            // A walker that has run out of tries is plotted where it starts again.
            if (tries.bad_run == attempts_per_step && !program.has_final()) log.point = walker.point;
            if (step < warm_up) continue;
            trace.points.push_back(seen({walker.stream, settings.box_muller}));
            trace.walker_points.push_back({walker.point.position.x, walker.point.position.y});
        }
    }
    trace.work = log.work;
    return trace;
}

} // namespace

Trace trace_orbits(const SamplePlan& plan, Precision precision, u32 number, const TraceLimits& limits) {
    if (precision == Precision::float64) return trace_in<double>(plan, number, limits);
    [[maybe_unused]] const FlushToZero flushing;
    return trace_in<float>(plan, number, limits);
}

PictureFrame::PictureFrame(const SamplePlan& plan) {
    const Grid grid = plan.format.grid.whole();
    half_size = {grid.width / 2.0, grid.height / 2.0};
    to_pixel_ = plan.settings.camera;
    to_pixel_.c -= grid.columns() / 2.0;
    to_pixel_.f -= grid.rows() / 2.0;
    auto& [a, b, c, d, e, f] = to_pixel_;
    for (double* coefficient : {&a, &b, &c, &d, &e, &f}) *coefficient /= grid.supersample;
}

} // namespace kiln
